package engine

import (
	"context"

	"github.com/asides-app/asides/backend/chat"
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
	// Cost is the model's price, for an engine that does not know it. It is nil if none is published.
	Cost func(chat.Usage) float64
	// MaxOutput bounds each response, in tokens; 0 for the engine's own bound.
	MaxOutput int
	// Note goes ahead of the first Send.
	Note string
}

// Fork is a throw-away process. Close removes all that it left on disk.
type Fork interface {
	Process
	// Ask is Send with some context ahead of the text. The text is never run as a command.
	Ask(context string, question Input) error
	// LimitOutput changes MaxOutput, and calls then once that has taken effect. Like Ask,
	// it may be called from within the sink.
	LimitOutput(tokens int, then func())
}

// Paused says that a fork is about to make another request, and waits for Resume.
type Paused struct {
	event
	// Agent is empty for the fork's own thread, and otherwise names a subagent.
	Agent string
	// Added is the number of tokens that the request carries beyond that thread's last one.
	Added int
	// Spawning means that the request is the first of a new subagent.
	Spawning bool
	Resume   func()
}
