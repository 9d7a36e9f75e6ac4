// Package transcript turns an engine's events into rows, and rows into text for a model.
package transcript

import (
	"maps"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Output takes the rows that a Builder makes. A row comes again, at the same address, whenever it changes.
type Output interface {
	// Put takes a row that is new or has changed.
	Put(row *chat.Message)
	// Stream takes a row whose text is still growing.
	Stream(row *chat.Message)
	// Remove takes a row back.
	Remove(row chat.Message)
}

// NewRow makes an empty row with its id, its time and its place: a session, and a turn or an aside.
// eventID is the engine's id for the block or the call.
type NewRow func(eventID string) *chat.Message

// Builder makes the rows of one agent's work, whether in a turn, an aside or a stored transcript.
// It is not safe for concurrent use.
type Builder struct {
	out    Output
	newRow NewRow
	// answer is set for an aside, whose text all goes into one row.
	answer *answer

	// openBlocks holds the block that is being written, by the call whose subagent writes it. The agent's own is under "".
	openBlocks map[string]*block
	// blockRows holds the rows of this turn's blocks, since the engine may take some back.
	blockRows map[string]*chat.Message
	// openCalls holds the tool calls that have not returned.
	openCalls map[string]*chat.Message
	// callRowIDs holds the row id of every call. A subagent can write after its call has returned.
	callRowIDs map[string]string
	// denials holds the user's reason, which may be empty, for each open call that they have denied.
	denials map[string]string
}

// block is a run of text or thinking.
type block struct {
	id   string
	row  *chat.Message
	text strings.Builder
}

// NewBuilder makes a row of each block and each call. A subagent's rows name its call as their parent.
func NewBuilder(out Output, newRow NewRow) *Builder {
	return &Builder{
		out: out, newRow: newRow, openBlocks: map[string]*block{}, blockRows: map[string]*chat.Message{},
		openCalls: map[string]*chat.Message{}, callRowIDs: map[string]string{}, denials: map[string]string{},
	}
}

// NewAsideBuilder makes a row of each call, with no nesting, and one row of all the agent's own text.
func NewAsideBuilder(out Output, newRow NewRow) *Builder {
	b := NewBuilder(out, newRow)
	b.answer = &answer{}
	return b
}

// beginRow ends the block that its writer had open.
func (b *Builder) beginRow(eventID, parentCallID string, kind chat.Kind) *chat.Message {
	b.endBlock(parentCallID, chat.Done)
	row := b.newRow(eventID)
	row.Role = chat.Agent
	row.Kind = kind
	row.State = chat.Running
	if parentCallID != "" && b.answer == nil {
		row.ParentID = b.callRowIDs[parentCallID]
	}
	return row
}

func (b *Builder) endRow(row *chat.Message, state chat.State) {
	row.End(state)
	b.out.Put(row)
}

func (b *Builder) endBlock(parentCallID string, state chat.State) {
	if open := b.openBlocks[parentCallID]; open != nil {
		delete(b.openBlocks, parentCallID)
		b.endRow(open.row, state)
	}
}

// Write adds text or thinking, and reports whether a row shows it.
func (b *Builder) Write(event engine.Wrote) (shown bool) {
	if b.answer != nil {
		return b.writeAnswer(event)
	}
	open := b.openBlocks[event.ParentID]
	if open == nil || open.id != event.ID {
		open = &block{id: event.ID, row: b.beginRow(event.ID, event.ParentID, event.Kind)}
		b.openBlocks[event.ParentID] = open
		b.blockRows[event.ID] = open.row
	}
	if event.Whole {
		open.row.Text = event.Text
		b.endBlock(event.ParentID, chat.Done)
		return true
	}
	open.text.WriteString(event.Text)
	open.row.Text = open.text.String()
	b.out.Stream(open.row)
	return true
}

// Retract drops blocks that the agent no longer has, and reports whether that removed a row.
func (b *Builder) Retract(blockIDs []string) (removed bool) {
	if b.answer != nil {
		return b.retractFromAnswer(blockIDs)
	}
	maps.DeleteFunc(b.openBlocks, func(_ string, open *block) bool { return slices.Contains(blockIDs, open.id) })
	for _, id := range blockIDs {
		if row := b.blockRows[id]; row != nil {
			delete(b.blockRows, id)
			b.out.Remove(*row)
			removed = true
		}
	}
	return removed
}

// Call begins a tool call, or describes an open one anew. It returns the call's row.
func (b *Builder) Call(event engine.Called) *chat.Message {
	row := b.openCalls[event.ID]
	if row == nil {
		row = b.beginRow(event.ID, event.ParentID, chat.ToolCall)
		b.openCalls[event.ID] = row
		b.callRowIDs[event.ID] = row.ID
	}
	row.Tool = &event.Tool
	b.out.Put(row)
	return row
}

// Return gives a call its result, and returns its row, or nil if the call is not open. If the user
// has stopped the agent, a call that fails counts as stopped.
func (b *Builder) Return(event engine.Returned, stopped bool) *chat.Message {
	row := b.openCalls[event.ID]
	if row == nil {
		return nil
	}
	tool := *row.Tool
	tool.Output = event.Output
	if event.Edits != nil {
		tool.Edits = event.Edits
	}
	row.Tool = &tool
	switch {
	case !event.Failed:
		b.endCall(event.ID, chat.Done)
	case stopped:
		b.endCall(event.ID, chat.Stopped)
	default:
		b.endCall(event.ID, chat.Failed)
	}
	return row
}

// Deny notes that the user refused an open call. Its row will say so, however the engine ends it.
func (b *Builder) Deny(callID, reason string) {
	if b.openCalls[callID] != nil {
		b.denials[callID] = reason
	}
}

func (b *Builder) endCall(callID string, state chat.State) {
	row := b.openCalls[callID]
	if reason, denied := b.denials[callID]; denied {
		row.Tool = new(row.Tool.Denied(reason))
		state = chat.Denied
	}
	delete(b.openCalls, callID)
	delete(b.denials, callID)
	b.endRow(row, state)
}

// AwaitsUser reports whether a call has a prompt.
func (b *Builder) AwaitsUser() bool {
	for _, row := range b.openCalls {
		if row.Tool.Prompt != nil {
			return true
		}
	}
	return false
}

// Withdraw takes a prompt that needs no answer any more off its call.
func (b *Builder) Withdraw(promptID string) { b.closePrompt(promptID, nil) }

// Decide records the user's decision on a prompt.
func (b *Builder) Decide(decision chat.Decision) {
	callID := b.closePrompt(decision.PromptID, decision.Answers)
	if !decision.Allows() {
		b.Deny(callID, decision.Note)
	}
}

func (b *Builder) closePrompt(promptID string, answers map[string]string) (callID string) {
	for id, row := range b.openCalls {
		if row.Tool.Prompt != nil && row.Tool.Prompt.ID == promptID {
			tool := row.Tool.Answered(answers)
			tool.Prompt = nil
			row.Tool = &tool
			b.out.Put(row)
			callID = id
		}
	}
	return callID
}

// End closes all the open rows in a state. An aside's answer takes that state, and its open calls are stopped.
func (b *Builder) End(state chat.State) {
	if b.answer != nil {
		b.endAnswer(state)
		state = chat.Stopped
	}
	for parentCallID := range b.openBlocks {
		b.endBlock(parentCallID, state)
	}
	for callID := range b.openCalls {
		b.endCall(callID, state)
	}
	clear(b.blockRows)
}

// EndOwn closes the agent's own open rows, and leaves those of subagents that run on in the background.
func (b *Builder) EndOwn(state chat.State) {
	b.endBlock("", state)
	for callID, row := range b.openCalls {
		if row.ParentID == "" {
			b.endCall(callID, state)
		}
	}
	clear(b.blockRows)
}
