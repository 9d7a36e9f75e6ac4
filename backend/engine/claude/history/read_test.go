package history

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
)

// line writes an entry. The scenarios in tests/ have the real CLI's; these are the shapes that only
// a person at its keyboard, or an older version, produces.
func line(id, parent, rest string) string {
	return fmt.Sprintf(`{"parentUuid":%q,%s,"uuid":%q}`+"\n", parent, rest, id)
}

func userSays(id, parent, text string) string {
	return line(id, parent, fmt.Sprintf(`"type":"user","message":{"content":%q}`, text))
}

func modelSays(id, parent, text string) string {
	return line(id, parent, fmt.Sprintf(`"type":"assistant","message":{"id":%q,"content":[{"type":"text","text":%q}],"usage":{"input_tokens":9}}`, id, text))
}

var opening = userSays("1", "", "hi") + modelSays("2", "1", "hello")

var transcripts = map[string]struct{ rest, want string }{
	"a shell command": {
		userSays("3", "2", "<bash-input>ls</bash-input>") + userSays("4", "3", "<bash-stdout>a <b>c</b> d</bash-stdout><bash-stderr></bash-stderr>"),
		"operator:! ls|system:done",
	},
	"a command with arguments": {
		userSays("3", "2", "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the <b>tag</b> fix</command-args>"),
		"operator:/review the <b>tag</b> fix",
	},
	"a message typed during a turn": {
		line("3", "2", `"type":"attachment","attachment":{"type":"queued_command","prompt":"also this","origin":{"kind":"human"}}`),
		"operator:also this",
	},
	"a background job's end": {
		userSays("3", "2", "<task-notification>\n<task-id>a</task-id>\n<summary>Agent finished</summary>\n</task-notification>"),
		"system:Agent finished",
	},
	"an editor's context": {
		line("3", "2", `"type":"user","message":{"content":[{"type":"text","text":"<ide_opened_file>a</ide_opened_file>"},{"type":"text","text":"why"}]}`),
		"operator:why",
	},
	"an interruption": {userSays("3", "2", "[Request interrupted by user]"), "system:You stopped this turn."},
	"a rewind with nothing after it": {
		userSays("3", "2", "regretted") + `{"type":"last-prompt","leafUuid":"2","explicit":true,"rewound":true}`, "",
	},
	"a subagent in the same file": {line("3", "", `"isSidechain":true,"type":"user","message":{"content":"subtask"}`), ""},
	"progress on an old entry":    {userSays("3", "2", "more") + line("4", "1", `"type":"progress"`), "operator:more"},
	"parents in a circle":         {userSays("3", "4", "egg") + modelSays("4", "3", "hen"), "operator:egg|agent:hen"},
	"a call with no result": {
		line("3", "2", `"type":"assistant","message":{"id":"3","content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}`),
		"agent:stopped",
	},
}

func readAll(t *testing.T, transcript []byte, reading engine.Reading) (rows []chat.Message, result engine.ReadResult) {
	reading.Progress = func(float64) {}
	reading.Row = func(row chat.Message, _ []chat.File) error { rows = append(rows, row); return nil }
	result, err := transcriptsOn(child.NewHost(nil)).readNew(t.Context(), io.NewSectionReader(bytes.NewReader(transcript), 0, int64(len(transcript))), reading)
	if err != nil {
		t.Fatal(err)
	}
	return rows, result
}

func TestTranscriptIsToldAsTheUserSawIt(t *testing.T) {
	for name, transcript := range transcripts {
		rows, _ := readAll(t, []byte(opening+transcript.rest), engine.Reading{})
		var got []string
		for _, row := range rows[2:] {
			if row.Tool != nil {
				row.Text = string(row.State)
			}
			got = append(got, string(row.Role)+":"+row.Text)
		}
		if strings.Join(got, "|") != transcript.want {
			t.Errorf("%s is told as %q, want %q", name, got, transcript.want)
		}
	}
}

// Whatever a file holds, and wherever an earlier reading ended, the rows are finished ones and the
// estimate has no negative part.
func FuzzTranscript(f *testing.F) {
	for _, transcript := range transcripts {
		f.Add([]byte(opening+transcript.rest), uint16(len(opening)))
	}
	f.Add([]byte(opening+line("3", "", `"type":"system","subtype":"compact_boundary","logicalParentUuid":"2","compactMetadata":{"postTokens":5}`)+
		line("4", "3", `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"x"}]}`)), uint16(7))
	f.Fuzz(func(t *testing.T, transcript []byte, cut uint16) {
		before, first := readAll(t, transcript[:min(int(cut), len(transcript))], engine.Reading{})
		after, second := readAll(t, transcript, engine.Reading{Seen: first.Size, Tip: first.Tip, SourceOf: func(id string) (engine.TurnSource, error) {
			if slices.ContainsFunc(before, func(row chat.Message) bool { return row.ID == id }) {
				return engine.Copied, nil
			}
			return engine.Missing, nil
		}})
		for _, row := range slices.Concat(before, after) {
			if row.ID == "" || row.State == chat.Running || (row.Kind == chat.ToolCall) != (row.Tool != nil) {
				t.Errorf("a row is %+v", row)
			}
		}
		if c := second.Context; second.Size != int64(len(transcript)) || c.Sent < 0 || c.Fresh < 0 || c.Base < 0 {
			t.Errorf("the result is %+v", second)
		}
	})
}

func transcriptsOn(host *child.Host) *Transcripts {
	return &Transcripts{Host: host, Tools: func(string, int64) string { return "" }, MemoryFolder: func(string) string { return "" }}
}
