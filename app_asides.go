package main

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// SetAsideMode stores a session's mode, and shows or ends the intent to ask.
func (a *App) SetAsideMode(sessionID string, on bool) error {
	return do(a, func(b *backend.Backend) error {
		b.Asides.Intend(sessionID, on)
		return b.Store.SetAsideMode(sessionID, on)
	})
}

// IntendAside says whether a side question is likely to follow, so that its process can start early.
// Saying so again, as the user types, keeps the process from being dropped as idle.
func (a *App) IntendAside(sessionID string, intends bool) error {
	return do(a, func(b *backend.Backend) error { b.Asides.Intend(sessionID, intends); return nil })
}

// EstimateAside prices a question, which may be empty. It gives SendAside's refusals, but for the cap's.
func (a *App) EstimateAside(question chat.SideQuestion) (chat.Estimate, error) {
	return get(a, func(b *backend.Backend) (chat.Estimate, error) { return b.Asides.Estimate(question) })
}

// SendAside asks a side question and returns when it has ended. After an error there is no answer,
// and the draft belongs back in the composer. A stopped aside is no error.
func (a *App) SendAside(question chat.SideQuestion) error {
	return do(a, func(b *backend.Backend) error { return b.Asides.Ask(question) })
}

// StopAside stops an aside, and keeps what it has said.
func (a *App) StopAside(groupID string) error {
	return do(a, func(b *backend.Backend) error { b.Asides.Stop(groupID); return nil })
}

// AnswerAsidePrompt settles a prompt in an aside.
func (a *App) AnswerAsidePrompt(groupID string, decision chat.Decision) error {
	return do(a, func(b *backend.Backend) error { return b.Asides.Answer(groupID, decision) })
}

// Asides lists a session's side questions, newest first.
func (a *App) Asides(sessionID string) ([]chat.Hit, error) {
	return get(a, func(b *backend.Backend) ([]chat.Hit, error) { return b.Store.Asides(sessionID) })
}

// DeleteAside removes an aside, stopping it first.
func (a *App) DeleteAside(sessionID, groupID string) error {
	return do(a, func(b *backend.Backend) error { return b.Asides.Delete(sessionID, groupID) })
}

// ContinueAside starts a session from the main thread as the aside saw it, and the aside.
func (a *App) ContinueAside(sessionID, groupID string) (chat.Session, error) {
	return get(a, func(b *backend.Backend) (chat.Session, error) { return b.Sessions.Continue(sessionID, groupID) })
}
