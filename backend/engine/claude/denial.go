package claude

import (
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// What Asides tells the model of a denial. The user's reason follows.
const (
	deniedCall     = "The user denied this."
	deniedPlan     = "The user wants to keep planning."
	deniedQuestion = "The user dismissed the question."
)

// unsuccessful reads the error that a transcript has for a call's result. The CLI gives one also
// for a call that the user denied or stopped.
func unsuccessful(output string) (state chat.State, reason string) {
	for _, ours := range []string{deniedCall, deniedPlan, deniedQuestion} {
		if reason, ok := strings.CutPrefix(output, ours); ok {
			return chat.Denied, strings.TrimSpace(reason)
		}
	}
	switch {
	case hasAnyPrefix(output, "[Request interrupted", "[Tool call skipped", "The user doesn't want to take this action right now"):
		return chat.Stopped, ""
	case hasAnyPrefix(output, "The agent proposed a plan that was rejected by the user"):
		return chat.Denied, ""
	case !hasAnyPrefix(output, "The user doesn't want to proceed with this tool use", "Permission for this tool use was denied. The tool use was rejected"):
		return chat.Failed, ""
	}
	wording, reason, _ := strings.Cut(output, "he user said:\n")
	if strings.Contains(wording, "this call was stopped while running") {
		return chat.Stopped, ""
	}
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
	return chat.Denied, strings.TrimSpace(reason)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
