package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// scribe writes one process's output as rows.
type scribe struct {
	thread *thread
	// writing holds the block that each parent has open, and calls the tool calls that have not returned.
	writing map[string]*block
	calls   map[string]*chat.Message
	// written holds this turn's blocks by id, since the engine may take some back.
	written map[string]*chat.Message
	// denials holds the user's reason, which may be empty, for each open call that they have denied.
	denials map[string]string
	// agents maps the calls that began subagents to their rows. A subagent can write after its call has returned.
	agents map[string]string
}

type block struct {
	id   string
	row  *chat.Message
	text strings.Builder
}

func newScribe(t *thread) scribe {
	return scribe{
		thread: t, writing: map[string]*block{}, calls: map[string]*chat.Message{}, written: map[string]*chat.Message{},
		denials: map[string]string{}, agents: map[string]string{},
	}
}

func (s *scribe) newRow(role chat.Role, kind chat.Kind, parentID string) *chat.Message {
	s.endBlock(parentID, chat.Done)
	if s.thread.turn != nil {
		s.thread.turn.replied = true
	}
	row := s.thread.newRow(role, kind, chat.Running, "")
	row.ParentID = s.agents[parentID]
	return row
}

// say leaves a block that is being written open, since the rest of it may follow.
func (s *scribe) say(kind chat.Kind, text string) {
	if s.thread.turn != nil {
		s.thread.turn.replied = true
	}
	s.thread.remark(kind, chat.Done, text)
}

func (s *scribe) finish(row *chat.Message, state chat.State) {
	row.End(state)
	s.thread.Feed.Put(row)
}

func (s *scribe) endBlock(parentID string, state chat.State) {
	if open := s.writing[parentID]; open != nil {
		delete(s.writing, parentID)
		s.finish(open.row, state)
	}
}

func (s *scribe) wrote(event engine.Wrote) {
	open := s.writing[event.ParentID]
	if open == nil || open.id != event.ID {
		open = &block{id: event.ID, row: s.newRow(chat.Agent, event.Kind, event.ParentID)}
		s.writing[event.ParentID] = open
		s.written[event.ID] = open.row
	}
	if event.Whole {
		open.row.Text = event.Text
		s.endBlock(event.ParentID, chat.Done)
		return
	}
	open.text.WriteString(event.Text)
	open.row.Text = open.text.String()
	s.thread.Feed.Stream(open.row)
}

// retract removes the rows of blocks that the agent does not have.
func (s *scribe) retract(blockIDs []string) {
	maps.DeleteFunc(s.writing, func(_ string, open *block) bool { return slices.Contains(blockIDs, open.id) })
	removed := false
	for _, id := range blockIDs {
		if row := s.written[id]; row != nil {
			delete(s.written, id)
			s.thread.Feed.Remove(*row)
			removed = true
		}
	}
	if removed {
		s.say(chat.Notice, "The reply was cut off, so the agent dropped it and asked the model again.")
	}
}

func (s *scribe) called(event engine.Called) {
	row := s.calls[event.ID]
	if row == nil {
		row = s.newRow(chat.Agent, chat.ToolCall, event.ParentID)
		s.calls[event.ID] = row
	}
	row.Tool = &event.Tool
	if event.Tool.Kind == chat.AgentTool || event.Tool.Name == "Skill" {
		s.agents[event.ID] = row.ID
	}
	s.thread.Feed.Put(row)
	s.thread.showStatus()
	if event.Tool.Prompt != nil {
		s.thread.Feed.Alert(s.thread.id, "The agent needs your approval.")
	}
}

func (s *scribe) returned(event engine.Returned) {
	row := s.calls[event.ID]
	if row == nil {
		return
	}
	tool, state := event.Apply(*row.Tool)
	row.Tool = &tool
	// What the user stopped has not failed.
	if event.Failed && s.thread.stopping() {
		state = chat.Stopped
	}
	s.endCall(event.ID, state)
	s.thread.showStatus()
}

// endCall closes a call's row. One that the user denied says so, however its engine ends it.
func (s *scribe) endCall(id string, state chat.State) {
	row := s.calls[id]
	if reason, denied := s.denials[id]; denied {
		row.Tool = new(row.Tool.Denied(reason))
		state = chat.Denied
	}
	delete(s.calls, id)
	delete(s.denials, id)
	s.finish(row, state)
}

// prompted reports whether a call waits for the user.
func (s *scribe) prompted() bool {
	for _, row := range s.calls {
		if row.Tool.Prompt != nil {
			return true
		}
	}
	return false
}

// withdraw takes a prompt off its call, and returns the call's id. The answers may be nil.
func (s *scribe) withdraw(promptID string, answers map[string]string) (callID string) {
	for id, row := range s.calls {
		if row.Tool.Prompt != nil && row.Tool.Prompt.ID == promptID {
			tool := row.Tool.Answered(answers)
			tool.Prompt = nil
			row.Tool = &tool
			s.thread.Feed.Put(row)
			callID = id
		}
	}
	s.thread.showStatus()
	return callID
}

// answered records the user's decision on a prompt.
func (s *scribe) answered(decision chat.Decision) {
	callID := s.withdraw(decision.PromptID, decision.Answers)
	if callID != "" && !decision.Allows() {
		s.denials[callID] = decision.Note
	}
}

// endRows closes the open rows: the main agent's, and with all those of its subagents too.
func (s *scribe) endRows(state chat.State, all bool) {
	for parentID := range s.writing {
		if all || parentID == "" {
			s.endBlock(parentID, state)
		}
	}
	for id, row := range s.calls {
		if all || row.ParentID == "" {
			s.endCall(id, state)
		}
	}
	clear(s.written)
}
