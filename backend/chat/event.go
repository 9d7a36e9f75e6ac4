package chat

// The names under which events reach the window.
const (
	OutputEvent  = "session:output"
	RemovedEvent = "session:aside-removed"
	SessionEvent = "session:changed"
	DeletedEvent = "session:deleted"
	QueueEvent   = "session:queue"
	// ReloadEvent says that rows changed in bulk, so the window reads them again.
	ReloadEvent   = "session:reload"
	SettingsEvent = "settings:changed"
	// ProblemEvent reports trouble that no call is waiting to hear of. With no Problem, it says that the trouble has passed.
	ProblemEvent = "app:problem"
	// ProgressEvent says how far an import has come.
	ProgressEvent = "import:progress"
	// OpenEvent asks the window to show a session.
	OpenEvent = "app:open"
)

// Event is one change. Events can overtake each other on the way, so Number says which is newer.
type Event struct {
	Number           int64     `json:"number"`
	SessionID        string    `json:"sessionId"`
	SidechainGroupID *string   `json:"sidechainGroupId"`
	Message          *Message  `json:"message,omitempty"`
	Session          *Session  `json:"session,omitempty"`
	Queue            []Queued  `json:"queue,omitempty"`
	Settings         *Settings `json:"settings,omitempty"`
	Progress         *Progress `json:"progress,omitempty"`
	Problem          string    `json:"problem,omitempty"`
}

// Alert is news that deserves a desktop notification if the user is looking elsewhere.
type Alert struct {
	SessionID string
	Title     string
	Body      string
}
