package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

// SetAsideMode stores a session's mode, and shows or ends the intent to ask.
func (c *Calls) SetAsideMode(sessionID string, on bool) error {
	return do(c, func(b *backend.Backend) error {
		b.Asides.Intend(c.pageID, sessionID, on)
		return b.Feed.SetAsideMode(sessionID, on)
	})
}

// IntendAside says whether a side question is likely to follow, so that its process can start early.
// Saying so again, as the user types, keeps the process from being dropped as idle.
func (c *Calls) IntendAside(sessionID string, intends bool) error {
	return do(c, func(b *backend.Backend) error {
		b.Asides.Intend(c.pageID, sessionID, intends)
		return nil
	})
}

// EstimateAside prices a question, which may be empty. It gives SendAside's refusals, but for the cap's.
func (c *Calls) EstimateAside(question chat.SideQuestion) (chat.Estimate, error) {
	return get(c, func(b *backend.Backend) (chat.Estimate, error) { return b.Asides.Estimate(question) })
}

// SendAside asks a side question, and returns its id once it is stored. The same id twice asks once.
// An error means that nothing was stored. Otherwise this page, and no other, later gets an
// AsideEndedEvent. After a failure of either kind, the draft belongs back in the composer.
func (c *Calls) SendAside(question chat.SideQuestion) (string, error) {
	ended := func(groupID string, err error) {
		fault.Note("answer an aside", err)
		event := chat.Event{SessionID: question.SessionID, SidechainGroupID: &groupID, Failure: chat.ReportError(err)}
		c.subscriber.Tell(chat.AsideEndedEvent, event)
	}
	return get(c, func(b *backend.Backend) (string, error) { return b.Asides.Start(question, ended) })
}

// StopAside stops an aside, and keeps what it has said.
func (c *Calls) StopAside(groupID string) error {
	return do(c, func(b *backend.Backend) error {
		b.Asides.Stop(groupID)
		return nil
	})
}

// AnswerAsidePrompt settles a prompt in an aside.
func (c *Calls) AnswerAsidePrompt(groupID string, decision chat.Decision) error {
	return do(c, func(b *backend.Backend) error { return b.Asides.Answer(groupID, decision) })
}

// Asides lists a session's side questions, newest first.
func (c *Calls) Asides(sessionID string) ([]chat.Hit, error) {
	return get(c, func(b *backend.Backend) ([]chat.Hit, error) { return b.Store.Asides(sessionID) })
}

// DeleteAside removes an aside, stopping it first.
func (c *Calls) DeleteAside(sessionID, groupID string) error {
	return do(c, func(b *backend.Backend) error { return b.Asides.Delete(sessionID, groupID) })
}

// ContinueAside starts a session from the main thread as the aside saw it, and the aside.
func (c *Calls) ContinueAside(sessionID, groupID string) (chat.Session, error) {
	return get(c, func(b *backend.Backend) (chat.Session, error) { return b.Sessions.Continue(sessionID, groupID) })
}

// SealProblem says why a session's asides get no private copy of the project, and is empty if they do.
func (c *Calls) SealProblem(sessionID string) (string, error) {
	return get(c, func(b *backend.Backend) (string, error) { return b.Asides.SealProblem(sessionID) })
}

// AsideDiffs shows what the aside with this question changed.
func (c *Calls) AsideDiffs(questionID string) ([]chat.FileDiff, error) {
	return get(c, func(b *backend.Backend) ([]chat.FileDiff, error) { return b.Asides.Diffs(questionID) })
}

// ApplyAsideChanges merges an aside's changes into the real files, all or nothing. A second call does nothing.
func (c *Calls) ApplyAsideChanges(questionID string) error {
	return do(c, func(b *backend.Backend) error { return b.Asides.ApplyChanges(questionID) })
}

// DiscardAsideChanges erases an aside's changes, unless they have been applied.
func (c *Calls) DiscardAsideChanges(questionID string) error {
	return do(c, func(b *backend.Backend) error { return b.Asides.DiscardChanges(questionID) })
}
