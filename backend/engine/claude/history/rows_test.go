package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// with adds fields to each line.
func with(fields, lines string) string {
	return strings.ReplaceAll(lines, `{"parentUuid"`, `{`+fields+`,"parentUuid"`)
}

func modelCalls(id, parent, tool, input string) string {
	return line(id, parent, fmt.Sprintf(`"type":"assistant","message":{"id":%q,"content":[{"type":"tool_use","id":%[1]q,"name":%q,"input":%s}]}`, id, tool, input))
}

func callReturns(id, call, output string, failed bool) string {
	return line(id, call, fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]}`, call, output, failed))
}

func queueOperation(operation, fields string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q%s}`+"\n", operation, fields)
}

// story writes rows one to a part, with a > before each that is nested.
func story(rows []chat.Message) string {
	var parts []string
	for _, row := range rows {
		part := string(row.Role) + ":" + row.Text
		if row.Tool != nil {
			part = fmt.Sprintf("[%s %s %s%s]", row.Tool.Name, row.State, row.Tool.Output, row.Tool.DenialReason)
		} else if row.Kind == chat.Cleared {
			part = "cleared"
		}
		if row.ParentID != "" {
			part = ">" + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

func wantStories(t *testing.T, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		rows, _ := readAll(t, []byte(opening+c[0]), engine.Reading{})
		if got := strings.TrimPrefix(story(rows), "operator:hi|agent:hello|"); got != c[1] {
			t.Errorf("%s is told as\n%s, want\n%s", name, got, c[1])
		}
	}
}

func TestMessageTypedMidTurnIsToldOnce(t *testing.T) {
	during := func(records string) string {
		return modelCalls("3", "2", "Bash", `{}`) + queueOperation("enqueue", `,"content":"and lint"`) + callReturns("4", "3", "ok", false) + records
	}
	answer := modelSays("6", "4", "sure")
	attachment := line("5", "4", `"type":"attachment","attachment":{"type":"queued_command","prompt":"and lint"}`)
	const delivered, withheld = "[Bash done ok]|operator:and lint|agent:sure", "[Bash done ok]|agent:sure"
	wantStories(t, map[string][2]string{
		"only in the queue":   {during(queueOperation("remove", "") + answer), delivered},
		"with an attachment":  {during(queueOperation("remove", "") + attachment + modelSays("6", "5", "sure")), delivered},
		"as the next turn":    {during(queueOperation("dequeue", "") + userSays("5", "4", "and lint") + modelSays("6", "5", "sure")), delivered},
		"taken back to edit":  {during(queueOperation("popAll", "") + answer), withheld},
		"cancelled":           {during(queueOperation("remove", `,"reason":"pulled_back"`) + answer), withheld},
		"never sent":          {during(answer), withheld},
		"behind a job's news": {during(queueOperation("enqueue", `,"content":"<task-notification><summary>Built</summary></task-notification>"`) + queueOperation("remove", "") + queueOperation("remove", "") + answer), "[Bash done ok]|operator:and lint|system:Built|agent:sure"},
	})
}

func TestConversationBeforeARestartIsKept(t *testing.T) {
	caveat := with(`"isMeta":true`, userSays("3", "2", "Caveat"))
	shell := func(id string) string {
		return with(`"version":"1.0.40"`, userSays(id, "3", "<bash-input>pwd</bash-input>"))
	}
	wantStories(t, map[string][2]string{
		"two fresh starts": {
			userSays("3", "", "plan A") + modelSays("4", "3", "A") + line("5", "", `"type":"progress"`) + userSays("6", "5", "plan B") + modelSays("7", "6", "B"),
			"cleared|operator:plan A|agent:A|cleared|operator:plan B|agent:B",
		},
		"shell lines that hang from one caveat": {
			caveat + shell("4") + userSays("5", "4", "one") + shell("6") + userSays("7", "6", "two") + shell("8"),
			"operator:! pwd|operator:one|operator:! pwd|operator:two|system:An old version of Claude Code stored the next command out of order, " +
				"so the agent no longer remembers some of the messages above.|operator:! pwd",
		},
		"a rewind to the start": {`{"type":"last-prompt","explicit":true,"rewound":true}` + "\n" + userSays("3", "", "anew"), "operator:anew"},
		"a rewind to a caveat":  {caveat + userSays("4", "3", "regretted") + userSays("5", "3", "kept"), "operator:kept"},
	})
}

func TestWhatWasNotTypedIsNotToldAsTyped(t *testing.T) {
	says := func(text string) string { return userSays("3", "2", text) + modelSays("4", "3", "ok") }
	long := strings.Repeat("a line\n", 20) + "end"
	wantStories(t, map[string][2]string{
		"a hook's record":      {says("<session-start-hook>branch: main</session-start-hook>"), "agent:ok"},
		"both ends":            {says("<ide_selection>x</ide_selection>\n<system-reminder>y</system-reminder> why?\n\n<user-prompt-submit-hook>z</user-prompt-submit-hook>"), "operator:why?|agent:ok"},
		"a stop hook":          {says("Stop hook feedback:\nrun the tests"), "system:Stop hook feedback:\nrun the tests|agent:ok"},
		"a tag that was typed": {says("what is <system-reminder>a</system-reminder>"), "operator:what is <system-reminder>a</system-reminder>|agent:ok"},
		"the user's own HTML":  {says("<my-list>a</my-list> is empty"), "operator:<my-list>a</my-list> is empty|agent:ok"},
		"a shell's output":     {says("<bash-stdout>a <b>c</b></bash-stdout><bash-stderr>oops</bash-stderr>"), "[Shell done a <b>c</b>\noops]|agent:ok"},
		"a command's output":   {says("<local-command-stdout>" + long + "</local-command-stdout>"), "[Output done " + long + "]|agent:ok"},
	})
}

func TestDeniedStoppedAndFailedCallsAreToldApart(t *testing.T) {
	ends := func(output string) string {
		return modelCalls("3", "2", "Bash", `{}`) + callReturns("4", "3", output, true)
	}
	const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
	wantStories(t, map[string][2]string{
		"in a terminal": {ends(rejected + "To tell you how to proceed, the user said:\nuse make\ninstead"), "[Bash denied use make\ninstead]"},
		"with no word":  {ends(rejected + "STOP what you are doing."), "[Bash denied ]"},
		"in Asides":     {ends(wire.DeniedPlan + " Too long"), "[Bash denied Too long]"},
		"stopped":       {ends("[Request interrupted by user for tool use]"), "[Bash stopped [Request interrupted by user for tool use]]"},
		"failed":        {ends("Exit code 1"), "[Bash failed Exit code 1]"},
	})
}

func TestSubagentsOfOlderVersionsAreNested(t *testing.T) {
	sidechain := func(lines string) string { return with(`"isSidechain":true`, lines) }
	wantStories(t, map[string][2]string{"two at once, in the main transcript": {
		modelCalls("3", "2", "Task", `{"prompt":"north"}`) + strings.Replace(modelCalls("4", "3", "Task", `{"prompt":"south"}`), `"message":{"id":"4"`, `"message":{"id":"3"`, 1) +
			sidechain(userSays("s1", "", "south")+userSays("n1", "", "north")+modelSays("n2", "n1", "cold")+modelSays("s2", "s1", "warm")) +
			callReturns("5", "3", "N", false) + callReturns("6", "4", "S", false),
		"[Task done N]|>agent:cold|[Task done S]|>agent:warm",
	}})

	project := t.TempDir()
	path := writeTranscript(t, project, opening+modelCalls("3", "2", "Task", `{}`)+with(`"toolUseResult":{"agentId":"a1"}`, callReturns("4", "3", "N", false)))
	if err := os.WriteFile(filepath.Join(project, "agent-a1.jsonl"), []byte(sidechain(userSays("n1", "", "north")+modelSays("n2", "n1", "cold"))), 0o600); err != nil {
		t.Fatal(err)
	}
	var rows []chat.Message
	_, err := transcriptsOn(child.NewHost(nil)).ReadNew(t.Context(), engine.Reading{
		Path: path, Progress: func(float64) {},
		Row: func(row chat.Message, _ []chat.File) error { rows = append(rows, row); return nil },
	})
	if got := story(rows); err != nil || got != "operator:hi|agent:hello|[Task done N]|>agent:cold" {
		t.Errorf("one in a file beside the transcript is told as %s, %v", got, err)
	}
}

func writeTranscript(t *testing.T, folder, lines string) string {
	t.Helper()
	path := filepath.Join(folder, "3c1f6a52-7d0e-4c55-9d53-3f1e0c7a9b21.jsonl")
	if err := os.WriteFile(path, []byte(with(fmt.Sprintf(`"cwd":%q`, folder), lines)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTitleIsTheSessionsOwnSummaryOrWhatWasTyped(t *testing.T) {
	summary := func(text, leaf string) string {
		return fmt.Sprintf(`{"type":"summary","summary":%q,"leafUuid":%q}`+"\n", text, leaf)
	}
	for _, c := range [][2]string{
		{summary("Greetings", "2") + summary("Another session", "9") + opening, "Greetings"},
		{opening + summary("Greetings", "2"), "Greetings"},
		{summary("Another session", "9") + opening, "hi"},
		{summary("Greetings", "2") + opening + `{"type":"custom-title","customTitle":"Named"}`, "Named"},
		{userSays("0", "", "<session-start-hook>x</session-start-hook>") + userSays("1", "0", "<ide_opened_file>a.go</ide_opened_file>Fix it"), "Fix it"},
	} {
		if got := describe(writeTranscript(t, t.TempDir(), c[0])).Title; got != c[1] {
			t.Errorf("the title is %q, want %q", got, c[1])
		}
	}
}
