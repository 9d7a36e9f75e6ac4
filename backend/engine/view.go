package engine

import "github.com/asides-app/asides/backend/chat"

// View is a fork's private copy of its session's folders. Where the system can't make one, it covers nothing.
type View interface {
	// Problem says why the working folder is not covered, and is empty if it is.
	Problem() string
	// Covers reports whether what the fork writes to an absolute path stays private.
	Covers(path string) bool
	// Begin comes just before the question. It brings the view up to date and lays the changes of earlier
	// asides over it, oldest first. It reports which of those still fitted the files.
	Begin(earlier [][]chat.FileChange) (laid []bool, err error)
	// Changes is what the fork has changed since Begin. The first call fixes the result, and may come after Close.
	Changes() chat.ChangeSet
}

// One of these follows a fork's note. They are about as long as each other, so an estimate can count either.
const (
	SealedNote   = "\nYou work in a private copy of the project, so you may try things. The user gets your edits as a diff. ps lists only your own processes."
	UnsealedNote = "\nYou share the project's real files with the main conversation, so the user is asked before any call that may write."
)

// Sealer is a Forker whose forks have a View.
type Sealer interface {
	// SealProblem is the Problem that a fork's View would have. It starts no fork.
	SealProblem(launch Launch) string
}

// SealedFork is the Fork of a Sealer.
type SealedFork interface {
	View() View
}
