package wire

import (
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// What Asides tells the model of a denial. The user's reason follows.
const (
	DeniedCall     = "The user denied this."
	DeniedPlan     = "The user wants to keep planning."
	DeniedQuestion = "The user dismissed the question."
)

// Unsuccessful reads the error that a transcript has for a call's result. The CLI gives one also
// for a call that the user denied or stopped.
func Unsuccessful(output string) (state chat.State, reason string) {
	for _, ours := range []string{DeniedCall, DeniedPlan, DeniedQuestion} {
		if reason, ok := strings.CutPrefix(output, ours); ok {
			return chat.Denied, strings.TrimSpace(reason)
		}
	}
	switch {
	case HasAnyPrefix(output, "[Request interrupted", "[Tool call skipped", "The user doesn't want to take this action right now"):
		return chat.Stopped, ""
	case HasAnyPrefix(output, "The agent proposed a plan that was rejected by the user"):
		return chat.Denied, ""
	case !HasAnyPrefix(output, "The user doesn't want to proceed with this tool use", "Permission for this tool use was denied. The tool use was rejected"):
		return chat.Failed, ""
	}
	wording, reason, _ := strings.Cut(output, "he user said:\n")
	if strings.Contains(wording, "this call was stopped while running") {
		return chat.Stopped, ""
	}
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
	return chat.Denied, strings.TrimSpace(reason)
}

// HasAnyPrefix reports whether a text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
