// Package engine is the interface through which a session drives a coding agent. What is particular
// to one agent stays in that engine's package.
package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/asides-app/asides/backend/chat"
)

// Engine starts one provider's agent.
type Engine interface {
	// Start returns once the process can take a message. ctx bounds the start, not the process.
	// After an error no process is left, and the sink hears no Exited.
	Start(ctx context.Context, launch Launch, sink Sink) (Process, error)
	// Inspect lists what can be chosen, without calling a model or leaving a conversation behind.
	// The folder is a trusted one, or empty for none.
	Inspect(ctx context.Context, folder string) (chat.Catalog, error)
}

// Launch says which conversation a process carries on.
type Launch struct {
	// Folder is where the process works.
	Folder string
	// Project is the folder whose settings and hooks apply, if that is not Folder.
	Project string
	// ConversationID is empty for a new conversation.
	ConversationID string
	// ReportedUSD is the sum of the prices that the engine has given for the conversation so far.
	ReportedUSD float64
	Choices     chat.Choices
	Grants      chat.Grants
	// Branch carries on in a copy of the conversation, cut after the entry BranchAt if that is set.
	// Only engines that can fork are asked to.
	Branch   bool
	BranchAt string
	// BranchWith is added to the copy, without beginning a turn.
	BranchWith Input
}

// ErrConversationGone is the error of Start and Fork when the engine no longer has the conversation.
var ErrConversationGone = errors.New("no longer has this conversation")

// ConversationGone is ErrConversationGone with the agent's name ahead of it.
func ConversationGone(agent string) error { return fmt.Errorf("%s %w", agent, ErrConversationGone) }

// ErrNeedsRestart is Configure's error for a change that only a new process can make.
var ErrNeedsRestart = errors.New("the change needs a new process")

// ErrAnswered is Answer's error for a prompt that is no longer open.
var ErrAnswered = chat.Refuse("That request is no longer waiting for an answer.")

// Input is a message from the user.
type Input struct {
	// ID is a UUID. An engine that keeps entries by id gives the entry this one.
	ID    string
	Text  string
	Files []chat.File
	// Verbatim text is never run as a command.
	Verbatim bool
}

// Tokens is the message's size in standard tokens.
func (i Input) Tokens() int {
	tokens := chat.Tokens(i.Text)
	for _, file := range i.Files {
		tokens += file.Tokens
	}
	return tokens
}

// Process is a running agent. Its methods may be called from any goroutine, but only Send, Tell,
// Answer and Interrupt from within the sink: they queue their write and do not wait for the agent.
type Process interface {
	// Send begins a turn, which the sink sees end with one TurnEnded or with Exited.
	Send(Input) error
	// Tell adds text to the conversation, ahead of the next Send, without beginning a turn.
	Tell(text string) error
	// Answer settles a prompt.
	Answer(chat.Decision) error
	// Interrupt asks the turn to end. Open prompts are withdrawn.
	Interrupt() error
	// Configure applies new choices.
	Configure(ctx context.Context, choices chat.Choices) error
	// Close ends the process and returns after the sink has heard Exited. With sweep it also ends
	// whatever the agent has left running.
	Close(sweep bool)
}

// FileSuggester is an Engine that can complete the names of files.
type FileSuggester interface {
	// FindFiles starts a process that indexes a trusted folder, and calls no model.
	FindFiles(ctx context.Context, folder string) (FileFinder, error)
}

// FileFinder completes the names of one folder's files.
type FileFinder interface {
	Suggest(ctx context.Context, query string) ([]string, error)
	Close(sweep bool)
}
