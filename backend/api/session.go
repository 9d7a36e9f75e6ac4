package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// CreateSession starts a session. The folder may begin with ~.
func (c *Calls) CreateSession(folder, providerID string, choices chat.Choices) (chat.Session, error) {
	return get(c, func(b *backend.Backend) (chat.Session, error) { return b.Sessions.Create(folder, providerID, choices) })
}

// TrustFolder lets agents run in a session's folder. Until then its messages are refused.
func (c *Calls) TrustFolder(sessionID string) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Trust(sessionID) })
}

// ViewSession says which session this page has on screen, if any, and whether the page has the focus.
// It brings that session up to date with its terminal.
func (c *Calls) ViewSession(sessionID string, focused bool) error {
	return do(c, func(b *backend.Backend) error {
		c.subscriber.View(sessionID, focused)
		b.Feed.Report("catch up with a terminal", b.Sessions.CatchUp(sessionID))
		return nil
	})
}

// RenameSession sets a title.
func (c *Calls) RenameSession(sessionID, title string) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Rename(sessionID, title) })
}

// ArchiveSession puts a session away, or brings it back.
func (c *Calls) ArchiveSession(sessionID string, archived bool) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Archive(sessionID, archived) })
}

// DeleteSession stops a session's work and removes all that Asides stores of it.
func (c *Calls) DeleteSession(sessionID string) error {
	return do(c, func(b *backend.Backend) error { return b.DeleteSession(sessionID) })
}

// ConfigureSession sets a session's model, effort and permission mode.
func (c *Calls) ConfigureSession(sessionID string, choices chat.Choices) error {
	return do(c, func(b *backend.Backend) error { return b.Sessions.Configure(sessionID, choices) })
}

// Messages reads up to older rows before a seq and up to newer rows from it on. A seq of 0 is the end.
func (c *Calls) Messages(sessionID string, seq int64, older, newer int) (chat.Page, error) {
	return get(c, func(b *backend.Backend) (chat.Page, error) { return b.Feed.Page(sessionID, seq, older, newer) })
}

// Search finds the newest messages that hold the query's words, up to a limit.
func (c *Calls) Search(query string, limit int) ([]chat.Hit, error) {
	return get(c, func(b *backend.Backend) ([]chat.Hit, error) { return b.Store.Search(query, limit) })
}
