package chat

import (
	"regexp"
	"strings"
)

// Draft is what a session's composer holds.
type Draft struct {
	Unsent
	// Once means that the app turned aside mode on for this one question, so it ends when that is sent.
	Once bool `json:"once,omitempty"`
	// Shelf keeps messages that came back unsent while the composer held newer text.
	Shelf []Unsent `json:"shelf"`
	// Typing keeps what is half written in the session's other fields, under the window's names for them.
	Typing map[string]string `json:"typing,omitempty"`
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
	// Editing means that the user has it open, so it must not go.
	Editing bool `json:"editing"`
	// AsCommand means that the user has confirmed a command that destroys context.
	AsCommand bool `json:"asCommand"`
}

// destructiveCommand matches a command that clears or summarises the conversation, with words after it.
var destructiveCommand = regexp.MustCompile(`(?i)^/(clear|reset|new|compact|compress)[\s\pZ]+[^\s\pZ]`)

// Verbatim reports whether the message must reach the agent as text, even if it starts like a command.
func (q Queued) Verbatim() bool {
	return q.FromPeer || !q.AsCommand && destructiveCommand.MatchString(strings.TrimSpace(q.Text))
}

// QueueAction is something that the user can do to a waiting message.
type QueueAction string

// The actions on a waiting message.
const (
	SendNow    QueueAction = "sendNow"
	Reschedule QueueAction = "reschedule"
	BeginEdit  QueueAction = "beginEdit"
	SaveEdit   QueueAction = "saveEdit"
	CancelEdit QueueAction = "cancelEdit"
)

// QueueChange is an action on one waiting message.
type QueueChange struct {
	ID     string      `json:"id"`
	Action QueueAction `json:"action" ts_type:"'sendNow' | 'reschedule' | 'beginEdit' | 'saveEdit' | 'cancelEdit'"`
	// Text and AsCommand are for SaveEdit, and DueAt for Reschedule.
	Text      string `json:"text,omitempty"`
	AsCommand bool   `json:"asCommand,omitempty"`
	DueAt     int64  `json:"dueAt,omitempty"`
}
