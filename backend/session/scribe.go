package session

import (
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
	denied  map[string]bool
	// agents maps the calls that began subagents to their rows. A subagent can write after its call has returned.
	agents map[string]string
}

type block struct {
	id   string
	row  *chat.Message
	text strings.Builder
}

func newScribe(t *thread) scribe {
	return scribe{thread: t, writing: map[string]*block{}, calls: map[string]*chat.Message{}, denied: map[string]bool{}, agents: map[string]string{}}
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

func (s *scribe) say(kind chat.Kind, text string) {
	row := s.newRow(chat.System, kind, "")
	row.Text = text
	s.finish(row, chat.Done)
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

func (s *scribe) called(event engine.Called) {
	row := s.calls[event.ID]
	if row == nil {
		row = s.newRow(chat.Agent, chat.ToolCall, event.ParentID)
		s.calls[event.ID] = row
	}
	if row.Tool = &event.Tool; event.Tool.Kind == chat.AgentTool || event.Tool.Name == "Skill" {
		s.agents[event.ID] = row.ID
	}
	s.thread.Feed.Put(row)
	if s.thread.showStatus(); event.Tool.Prompt != nil {
		s.thread.Feed.Alert(s.thread.id, "The agent needs your approval.")
	}
}

func (s *scribe) returned(event engine.Returned) {
	row := s.calls[event.ID]
	if row == nil {
		return
	}
	delete(s.calls, event.ID)
	tool, state := event.Apply(*row.Tool)
	row.Tool = &tool
	// What the user stopped or denied has not failed.
	if stopping := s.thread.turn != nil && s.thread.turn.force != nil; event.Failed && (stopping || s.denied[event.ID]) {
		state = chat.Stopped
	}
	delete(s.denied, event.ID)
	s.finish(row, state)
	s.thread.showStatus()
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

func (s *scribe) withdraw(promptID string, denied bool) {
	for id, row := range s.calls {
		if tool := *row.Tool; tool.Prompt != nil && tool.Prompt.ID == promptID {
			tool.Prompt = nil
			row.Tool, s.denied[id] = &tool, denied
			s.thread.Feed.Put(row)
		}
	}
	s.thread.showStatus()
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
			delete(s.calls, id)
			s.finish(row, state)
		}
	}
}
