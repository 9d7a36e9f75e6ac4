package session

import (
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

const (
	seedRows = 4000
	// seedBytes is about 100,000 tokens, which fits every model's window.
	seedBytes = 400 << 10
	// seedToolBytes is how much of a tool's output is kept.
	seedToolBytes = 1000
)

// seed writes the stored main thread for a new conversation, without the message with the given id.
func (t *thread) seed(except string) (string, error) {
	rows, err := t.Store.MainThread(t.id, seedRows)
	return seedOf(slices.DeleteFunc(rows, func(row chat.Message) bool { return row.ID == except })), err
}

// seedOf keeps the newest rows that fit. It leaves out asides itself, although the store's query
// already has: either filter alone keeps them from the main thread.
func seedOf(rows []chat.Message) string {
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
		if size += len(entry); size > seedBytes {
			entries = append(entries, "[Earlier messages are left out.]")
			break
		}
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return ""
	}
	slices.Reverse(entries)
	return "This conversation carries on an earlier one, whose record follows. Take it as what has already been said and done.\n\n" +
		"<earlier-conversation>\n" + strings.Join(entries, "\n\n") + "\n</earlier-conversation>"
}

func entryOf(row chat.Message) string {
	text := chat.Clip(row.Text, seedBytes/4)
	switch {
	case row.Tool != nil:
		return "Tool call (" + string(row.State) + "): " + row.Tool.Name + " " + row.Tool.Subject + "\n" + chat.Clip(row.Tool.Output, seedToolBytes)
	case row.Kind != chat.Text:
		return ""
	case row.Role == chat.Operator:
		return "User: " + text + chat.Mention(row.Attachments)
	}
	return "Assistant: " + text
}
