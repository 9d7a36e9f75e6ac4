// Package chat is the vocabulary that every other package speaks. It depends on nothing.
package chat

import (
	"cmp"
	"slices"
	"time"
)

// Status is what a session's main thread is doing.
type Status string

// The states of a main thread.
const (
	Idle     Status = "idle"
	Working  Status = "working"
	NeedsYou Status = "needsYou"
)

// Session is one conversation with an agent in one folder.
type Session struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Folder   string `json:"folder"`
	Provider string `json:"provider"`
	Choices
	// ConversationID is the engine's own id for the conversation. No aside ever changes it.
	ConversationID string `json:"conversationId"`
	// Tip is the engine's id for the newest entry of the conversation.
	Tip     string  `json:"-"`
	Grants  Grants  `json:"-"`
	Context Context `json:"context"`
	// SpendUSD includes AsideSpendUSD.
	SpendUSD      float64 `json:"spendUsd"`
	AsideSpendUSD float64 `json:"asideSpendUsd"`
	Archived      bool    `json:"archived"`
	Unread        bool    `json:"unread"`
	CreatedAt     int64   `json:"createdAt"`
	UpdatedAt     int64   `json:"updatedAt"`

	Status Status `json:"status" ts_type:"'idle' | 'working' | 'needsYou'"`
	Live
}

// Choices are what the user picks for a session. An empty one means the engine's default.
type Choices struct {
	Model          string `json:"model"`
	Effort         string `json:"effort"`
	PermissionMode string `json:"permissionMode"`
}

// Spend adds to what a session has cost.
func (s *Session) Spend(usd float64, aside bool) {
	if s.SpendUSD += usd; aside {
		s.AsideSpendUSD += usd
	}
}

// Live is the part of a session that is not stored.
type Live struct {
	// Activity explains a wait, such as a retry or a compaction.
	Activity string `json:"activity"`
	// Background counts the engine's jobs that run on between turns.
	Background    int  `json:"background"`
	AsidesRunning int  `json:"asidesRunning"`
	AsidesWaiting int  `json:"asidesWaiting"`
	Trusted       bool `json:"trusted"`
	// RequestedAt is when the newest request of this turn went to the model; 0 until one has.
	RequestedAt int64 `json:"-"`
	// Revision is the number of the last event that carried the session.
	Revision int64 `json:"revision"`
}

// Grants are the permissions that the user allowed for a whole session, in the engine's notation.
type Grants struct {
	Rules   []string `json:"rules,omitempty"`
	Folders []string `json:"folders,omitempty"`
}

// With is the union of two sets of grants.
func (g Grants) With(more Grants) Grants {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Grants{union(g.Rules, more.Rules), union(g.Folders, more.Folders)}
}

// Context describes what the main thread's next request will carry.
type Context struct {
	// Sent counts the tokens that the last request carried, and Fresh those added since.
	Sent   int `json:"sent"`
	Fresh  int `json:"fresh"`
	Window int `json:"window"`
	// Base is what the first request carried besides the user's message. Compaction leaves that much.
	Base int `json:"base"`
	// CachedAt is when the provider last cached the Sent tokens, in Unix milliseconds; 0 if it did not.
	CachedAt     int64 `json:"cachedAt"`
	CacheSeconds int   `json:"cacheSeconds"`
	// ReportedUSD sums the prices that the engine itself has given for the conversation.
	ReportedUSD float64 `json:"reportedUsd,omitempty"`
	// Surcharge is the factor by which the last response cost more than the listed rate, as in fast mode.
	Surcharge float64 `json:"surcharge,omitempty"`
	// Chosen is what the user had picked when the last request went out.
	Chosen Choices `json:"chosen"`
	Setup  Setup   `json:"setup"`
}

// Setup is what an engine ran with. A change to any of the first three voids the cache.
type Setup struct {
	Model   string `json:"model"`
	Version string `json:"version"`
	// Tools is a digest of the configuration that decides which tools the model is offered.
	Tools        string `json:"tools"`
	MemoryFolder string `json:"memoryFolder"`
	Subscription bool   `json:"subscription"`
}

// Tokens is the size of the conversation.
func (c Context) Tokens() int { return c.Sent + c.Fresh }

// Overhead is the size of the system prompt and tools: as measured, or else typical.
func (c Context) Overhead() int { return cmp.Or(c.Base, 18_000) }

// Measure takes in the usage of a main-thread response whose request went out at the given time.
func (c *Context) Measure(usage Usage, at time.Time) {
	if c.Sent == 0 && c.Base == 0 {
		c.Base = max(0, usage.Prompt()-c.Fresh)
	}
	c.Sent, c.Fresh, c.CachedAt = usage.Prompt(), usage.Output, 0
	switch {
	case usage.CacheWriteHour > 0:
		c.CacheSeconds = 3600
	case usage.CacheWrite > 0, usage.CacheRead > 0 && c.CacheSeconds == 0:
		c.CacheSeconds = 300
	case usage.CacheRead == 0:
		c.CacheSeconds = 0
		return
	}
	c.CachedAt = at.UnixMilli()
}

// Draft is what a session's composer holds.
type Draft struct {
	Unsent
	// Shelf keeps messages that came back unsent while the composer held newer text.
	Shelf []Unsent `json:"shelf"`
}

// Unsent is composed text, with the mode it was composed in.
type Unsent struct {
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments"`
	AsideMode   bool         `json:"asideMode"`
}

// Queued is a main-thread message that waits for the agent or for its time.
type Queued struct {
	ID          string       `json:"id"`
	SessionID   string       `json:"sessionId"`
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments"`
	FromPeer    bool         `json:"fromPeer"`
	// DueAt is the Send Later time in Unix milliseconds; 0 means as soon as the agent is free.
	DueAt int64 `json:"dueAt"`
	// Held means that it goes only when the user says so.
	Held bool `json:"held"`
}

// Now is the present in Unix milliseconds, the form in which all times are stored.
func Now() int64 { return time.Now().UnixMilli() }
