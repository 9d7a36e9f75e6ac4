package imports

import (
	"regexp"
	"runtime"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// ResumeCommand is what carries a session on in a terminal.
func (im *Importer) ResumeCommand(sessionID string) (string, error) {
	session, err := im.Feed.Session(sessionID)
	shared := provider.SharedWithTerminal()
	switch {
	case err != nil:
		return "", err
	case session.Provider != shared.ID:
		return "", chat.Refuse("Only %s sessions can be resumed in a terminal.", shared.Name)
	case uuid.Validate(session.ConversationID) != nil:
		return "", chat.Refuse("There is no conversation to resume yet. Send a message first.")
	}
	_, historian, err := im.openHistory()
	if err != nil {
		return "", err
	}
	if historian.Transcript(session.Project, session.ConversationID) == "" {
		return "", chat.Refuse("%s no longer has this conversation. Send a message here to start it again from its history.", shared.Name)
	}
	return resumeCommand(runtime.GOOS, session.Project, historian.ResumeCommand(session.ConversationID)), nil
}

// PowerShell ends a string at a typographic quote too.
var powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)

// A backslash is put outside the quotes, since fish reads it as an escape within them.
var posixQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)

func resumeCommand(system, folder, resume string) string {
	if system == "windows" {
		return "Set-Location -LiteralPath '" + powerShellQuote.ReplaceAllString(folder, "$0$0") + "'; if ($?) { " + resume + " }"
	}
	return "cd '" + posixQuotes.Replace(folder) + "' && " + resume
}
