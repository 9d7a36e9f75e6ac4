package chat

// Draft is what a session's composer holds.
type Draft struct {
	Unsent
	// Shelf keeps messages that came back unsent while the composer held newer text.
	Shelf []Unsent `json:"shelf"`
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
}
