package api

import (
	"runtime"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/store"
)

// Start is what a page needs for its first screen.
type Start struct {
	// Epoch is that of the events which follow on from this state.
	Epoch    string         `json:"epoch"`
	Sessions []chat.Session `json:"sessions"`
	Settings chat.Settings  `json:"settings"`
	Rules    Rules          `json:"rules"`
	// SessionID is the session to open, if any.
	SessionID string `json:"sessionId"`
	// Problem is what went wrong at start-up, such as a folder given at launch that could not be opened.
	Problem  string `json:"problem"`
	Banner   string `json:"banner"`
	Version  string `json:"version"`
	Platform string `json:"platform"`
	Home     string `json:"home"`
}

// Rules are the backend's limits and defaults that a page acts on before it makes a call.
type Rules struct {
	DefaultProvider string `json:"defaultProvider"`
	// TerminalProvider is the provider whose sessions can be resumed in a terminal.
	TerminalProvider    string   `json:"terminalProvider"`
	MaxAttachmentBytes  int      `json:"maxAttachmentBytes"`
	DestructiveCommands []string `json:"destructiveCommands"`
}

var rules = Rules{
	DefaultProvider:     provider.Claude,
	TerminalProvider:    provider.Claude,
	MaxAttachmentBytes:  chat.MaxAttachmentBytes,
	DestructiveCommands: chat.DestructiveCommands,
}

// Boot fails when the app cannot work at all, as with a damaged database. Its error is the screen to show.
func (c *Calls) Boot() (Start, error) {
	return get(c, func(b *backend.Backend) (Start, error) {
		return Start{
			Epoch:     b.Feed.Epoch(),
			Settings:  b.Feed.Settings(),
			Rules:     rules,
			SessionID: b.FirstSession(),
			Sessions:  b.Feed.Sessions(),
			Problem:   b.Feed.UnheardProblem(),
			Banner:    c.about.Banner,
			Version:   c.about.Version,
			Platform:  runtime.GOOS,
			Home:      b.Host.Home(),
		}, nil
	})
}

// Upgrading says how far the database's upgrade has come. Unlike other calls, it answers before start-up has ended.
func (c *Calls) Upgrading() store.Upgrade { return store.Upgrading(c.about.DataFolder) }
