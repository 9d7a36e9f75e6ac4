package main

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// Search finds the newest messages that hold the query's words, up to a limit.
func (a *App) Search(query string, limit int) ([]chat.Hit, error) {
	return get(a, func(b *backend.Backend) ([]chat.Hit, error) { return b.Store.Search(query, limit) })
}
