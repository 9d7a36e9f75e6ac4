package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"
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

// voice is who speaks in an entry of the user's role. Most are not the user's own.
type voice int

const (
	// unseen entries are for the model alone.
	unseen voice = iota
	typed
	// told entries are those of Process.Tell.
	told
	toolResult
	remark
	interruption
)

// tagged reads the CLI's markup, such as <command-name>/clear</command-name>, and joins the parts named.
func tagged(text, separator string, names ...string) string {
	var parts []string
	for _, name := range names {
		_, rest, _ := strings.Cut(text, "<"+name+">")
		if part, _, _ := strings.Cut(rest, "</"+name+">"); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.TrimSpace(ansi.Strip(strings.Join(parts, separator)))
}

// said is the voice of a user's entry, and its text as the user saw it.
func (e entry) said() (voice, string) {
	switch {
	case e["message"].Get("content.0.type").Str == "tool_result":
		return toolResult, ""
	case e["isMeta"].Bool() || e["isCompactSummary"].Bool():
		return unseen, ""
	case e["queueTranscriptOnly"].Bool():
		return told, ""
	}
	return wording(e.content(), e["origin"].Get("kind").Str)
}

func wording(content gjson.Result, origin string) (voice, string) {
	var parts []string
	for _, block := range content.Array() {
		// An editor puts the open file and the selection in blocks of their own.
		if text := cmp.Or(block.Str, block.Get("text").Str); text != "" &&
			(content.Type == gjson.String || !strings.HasPrefix(text, "<ide_") && !strings.HasPrefix(text, "<system-reminder>")) {
			parts = append(parts, text)
		}
	}
	text := strings.Join(parts, "\n\n")
	switch starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }; {
	case starts("[Request interrupted by user"):
		return interruption, "You stopped this turn."
	case starts("<command-name>"), starts("<command-message>"):
		return typed, tagged(text, " ", "command-name", "command-args")
	case starts("<bash-input>"):
		return typed, "! " + tagged(text, "", "bash-input")
	case starts("<local-command-std"), starts("<bash-std"):
		return remark, tagged(text, "\n", "local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr")
	case starts("<task-notification>"):
		return remark, tagged(text, "", "summary")
	case origin != "" && origin != "human":
		return remark, text
	}
	return typed, text
}
