package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// Conversations lists the Claude Code sessions that did not begin in Asides, the newest first.
func (c *Calls) Conversations() ([]chat.Conversation, error) {
	return get(c, func(b *backend.Backend) ([]chat.Conversation, error) { return b.Imports.List() })
}

// ImportConversation makes a session of one of them, with import:progress events on the way.
func (c *Calls) ImportConversation(conversationID string) (chat.Session, error) {
	return get(c, func(b *backend.Backend) (chat.Session, error) { return b.Imports.Import(conversationID) })
}

// StopImport ends an import, whose call then fails. Nothing of it is kept.
func (c *Calls) StopImport(conversationID string) error {
	return do(c, func(b *backend.Backend) error {
		b.Imports.Stop(conversationID)
		return nil
	})
}

// ResumeCommand is the command that carries a session on in a terminal.
func (c *Calls) ResumeCommand(sessionID string) (string, error) {
	return get(c, func(b *backend.Backend) (string, error) { return b.Imports.ResumeCommand(sessionID) })
}
