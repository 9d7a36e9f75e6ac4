package main

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/export"
)

// Conversations lists the Claude Code sessions that did not begin in Asides, the newest first.
func (a *App) Conversations() ([]chat.Conversation, error) {
	return get(a, func(b *backend.Backend) ([]chat.Conversation, error) { return b.Imports.List() })
}

// ImportConversation makes a session of one of them, with import:progress events on the way.
func (a *App) ImportConversation(conversationID string) (chat.Session, error) {
	return get(a, func(b *backend.Backend) (chat.Session, error) { return b.Imports.Import(conversationID) })
}

// StopImport ends an import, whose call then fails. Nothing of it is kept.
func (a *App) StopImport(conversationID string) error {
	return do(a, func(b *backend.Backend) error { b.Imports.Stop(conversationID); return nil })
}

// ResumeCommand is the command that carries a session on in a terminal.
func (a *App) ResumeCommand(sessionID string) (string, error) {
	return get(a, func(b *backend.Backend) (string, error) { return b.Imports.ResumeCommand(sessionID) })
}

// ExportSession asks where to write a session, as "md" or "json", and returns that path. It returns
// nothing if the user cancels.
func (a *App) ExportSession(sessionID, format string, asides bool) (string, error) {
	options := export.Options{Format: export.Format(format), Asides: asides}
	return get(a, func(b *backend.Backend) (string, error) {
		session, err := b.Feed.Session(sessionID)
		if err != nil {
			return "", err
		}
		path, err := a.pickFile("Export session", export.FileName(session, options.Format))
		if path == "" || err != nil {
			return "", err
		}
		return path, b.Export(sessionID, options, path)
	})
}
