package history

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// maxEntryBytes is the longest transcript line that is read. It is also the most that one request can carry.
const maxEntryBytes = 32 << 20

// entry is one line of a transcript, by field. A line can be megabytes long, so it is scanned only once.
type entry map[string]gjson.Result

// entryOf returns nil for a line that is damaged or not yet written to its end.
func entryOf(line []byte, cut bool) entry {
	if cut || line[0] != '{' || !gjson.ValidBytes(line) {
		return nil
	}
	return gjson.ParseBytes(line).Map()
}

func (e entry) is(kind string) bool { return e["type"].Str == kind }

func (e entry) at() time.Time {
	at, _ := time.Parse(time.RFC3339, e["timestamp"].Str) // The zero time stands for none.
	return at
}

// millis is 0 for an entry with no time.
func (e entry) millis() int64 { return max(0, e.at().UnixMilli()) }

func (e entry) content() gjson.Result { return e["message"].Get("content") }

func (e entry) isBoundary() bool { return e.is("system") && e["subtype"].Str == "compact_boundary" }

// isResponse tells what a model wrote from what the CLI wrote in its name.
func (e entry) isResponse() bool {
	return e.is("assistant") && e["message"].Get("model").Str != "<synthetic>"
}

func (e entry) isToolResult() bool { return e["message"].Get("content.0.type").Str == "tool_result" }

// isLocalCommand reports whether the user ran a slash command or a shell line.
func (e entry) isLocalCommand() bool {
	return wire.HasAnyPrefix(wire.OutputOf(e.content()), "<command-", "<bash-input>")
}
