package chat

import (
	"maps"
	"regexp"
	"slices"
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
	// Revision counts the saves. A page sends back the one that its typing started from.
	Revision int64 `json:"revision,omitempty"`
}

// SavedDraft is the result of a save.
type SavedDraft struct {
	Revision int64 `json:"revision"`
	// Merged is what was stored in place of a stale draft. It is nil if the draft was stored as it came.
	Merged *Draft `json:"merged,omitempty"`
}

// WithStale adds what a stale draft holds to a newer one. The newer one keeps the composer and its
// other fields, and whatever it lacks of the stale one's words goes on the shelf.
func (d Draft) WithStale(stale Draft) Draft {
	merged := d
	merged.Shelf = slices.Clone(d.Shelf)
	for _, unsent := range stale.Shelf {
		merged.shelve(unsent)
	}
	merged.shelve(stale.Unsent)
	merged.Typing = map[string]string{}
	maps.Copy(merged.Typing, stale.Typing)
	maps.Copy(merged.Typing, d.Typing)
	for _, field := range slices.Sorted(maps.Keys(stale.Typing)) {
		text := stale.Typing[field]
		if !strings.HasPrefix(merged.Typing[field], text) {
			merged.shelve(Unsent{Text: text})
		}
	}
	return merged
}

// shelve keeps a message that the draft does not hold yet, in place of any earlier part of it.
func (d *Draft) shelve(unsent Unsent) {
	blank := strings.TrimSpace(unsent.Text) == "" && len(unsent.Attachments) == 0
	if blank || unsent.isStartOf(d.Unsent) || slices.ContainsFunc(d.Shelf, unsent.isStartOf) {
		return
	}
	d.Shelf = slices.DeleteFunc(d.Shelf, func(shelved Unsent) bool { return shelved.isStartOf(unsent) })
	d.Shelf = append(d.Shelf, unsent)
}

// Unsent is composed text, with the mode it was composed in.
type Unsent struct {
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments"`
	AsideMode   bool         `json:"asideMode"`
}

// isStartOf reports whether another message is this one, or this one with more typed after it.
func (u Unsent) isStartOf(other Unsent) bool {
	sameFiles := slices.EqualFunc(u.Attachments, other.Attachments, func(a, b Attachment) bool { return a.ID == b.ID })
	return sameFiles && u.AsideMode == other.AsideMode && strings.HasPrefix(other.Text, u.Text)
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

// DestructiveCommands are the commands that clear or summarise the conversation.
var DestructiveCommands = []string{"clear", "reset", "new", "compact", "compress"}

// destructiveCommand matches one of them with words after it.
var destructiveCommand = regexp.MustCompile(`(?i)^/(` + strings.Join(DestructiveCommands, "|") + `)[\s\pZ]+[^\s\pZ]`)

// Verbatim reports whether the message must reach the agent as text, even if it starts like a command.
func (q Queued) Verbatim() bool {
	if q.FromPeer {
		return true
	}
	return !q.AsCommand && destructiveCommand.MatchString(strings.TrimSpace(q.Text))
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
