package api

import (
	"encoding/base64"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
)

// Draft reads what a session's composer holds.
func (c *Calls) Draft(sessionID string) (chat.Draft, error) {
	return get(c, func(b *backend.Backend) (chat.Draft, error) { return b.Store.Draft(sessionID) })
}

// SaveDraft stores what a session's composer holds, with its mode. A stale draft never overwrites a newer one.
func (c *Calls) SaveDraft(sessionID string, draft chat.Draft) (chat.SavedDraft, error) {
	return get(c, func(b *backend.Backend) (chat.SavedDraft, error) { return b.Feed.SaveDraft(sessionID, draft) })
}

// Attach stores a file from its content in base64. It is then served at /attachments/{id}.
func (c *Calls) Attach(sessionID, name, content string) (chat.Attachment, error) {
	return get(c, func(b *backend.Backend) (chat.Attachment, error) {
		data, err := base64.StdEncoding.DecodeString(content)
		if err != nil {
			return chat.Attachment{}, err
		}
		return b.Attach(sessionID, func() (chat.File, error) { return attach.New(name, data) })
	})
}

// SuggestFiles completes an @ mention.
func (c *Calls) SuggestFiles(sessionID, query string) ([]string, error) {
	return get(c, func(b *backend.Backend) ([]string, error) { return b.Sessions.SuggestFiles(sessionID, query) })
}
