package engine

import (
	"context"

	"github.com/asides-app/asides/backend/chat"
)

// Historian is an Engine whose stored conversations can be read, and carried on by other programs.
// It writes to a transcript only to say where the conversation resumes.
type Historian interface {
	// Conversations lists those that have a message, the newest first.
	Conversations(ctx context.Context) ([]chat.Conversation, error)
	// Conversation describes one of them.
	Conversation(id string) (chat.Conversation, error)
	// Transcript is the file that holds a conversation, or empty if there is none.
	Transcript(folder, conversationID string) string
	// ReadNew hands over, as rows, the part of a transcript that a session lacks.
	ReadNew(ctx context.Context, reading Reading) (ReadResult, error)
	// Holds reports whether a conversation's transcript has an entry.
	Holds(folder, conversationID, entryID string) bool
	// Rejected looks for a file at the end of a transcript that made the model's service refuse the
	// conversation. It returns nil if there is none.
	Rejected(ctx context.Context, path string) (*Rejection, error)
	// ResumeCommand is the command line that carries a conversation on in a terminal.
	ResumeCommand(conversationID string) string
	// ResumeAt says where a conversation carries on.
	ResumeAt(path string, point ResumePoint) error
	// KeepResumePoint runs exit, which ends one of our processes, and sees that the conversation
	// then resumes where it did before. A process that a terminal has overtaken would move that back.
	KeepResumePoint(folder, conversationID string, exit func()) error
	// OpenElsewhere reports whether a process that is not ours has a conversation open.
	OpenElsewhere(conversationID string) bool
}

// TurnSource says whether a session has a turn, and where it came from.
type TurnSource int

// A RanHere turn ran in Asides, so its rows have ids that the transcript does not know. A Copied
// one was read before, and may have grown since.
const (
	Missing TurnSource = iota
	RanHere
	Copied
)

// Reading says which transcript to read, and what the session already has of it.
type Reading struct {
	Path, Folder string
	// Seen is the Size of the last reading, and Tip the session's.
	Seen int64
	Tip  string
	// SourceOf looks up a turn by the id of its first entry. It is nil for a session that has nothing yet.
	SourceOf func(entryID string) (TurnSource, error)
	// Row takes the rows in order. A row and its files have the same ids at every reading, and the
	// row that begins a turn has its entry's.
	Row func(row chat.Message, files []chat.File) error
	// Progress hears what part of the work is done, from 0 to 1.
	Progress func(part float64)
}

// ReadResult is how a conversation stands at the end of its transcript.
type ReadResult struct {
	Size int64
	// ResumeAt is set if our own process has made the conversation resume somewhere other than
	// where a terminal left it.
	ResumeAt *ResumePoint
	// Rewound holds the ids of the entries that begin the turns which a terminal has rewound.
	Rewound []string
	// Moved means that the conversation is not where the session left it. If not, the rest is unset.
	Moved bool
	// Missed holds the rows of turns that crossed with another program's, and so are not in the
	// conversation as it now stands.
	Missed        []chat.Message
	Tip           string
	UpdatedAt     int64
	WorkingFolder string
	// Context has a Setup.Tools only if a fork would be offered the tools that the last request was.
	Context chat.Context
}

// ResumePoint is the entry after which a conversation carries on.
type ResumePoint struct {
	// EntryID is empty for the conversation's start.
	EntryID string
	// Rewind leaves out what follows the entry. Without it, whatever a terminal is still adding there counts.
	Rewind bool
}

// Rejection is the end of a conversation, from a file that the model's service refuses.
type Rejection struct {
	// Tip is the newest message ahead of it, and ResumeAt the entry after which to carry on. Both may be empty.
	Tip, ResumeAt string
	// MessageIDs are those of the user's messages in it.
	MessageIDs []string
	// ByTool means that a tool call read the file. Otherwise it came with a message.
	ByTool bool
}
