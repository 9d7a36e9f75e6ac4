package engine

import (
	"context"

	"github.com/asides-app/asides/backend/chat"
)

// Historian is an Engine whose stored conversations can be read, and carried on by other programs.
// None of its methods writes anything.
type Historian interface {
	// Conversations lists those that have a message, the newest first.
	Conversations(ctx context.Context) ([]chat.Conversation, error)
	// Conversation describes one of them.
	Conversation(id string) (chat.Conversation, error)
	// Transcript is the file that holds a conversation, or empty if there is none.
	Transcript(folder, conversationID string) string
	// Recount hands over, as rows, the part of a transcript that a session lacks.
	Recount(ctx context.Context, reading Reading) (Recounted, error)
	// OpenElsewhere reports whether a process that is not ours has a conversation open.
	OpenElsewhere(conversationID string) bool
}

// Holding says whether a session has a turn, and how it came by it.
type Holding int

// A Witnessed turn ran in Asides, so its rows have ids that the transcript does not know. A Copied
// one was recounted before, and may have grown since.
const (
	Lacking Holding = iota
	Witnessed
	Copied
)

// Reading says which transcript to recount, and what the session already has of it.
type Reading struct {
	Path, Folder string
	// Seen is the Size of the last reading, and Tip the session's.
	Seen int64
	Tip  string
	// Holds looks up a turn by the id of its first entry. It is nil for a session that has nothing yet.
	Holds func(entryID string) (Holding, error)
	// Row takes the rows in order. A row and its files have the same ids at every reading, and the
	// row that begins a turn has its entry's.
	Row func(row chat.Message, files []chat.File) error
	// Progress hears what part of the work is done, from 0 to 1.
	Progress func(part float64)
}

// Recounted is how a conversation stands at the end of its transcript.
type Recounted struct {
	Size int64
	// Moved means that the conversation is not where the session left it. If not, only Size is set.
	Moved     bool
	Tip       string
	UpdatedAt int64
	// Context has a Setup.Tools only if a fork would be offered the tools that the last request was.
	Context chat.Context
}
