package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// GetSettings returns the settings.
func (c *Calls) GetSettings() (chat.Settings, error) {
	return get(c, func(b *backend.Backend) (chat.Settings, error) { return b.Feed.Settings(), nil })
}

// UpdateSettings changes the settings that it is given, and returns them all.
func (c *Calls) UpdateSettings(settings map[string]any) (chat.Settings, error) {
	return get(c, func(b *backend.Backend) (chat.Settings, error) { return b.UpdateSettings(settings) })
}
