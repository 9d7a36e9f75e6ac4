package engine

import (
	"fmt"
	"time"

	"github.com/asides-app/asides/backend/chat"
)

// Sink hears a process's events, one at a time and in order.
type Sink func(Event)

// Event is one of the types in this file. Ids need only be unique within one process.
type Event interface{ isEvent() }

type event struct{}

func (event) isEvent() {}

// Opened names the conversation. It comes before the first output, and again if anything in it changes.
type Opened struct {
	event
	ConversationID string
	Setup          chat.Setup
}

// TurnBegan announces a turn that the agent began by itself. It may also follow a Send.
type TurnBegan struct{ event }

// Wrote adds to a block of text or thinking. A block ends when another with the same parent or a
// tool call begins, or with the turn.
type Wrote struct {
	event
	ID string
	// ParentID is the tool call whose subagent is writing.
	ParentID string
	Kind     chat.Kind
	Text     string
	// Whole means that Text replaces what came before, and ends the block.
	Whole bool
}

// Called begins a tool call, or describes it anew. With Tool.Prompt set it waits for an Answer.
type Called struct {
	event
	ID       string
	ParentID string
	Tool     chat.Tool
}

// Withdrawn says that a prompt needs no answer any more.
type Withdrawn struct {
	event
	PromptID string
}

// Returned ends a tool call.
type Returned struct {
	event
	ID string
	// ParentID is as in Called.
	ParentID string
	Output   string
	Failed   bool
	// Edits, if set, replace those that the call announced.
	Edits []chat.Edit
}

// Billed gives the usage of one model response so far. A later one with the same id replaces it.
type Billed struct {
	event
	ResponseID string
	Model      string
	Usage      chat.Usage
	// Searches counts the web searches that the service ran, each for a fee.
	Searches int
	// Estimated means that the service has not counted the output yet.
	Estimated bool
	// Written is the size of the output's text in standard tokens. An estimated output includes that many.
	// In a counted one it is 0 if there was more than the text, such as hidden thinking.
	Written int
	// Unsplit means that the service has not said yet how much of the input came from its cache.
	Unsplit bool
	// A response that has ended is Finished by the model, Truncated at its bound on output, or CutOff on its way.
	Finished, Truncated, CutOff bool
	// Multiplier scales the model's rate, as fast mode does. 0 means 1.
	Multiplier float64
	// USD is set by an engine that prices its own responses.
	USD *float64
	// Side marks a response outside the conversation's own thread, such as a subagent's.
	Side bool
	// SentAt is when the request went out, or shortly before.
	SentAt time.Time
}

// Completed fills in what the service has not said yet: the output in the model's own tokens, and
// that so many tokens of the input are expected to come from the cache.
func (b Billed) Completed(context chat.Context, cached int) Billed {
	if b.Estimated {
		b.Usage.Output += context.Scaled(b.Written) - b.Written
	}
	if b.Unsplit {
		b.Usage.CacheRead = min(cached, b.Usage.Input)
		b.Usage.Input -= b.Usage.CacheRead
	}
	return b
}

// Retrying says that a request failed, and will be made again after a pause.
type Retrying struct {
	event
	// Unanswered means that no response arrived, so the request may have been billed unseen.
	Unanswered bool
}

// Ran gives the model and effort with which the newest response was really made.
type Ran struct {
	event
	Model, Effort string
}

// Moved says which folder the agent now works in.
type Moved struct {
	event
	Folder string
}

// Reconfigured says that the session's model or effort was changed from within, as by a typed command.
type Reconfigured struct {
	event
	Model, Effort string
}

// ContextMeasured gives the size of the conversation and of the model's window. 0 means unknown.
type ContextMeasured struct {
	event
	Tokens, Window int
}

// Advanced gives the id of the conversation's newest entry.
type Advanced struct {
	event
	Tip string
}

// Waiting explains a pause, such as a retry. Empty text ends it.
type Waiting struct {
	event
	Text string
}

// Noted is a remark for the transcript that is not the model's.
type Noted struct {
	event
	Text string
}

// Compacted says that the conversation was replaced by a summary. After is the size of its
// messages now in standard tokens, without the system prompt and tools; 0 means unknown.
type Compacted struct {
	event
	Before, After int
}

// Notice is what the transcript says of it.
func (c Compacted) Notice() string {
	if c.Before <= 0 {
		return "The conversation was compacted."
	}
	return fmt.Sprintf("The conversation was compacted from about %dk tokens.", (c.Before+500)/1000)
}

// PreambleCounted follows Compacted. It counts the tokens of After that every conversation opens with,
// such as the list of skills.
type PreambleCounted struct {
	event
	Tokens int
}

// Cleared says that the agent has forgotten the conversation.
type Cleared struct{ event }

// Busy counts the jobs that run on between turns.
type Busy struct {
	event
	Jobs int
}

// Granted adds to what is allowed for the whole session.
type Granted struct {
	event
	Grants chat.Grants
}

// Switched says that the permission mode changed from within, as it does when a plan is approved.
type Switched struct {
	event
	PermissionMode string
}

// Ending is how a turn ended.
type Ending int

// The endings. A Refused turn failed for a reason that the user can mend, such as a rejected model.
const (
	Completed Ending = iota
	Stopped
	Failed
	Refused
	OverBudget
)

// TurnEnded ends a turn.
type TurnEnded struct {
	event
	Ending Ending
	// Reason is a sentence, for Failed and Refused.
	Reason string
	// MarkRejected means that the service would not take a Question's CacheFor.
	MarkRejected bool
}

// Exited is a process's last event. Err names the cause, and is nil after a Close.
type Exited struct {
	event
	Err error
}
