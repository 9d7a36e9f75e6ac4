package engine

import (
	"context"
	"time"

	"github.com/asides-app/asides/backend/provider"
)

// Forker is an Engine that can answer in a throw-away copy of a conversation.
type Forker interface {
	// Fork is Start for a copy that is never stored and has no side door to the original. The copy
	// is of the stored conversation as it stands at the start.
	Fork(ctx context.Context, plan ForkPlan, sink Sink) (Fork, error)
	// Stored describes the stored conversation cheaply. The description changes when the conversation does.
	Stored(folder, conversationID string) string
	// Holds reports whether the stored conversation has caught up with an entry.
	Holds(folder, conversationID, tip string) bool
	// Tools is a digest of the configuration that decides which tools the model is offered in a folder.
	Tools(folder string) string
	// Rules describes cheaply the settings that a process reads at its start, permissions among them.
	Rules(folder string) string
	// LongestOutput is the highest bound that a model's responses can be given, in tokens. It is 0 if
	// any bound would void the cache.
	LongestOutput(model string) int
}

// ForkPlan says what to fork, and within which bounds.
type ForkPlan struct {
	Launch
	// MemoryFolder is where the original keeps notes to itself.
	MemoryFolder string
	// BudgetUSD is the engine's own ceiling; 0 for none.
	BudgetUSD float64
	// Rate is the model's price, and nil if none is published.
	Rate *provider.Rate
	// MaxOutput bounds each response, in tokens; 0 for the engine's own bound.
	MaxOutput int
	// Note goes ahead of the question.
	Note string
}

// Metered reports whether the fork is held to a cap. It then does nothing whose cost can't be followed.
func (p ForkPlan) Metered() bool { return p.BudgetUSD > 0 && p.Rate != nil }

// Question is what a fork is asked. The engine adds nothing to it: the text is never run as a command,
// and no file that it mentions is read.
type Question struct {
	// Preamble holds the blocks of text that go between the note and the question.
	Preamble []string
	// CacheFor is how long the provider is asked to cache all up to the end of the Preamble; 0 not to ask.
	CacheFor time.Duration
	Input
}

// Fork is a throw-away process. Close removes all that it left on disk.
type Fork interface {
	Process
	// Ask is the fork's Send.
	Ask(Question) error
	// LimitOutput bounds the responses that have not been requested yet, and calls then once that has
	// taken effect. Like Ask, it may be called from within the sink.
	LimitOutput(tokens int, then func())
	// HoldRequests keeps any further request from costing anything, until the next LimitOutput.
	HoldRequests()
	// ReadFile reads the start of a file as the fork sees it, if its permissions let it without asking.
	ReadFile(ctx context.Context, path string, maxBytes int) ([]byte, error)
}

// Paused says that a fork is about to send its tools' results to the model, and waits for Resume.
type Paused struct {
	event
	// Text is the size of their text in standard tokens, and Media what their pictures and PDFs cost.
	Text, Media int
	Resume      func()
}

// Proposed says that a metered fork's tool is about to make a request of its own, as a web search does.
// The tool waits for Decide. What it spent is Billed before the next Paused.
type Proposed struct {
	event
	// Most is the most that such a request uses. Its Model is empty for the fork's own.
	Most   Billed
	Decide func(allowed bool)
}
