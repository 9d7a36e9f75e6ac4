package main

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// SealProblem says why a session's asides get no private copy of the project, and is empty if they do.
func (a *App) SealProblem(sessionID string) (string, error) {
	return get(a, func(b *backend.Backend) (string, error) { return b.Asides.SealProblem(sessionID) })
}

// AsideDiffs shows what the aside with this question changed.
func (a *App) AsideDiffs(questionID string) ([]chat.FileDiff, error) {
	return get(a, func(b *backend.Backend) ([]chat.FileDiff, error) { return b.Asides.Diffs(questionID) })
}

// ApplyAsideChanges merges an aside's changes into the real files, all or nothing. A second call does nothing.
func (a *App) ApplyAsideChanges(questionID string) error {
	return do(a, func(b *backend.Backend) error { return b.Asides.ApplyChanges(questionID) })
}

// DiscardAsideChanges erases an aside's changes, unless they have been applied.
func (a *App) DiscardAsideChanges(questionID string) error {
	return do(a, func(b *backend.Backend) error { return b.Asides.DiscardChanges(questionID) })
}
