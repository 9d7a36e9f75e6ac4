package chat

// EventName says what an event is about. The page's list of names is generated from EventNames.
type EventName string

// The events that a page can get.
const (
	OutputEvent  EventName = "session:output"
	RemovedEvent EventName = "session:aside-removed"
	SessionEvent EventName = "session:changed"
	DeletedEvent EventName = "session:deleted"
	QueueEvent   EventName = "session:queue"
	// DraftEvent gives the revision that a session's draft has reached.
	DraftEvent EventName = "session:draft"
	// AsideEndedEvent goes only to the page that asked. It has a Failure if there is no answer.
	AsideEndedEvent EventName = "session:aside-ended"
	// ReloadEvent says that a session's rows changed in bulk, so the page reads them again.
	ReloadEvent   EventName = "session:reload"
	SettingsEvent EventName = "settings:changed"
	// ProblemEvent reports trouble that no call is waiting to hear of. With no Problem, it says that the trouble has passed.
	ProblemEvent EventName = "app:problem"
	// ProgressEvent says how far an import has come.
	ProgressEvent EventName = "import:progress"
	// OpenEvent asks the page to show a session.
	OpenEvent EventName = "app:open"
	// BehindEvent tells a page that it was too slow and has missed events, so it must load afresh.
	BehindEvent EventName = "app:behind"
	// CommandEvent carries a choice from the window's own menus.
	CommandEvent EventName = "app:command"
)

// EventNames lists every event.
var EventNames = []EventName{
	OutputEvent, RemovedEvent, SessionEvent, DeletedEvent, QueueEvent, DraftEvent, AsideEndedEvent, ReloadEvent,
	SettingsEvent, ProblemEvent, ProgressEvent, OpenEvent, BehindEvent, CommandEvent,
}

// Event is one change. Events can overtake each other on the way, so Number says which is newer.
type Event struct {
	Name EventName `json:"name"`
	// Epoch names one run of the app. Numbers from different runs can't be compared.
	Epoch            string       `json:"epoch"`
	Number           int64        `json:"number"`
	SessionID        string       `json:"sessionId"`
	SidechainGroupID *string      `json:"sidechainGroupId"`
	Message          *Message     `json:"message,omitempty"`
	Session          *Session     `json:"session,omitempty"`
	Queue            []Queued     `json:"queue,omitempty"`
	DraftRevision    int64        `json:"draftRevision,omitempty"`
	Settings         *Settings    `json:"settings,omitempty"`
	Progress         *Progress    `json:"progress,omitempty"`
	Problem          string       `json:"problem,omitempty"`
	Failure          *ErrorReport `json:"failure,omitempty"`
}

// ErrorReport is an error as a page gets it.
type ErrorReport struct {
	// Code is UNPROCESSABLE for a refusal, which is shown as written, and INTERNAL for a fault.
	Code string `json:"code"`
	Refusal
}

// ReportError describes an error for a page. It returns nil for nil.
func ReportError(err error) *ErrorReport {
	if err == nil {
		return nil
	}
	if refusal := AsRefusal(err); refusal != nil {
		return &ErrorReport{Code: "UNPROCESSABLE", Refusal: *refusal}
	}
	return &ErrorReport{Code: "INTERNAL", Refusal: Refusal{Message: err.Error()}}
}

// Alert is news that deserves a desktop notification if the user is looking elsewhere.
type Alert struct {
	SessionID string
	Title     string
	Body      string
}
