package engine

import (
	"context"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// Forker is an Engine that can answer in a throw-away copy of a conversation.
type Forker interface {
	// Fork is Start for a copy that is never stored and can't reach the original. The copy goes at
	// least as far as the parent's tip. If the engine has not stored that much yet, Fork waits.
	Fork(ctx context.Context, plan ForkPlan, sink Sink) (Fork, error)
	// Ready reports whether Fork would start without waiting.
	Ready(plan ForkPlan) bool
	// Fingerprint is called for every estimate, so it is cheap and starts no program.
	Fingerprint(plan ForkPlan) Fingerprint
	// OutputBounds says how far a model's responses can be bounded.
	OutputBounds(model string) OutputBounds
}

// ErrNothingToFork is the refusal for a conversation that has not begun.
var ErrNothingToFork = chat.Refuse("There is no conversation to ask about yet. Send a regular message first, then ask your side question.")

// Fingerprint describes what a fork takes from the engine's own files. A waiting fork is stale once its fingerprint has changed.
type Fingerprint struct {
	// Conversation changes when the stored conversation does.
	Conversation string
	// Settings changes with whatever else shapes the fork or its request, such as tools, permissions and instructions.
	Settings string
	// CacheDoubt is a phrase for the user that says why the fork may miss its parent's cache. It is empty if the engine knows no reason.
	CacheDoubt string
}

// OutputBounds is what an engine can promise about the length of responses. With the zero value it
// promises nothing, and the aside has to cut the stream itself.
type OutputBounds struct {
	// First and Later are the highest bounds, in tokens, that the first response and the later ones can be given.
	First, Later int
	// Continuations is how many times in a row the engine, unasked, has the model carry on a truncated response.
	Continuations int
}

// Parent is how the conversation that is forked stands.
type Parent struct {
	// Tip is its newest entry.
	Tip string
	// IdleSince is zero during a turn.
	IdleSince time.Time
	// RequestedAt is when the running turn asked the model; zero if it has not yet.
	RequestedAt time.Time
	// Setup is that of its last request.
	Setup chat.Setup
}

// ForkPlan says what to fork, and within which bounds.
type ForkPlan struct {
	Launch
	Parent Parent
	// Refresh, if set, looks the session up again. Fork calls it while it waits.
	Refresh func() (Launch, Parent, error)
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
	// HoldRequests keeps any further request from costing anything, until the next LimitOutput. Such a request may fail the turn.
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
