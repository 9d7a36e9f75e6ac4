package claude

import (
	"context"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// The CLI writes its transcript a little after its stream, and a fork is a copy of the transcript.
const (
	// longestLag bounds how long after a turn's end, or after a request, the CLI may still be writing.
	longestLag = 2 * time.Second
	// transcriptPatience is how long a fork waits for the transcript.
	transcriptPatience = 3 * time.Minute
)

// Ready implements engine.Forker.
func (e *Engine) Ready(plan engine.ForkPlan) bool { return e.transcriptHas(plan, plan.Parent.Tip) }

// transcriptHas reports whether a fork started now would see its parent up to an entry.
func (e *Engine) transcriptHas(plan engine.ForkPlan, tip string) bool {
	if idleSince := plan.Parent.IdleSince; !idleSince.IsZero() && time.Since(idleSince) > longestLag {
		return true
	}
	if plan.ConversationID == "" {
		return false
	}
	return tip == "" || e.Holds(projectOf(plan.Launch), plan.ConversationID, tip)
}

// neverStored reports whether a wait is for an entry that will never be stored under its id. The CLI
// can merge a message with one of its own, or drop one that was stopped.
func neverStored(parent engine.Parent, waited time.Duration) bool {
	return !parent.RequestedAt.IsZero() && min(waited, time.Since(parent.RequestedAt)) > longestLag
}

// awaitTranscript waits until the transcript has the parent's tip, and returns the plan as it then stands.
func (e *Engine) awaitTranscript(ctx context.Context, plan engine.ForkPlan) (engine.ForkPlan, error) {
	began := time.Now()
	wanted := plan.Parent.Tip
	for !e.transcriptHas(plan, wanted) {
		waited := time.Since(began)
		if waited > transcriptPatience {
			return plan, chat.Refuse("The main conversation's newest message hasn't been saved by the agent yet. Try again in a moment.")
		}
		select {
		case <-ctx.Done():
			return plan, ctx.Err()
		case <-time.After(max(3*time.Millisecond, waited/20)):
		}
		if plan.Refresh != nil {
			var err error
			plan.Launch, plan.Parent, err = plan.Refresh()
			if err != nil {
				return plan, err
			}
		}
		// If a later entry is there, the wanted one is too, or never will be.
		if e.Ready(plan) || neverStored(plan.Parent, time.Since(began)) {
			break
		}
	}
	if plan.ConversationID == "" {
		return plan, engine.ErrNothingToFork
	}
	return plan, nil
}
