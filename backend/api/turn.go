package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// SendMessage sends to the main thread, or queues while the agent works. With dueAt, in Unix
// milliseconds, it is Send Later. It returns once the message is stored.
func (c *Calls) SendMessage(sessionID, text string, attachmentIDs []string, dueAt int64) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Send(sessionID, text, attachmentIDs, dueAt) })
}

// SendCommand is SendMessage for a command that destroys context and has words after it, which
// SendMessage passes on as plain text.
func (c *Calls) SendCommand(sessionID, text string, attachmentIDs []string, dueAt int64) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.SendCommand(sessionID, text, attachmentIDs, dueAt) })
}

// StopTurn stops the main turn. Queued messages are held.
func (c *Calls) StopTurn(sessionID string) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Stop(sessionID) })
}

// AnswerPrompt settles a prompt of the main thread.
func (c *Calls) AnswerPrompt(sessionID string, decision chat.Decision) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Answer(sessionID, decision) })
}

// Queue lists a session's waiting messages.
func (c *Calls) Queue(sessionID string) ([]chat.Queued, error) {
	return get(c, func(b *backend.Backend) ([]chat.Queued, error) { return b.Store.Queue(sessionID) })
}

// SessionsWithQueues lists the ids of the sessions that have a waiting message.
func (c *Calls) SessionsWithQueues() ([]string, error) {
	return get(c, func(b *backend.Backend) ([]string, error) { return b.Store.SessionsWithQueues() })
}

// ChangeQueued sends, reschedules or edits a waiting message.
func (c *Calls) ChangeQueued(sessionID string, change chat.QueueChange) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.ChangeQueued(sessionID, change) })
}

// CancelQueued drops a waiting message.
func (c *Calls) CancelQueued(sessionID, queuedID string) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.CancelQueued(sessionID, queuedID) })
}

// RestoreQueued undoes CancelQueued.
func (c *Calls) RestoreQueued(sessionID, queuedID string) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.RestoreQueued(sessionID, queuedID) })
}
