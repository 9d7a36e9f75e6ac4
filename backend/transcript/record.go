package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

const (
	// SeedRows is how many of the newest rows are worth reading for a Seed.
	SeedRows = 4000
	// seedBytes is about 100,000 tokens, which fits every model's window.
	seedBytes = 400 << 10
	// seedToolBytes is how much of a tool's output is kept.
	seedToolBytes = 1000
)

// Seed writes a main thread for a new conversation that takes the place of its own. It is empty if there is nothing to tell.
func Seed(rows []chat.Message) string {
	record := recordOf(rows)
	if record == "" {
		return ""
	}
	return "This conversation carries on an earlier one, whose record follows. Take it as what has already been said and done.\n\n" +
		"<earlier-conversation>\n" + record + "\n</earlier-conversation>"
}

// Missed writes turns that a session shows and its conversation lacks.
func Missed(rows []chat.Message) string {
	return "This conversation was carried on in two places at once, so you have no memory of the part that follows. " +
		"Take it as said and done.\n\n<missed-conversation>\n" + recordOf(rows) + "\n</missed-conversation>"
}

// recordOf writes the newest rows that fit for a model to read. It leaves out asides itself, although
// the store's query already has: either filter alone keeps them from the main thread.
func recordOf(rows []chat.Message) string {
	var entries []string
	size := 0
	for _, row := range slices.Backward(rows) {
		if row.SidechainGroupID != "" || row.ParentID != "" {
			continue
		}
		if row.Kind == chat.Cleared {
			break
		}
		entry := entryOf(row)
		size += len(entry)
		if size > seedBytes {
			entries = append(entries, "[Earlier messages are left out.]")
			break
		}
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	slices.Reverse(entries)
	return strings.Join(entries, "\n\n")
}

func entryOf(row chat.Message) string {
	text := chat.Clip(row.Text, seedBytes/4)
	switch {
	case row.Tool != nil:
		outcome := cmp.Or(row.Tool.DenialReason, row.Tool.Output)
		return "Tool call (" + string(row.State) + "): " + row.Tool.Name + " " + row.Tool.Subject + "\n" + chat.Clip(outcome, seedToolBytes)
	case row.Kind != chat.Text, row.State == chat.Undelivered:
		return ""
	case row.Role == chat.Operator:
		return "User: " + text + chat.Mention(row.Attachments)
	}
	return "Assistant: " + text
}
