// Package chat is the vocabulary that every other package speaks. It depends on nothing.
package chat

import (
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

// Session is one conversation with an agent about one project.
type Session struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Project is the folder that the user chose. Trust and the sidebar's groups go by it.
	Project string `json:"folder"`
	// WorkingFolder is where the engine last said that its agent is: the project, a subfolder or a worktree. It is empty until it has said.
	WorkingFolder string `json:"workingFolder,omitempty"`
	Provider      string `json:"provider"`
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
	s.SpendUSD += usd
	if aside {
		s.AsideSpendUSD += usd
	}
	s.WriteSpend()
}

// WriteSpend brings SpendText and AsideSpendText up to date.
func (s *Session) WriteSpend() {
	s.SpendText = Dollars(s.SpendUSD)
	s.AsideSpendText = Dollars(s.AsideSpendUSD)
}

// Live is the part of a session that is not stored.
type Live struct {
	// Activity explains a wait, such as a retry or a compaction, which began at ActivitySince.
	Activity      string `json:"activity"`
	ActivitySince int64  `json:"activitySince"`
	// Background counts the engine's jobs that run on between turns.
	Background    int  `json:"background"`
	AsidesRunning int  `json:"asidesRunning"`
	AsidesWaiting int  `json:"asidesWaiting"`
	Trusted       bool `json:"trusted"`
	// SpendText and AsideSpendText are the two amounts as they are shown.
	SpendText      string `json:"spendText"`
	AsideSpendText string `json:"asideSpendText"`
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

// Now is the present in Unix milliseconds, the form in which all times are stored.
func Now() int64 { return time.Now().UnixMilli() }
