package tests

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func (r *rig) transcript() string {
	r.t.Helper()
	found, _ := filepath.Glob(filepath.Join(r.Home, ".claude/projects/*", r.session().ConversationID+".jsonl"))
	if len(found) != 1 {
		r.t.Fatalf("the transcripts are %q", found)
	}
	return found[0]
}

// expire removes the CLI's transcript, as the CLI does after 30 days.
func (r *rig) expire() { must(r.t, os.Remove(r.transcript())) }

func (r *rig) answer(verdict chat.Verdict) chat.Tool {
	r.t.Helper()
	tool := *r.prompt().Tool
	r.until("the session to need the user", func() bool { return r.session().Status == chat.NeedsYou })
	must(r.t, r.Sessions.Answer(r.id, chat.Decision{PromptID: tool.Prompt.ID, Verdict: verdict}))
	return tool
}

func (r *rig) call(name string) chat.Message {
	r.t.Helper()
	return r.row("a call of "+name, func(row chat.Message) bool { return row.Tool != nil && !row.IsStep() && row.Tool.Name == name })
}

func TestOneProcessServesASessionAndIsResumedAfterARestart(t *testing.T) {
	r := newRig(t)
	r.Model.On("Think", model.Reply{Thinking: "Hmm, let me see.", Text: "Here is **the** answer."})
	r.turn("Think about\nthe lexer")
	first := r.processes("")
	r.turn("Second")
	wantEqual(t, "the same single process", len(first) == 1 && maps.Equal(first, r.processes("")), true)
	wantEqual(t, "title", r.session().Title, "Think about the lexer")
	wantEqual(t, "thinking", r.rows()[1].Kind, chat.Thinking)
	wantEqual(t, "answer", r.rows()[2].Text, "Here is **the** answer.")
	wantEqual(t, "window", r.session().Context.Window, 1_000_000)

	conversation := r.session().ConversationID
	r.restart()
	r.turn("Third")
	wantIn(t, r.request("Third").Body, "the lexer", "Second")
	wantEqual(t, "conversation", r.session().ConversationID, conversation)
	wantEqual(t, "requests", len(r.Model.Requests()), 3)
}

func TestPermissionIsGivenOnceOrForTheSession(t *testing.T) {
	r := newRig(t)
	r.Model.On("run", model.Call("Bash", "command", "perl -e 'print(6*7)'"), model.Say("Over."))
	for _, verdict := range []chat.Verdict{chat.Deny, chat.AllowOnce, chat.AllowSession} {
		r.send("run")
		wantEqual(t, "the command shown", r.answer(verdict).Input, "perl -e 'print(6*7)'")
		r.idle()
		wantEqual(t, "whether it ran", r.call("Bash").Tool.Output == "42", verdict != chat.Deny)
	}
	r.turn("run unasked")
	r.restart()
	r.turn("run after a restart")
	wantEqual(t, "output", r.call("Bash").Tool.Output, "42")
	if written, _ := filepath.Glob(filepath.Join(r.Project, ".claude/settings*")); len(written) > 0 {
		t.Errorf("the grant was written to %q", written)
	}
	r.id = r.newSession("claude").ID
	r.send("run in another session")
	r.prompt()
}

func TestEditShowsItsDiff(t *testing.T) {
	r := newRig(t)
	path := r.write("project/a.txt", "one\ntwo\n")
	r.Model.On("edit", model.Call("Read", "file_path", path), model.Call("Write", "file_path", path, "content", "one\nthree\n"), model.Say("Done."))
	r.send("edit")
	wantEqual(t, "the edit in the prompt", r.answer(chat.AllowSession).Edits[0], chat.Edit{Path: "a.txt", Old: "one\ntwo\n", New: "one\nthree\n"})
	r.idle()
	wantEqual(t, "the edit made", r.call("Write").Tool.Edits[0].Patch, "@@ -1,2 +1,2 @@\n one\n-two\n+three\n")
	wantEqual(t, "mode", r.session().PermissionMode, "acceptEdits")
}

func TestPlanIsApprovedAndQuestionsAreAnsweredOrDismissed(t *testing.T) {
	r := newRig(t)
	r.configure(func(c *chat.Choices) { c.PermissionMode = "plan" })
	r.Model.On("plan", model.Call("Write", "file_path", model.PlanFile, "content", "# Two steps\n1. Read\n2. Write"),
		model.Call("ExitPlanMode"), model.Say("Going."))
	r.send("plan it")
	wantIn(t, r.answer(chat.AllowOnce).Input, "2. Write")
	r.idle()
	wantEqual(t, "mode", r.session().PermissionMode, "default")

	options := []map[string]string{{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cool"}}
	r.Model.On("choose", model.Call("AskUserQuestion", "questions",
		[]map[string]any{{"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": false}}), model.Say("Noted."))
	r.send("choose")
	tool := r.prompt().Tool
	wantEqual(t, "option", tool.Questions[0].Options[1].Label, "Blue")
	must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: tool.Prompt.ID, Verdict: chat.AllowOnce, Answers: map[string]string{"Which colour?": "Teal"}}))
	r.idle()
	wantIn(t, r.request("choose").Body, "Teal")
	r.send("choose again")
	r.answer(chat.Deny)
	r.idle()
	wantIn(t, r.request("choose again").Body, "dismissed")
}

func TestSubagentRowsNestUnderTheirCall(t *testing.T) {
	r := newRig(t)
	r.Model.On("delegate", model.Call("Agent", "description", "dig", "prompt", "dig deep", "subagent_type", "general-purpose"), model.Say("Sent."))
	r.Model.On("dig deep", model.Call("Bash", "command", "ls"), model.Say("Found gold."))
	r.send("delegate")
	wantEqual(t, "the text's parent", r.rowWith("Found gold.").ParentID, r.call("Agent").ID)
	wantEqual(t, "the call's parent", r.call("Bash").ParentID, r.call("Agent").ID)
}

func TestTaskCallsShowTheWholeList(t *testing.T) {
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "CLAUDE_CODE_ENABLE_TODO_TOOLS=1") })
	r.Model.On("list", model.Call("TaskCreate", "subject", "Read", "description", "d"), model.Call("TaskCreate", "subject", "Write", "description", "d"),
		model.Call("TaskUpdate", "taskId", "1", "status", "completed"), model.Say("Done."))
	r.turn("list")
	if got, want := r.call("TaskUpdate").Tool.Todos, []chat.Todo{{Text: "Read", Status: "completed"}, {Text: "Write", Status: "pending"}}; !slices.Equal(got, want) {
		t.Errorf("the list is %v; the rows are:\n%s", got, r.dump())
	}
}

func TestStopKeepsTheTextAndHoldsTheQueue(t *testing.T) {
	r := newRig(t)
	r.Model.On("long", model.Reply{Text: "Partly said", Gate: "never"})
	r.send("long")
	r.rowWith("Partly said")
	r.send("queued")
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	wantEqual(t, "the last row", r.last().Text, "You stopped this turn.")
	r.rowWith("Partly said")
	queue, err := r.Store.Queue(r.id)
	must(t, err)
	wantEqual(t, "held", queue[0].Held, true)
	r.changeQueued("queued", chat.QueueChange{Action: chat.SendNow})
	r.request("queued")
}

func TestStopWithdrawsAPrompt(t *testing.T) {
	r := newRig(t)
	r.Model.On("touch", model.Call("Bash", "command", "touch made"))
	r.send("touch")
	id := r.prompt().Tool.Prompt.ID
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	wantEqual(t, "the call", r.call("Bash").State, chat.Stopped)
	wantRefusal(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: id, Verdict: chat.AllowOnce}), "no longer waiting")
}

func TestQueuedMessagesGoInOrderAsEdited(t *testing.T) {
	r := newRig(t)
	r.Model.On("long", model.Reply{Text: "Wait", Gate: "long"})
	for _, text := range []string{"long", "one", "two", "three"} {
		r.send(text)
	}
	queue, err := r.Store.Queue(r.id)
	must(t, err)
	r.changeQueued("one", chat.QueueChange{Action: chat.SaveEdit, Text: "one, edited"})
	must(t, r.Sessions.CancelQueued(r.id, queue[1].ID))
	r.Model.Release("long")
	r.request("three")
	var prompts []string
	for _, request := range r.Model.Requests() {
		prompts = append(prompts, request.Prompt)
	}
	wantEqual(t, "prompts", strings.Join(prompts, "; "), "long; one, edited; three")
	wantRefusal(t, r.Sessions.ChangeQueued(r.id, chat.QueueChange{ID: queue[0].ID, Action: chat.BeginEdit}), "already been sent")
}

func TestSendLaterSurvivesARestartButAsksIfItFellDue(t *testing.T) {
	r := newRig(t)
	missed := r.id
	r.id = r.newSession("claude").ID
	due := chat.Now() + 4000
	must(t, r.Sessions.Send(r.id, "on time", nil, due))
	dueWhileClosed := time.Now().Add(time.Second)
	must(t, r.Sessions.Send(missed, "missed", nil, dueWhileClosed.UnixMilli()))
	r.Backend.Close()
	time.Sleep(time.Until(dueWhileClosed) + 10*time.Millisecond)
	r.open()
	if at := r.request("on time").At.UnixMilli(); at < due {
		t.Errorf("it went %d ms early", due-at)
	}
	r.idle()
	queue, err := r.Store.Queue(missed)
	must(t, err)
	if len(queue) != 1 || queue[0].Text != "missed" || !queue[0].Held {
		t.Errorf("the queue is %+v", queue)
	}
}

func TestExpiredTranscriptIsSeededFromTheMainThreadAlone(t *testing.T) {
	r := newRig(t)
	r.Model.On("PELICAN", model.Say("A WALRUS."))
	r.turn("Refactor the parser")
	r.ask("PELICAN?")
	old := r.session().ConversationID
	r.restart()
	r.expire()
	r.turn("Carry on")
	wantIn(t, r.request("Carry on").Body, "Refactor the parser", "Answer 1.")
	wantOut(t, r.request("Carry on").Body, "PELICAN", "WALRUS")
	wantEqual(t, "times that the new message is sent", strings.Count(r.request("Carry on").Body, "Carry on"), 1)
	r.rowWith("no longer had this conversation")
	wantEqual(t, "a new conversation", r.session().ConversationID != old, true)
	r.ask("Still there?")
	wantIn(t, r.request("Still there?").Body, "Refactor the parser")
}

func TestIdleProcessIsStoppedUnlessItHasBackgroundWork(t *testing.T) {
	r := newRig(t, func(r *rig) { r.options.IdleAfter = 100 * time.Millisecond })
	r.Model.On("serve", model.Call("Bash", "command", "sleep 602", "run_in_background", true), model.Say("Serving."))
	r.turn("serve")
	busy := r.id
	wantEqual(t, "background jobs", r.session().Background, 1)

	r.id = r.newSession("claude").ID
	r.turn("First")
	r.until("the idle process to end", func() bool { return len(r.processes(r.session().ConversationID)) == 0 })
	r.turn("Second")
	wantIn(t, r.request("Second").Body, "First")
	wantEqual(t, "rows", len(r.rows()), 4)

	r.id = busy
	wantEqual(t, "the busy process", len(r.processes(r.session().ConversationID)), 1)
	must(t, r.Sessions.Stop(r.id))
	r.until("the job to end", func() bool { return len(r.processes("sleep 602")) == 0 && r.session().Background == 0 })
}

func TestTurnThatTheAgentBeginsItselfIsShown(t *testing.T) {
	r := newRig(t)
	r.Model.On("", model.Say("The job has finished."))
	r.Model.On("start a job", model.Call("Bash", "command", "sleep 1", "run_in_background", true), model.Say("Started."), model.Say("The job has finished."))
	r.turn("start a job")
	r.until("a second turn", func() bool { return r.last().TurnID != r.rows()[0].TurnID && r.session().Status == chat.Idle })
	wantEqual(t, "its author", r.last().Role, chat.Agent)
}

func TestChoicesApplyToTheRunningProcess(t *testing.T) {
	r := newRig(t)
	r.turn("First")
	before := r.processes("")
	r.configure(func(c *chat.Choices) { c.Model, c.Effort = "sonnet", "high" })
	r.turn("Second")
	wantEqual(t, "model", r.request("Second").Model, "claude-sonnet-5-6")
	wantEqual(t, "effort", r.request("Second").Get("output_config.effort").Str, "high")
	wantEqual(t, "the same process", maps.Equal(before, r.processes("")), true)
	r.configure(func(c *chat.Choices) { c.Model, c.Effort = "", "" })
	r.turn("Third")
	wantEqual(t, "the default model", r.request("Third").Model, r.request("First").Model)
	wantEqual(t, "the default effort", r.request("Third").Get("output_config").Raw, r.request("First").Get("output_config").Raw)
}

func TestCatalogAndFileNamesComeFromTheCLI(t *testing.T) {
	r := newRig(t)
	r.write("project/.claude/commands/deploy.md", "Ship it")
	r.write("project/src/parser.go", "")
	catalog, err := r.Accounts.Catalog("claude", r.Project)
	must(t, err)
	wantEqual(t, "the default model", catalog.Resolve(""), "claude-opus-5-6")
	wantEqual(t, "sign-in", catalog.SignIn, "")
	wantEqual(t, "the folder's command", slices.ContainsFunc(catalog.Commands, func(c chat.Option) bool { return c.Value == "deploy" }), true)
	found, err := r.Sessions.SuggestFiles(r.id, "pars")
	must(t, err)
	wantIn(t, strings.Join(found, " "), "src/parser.go")
	wantEqual(t, "requests", len(r.Model.Requests()), 0)
}

func TestBackgroundSessionAlertsUnlessSilenced(t *testing.T) {
	r := newRig(t)
	alerts := func() (count int) { r.record(func() { count = len(r.alerts) }); return count }
	r.View(r.id, true)
	r.turn("Watched")
	r.ask("watched")
	wantEqual(t, "alerts while watching", alerts(), 0)
	r.View("", true)
	r.turn("Unwatched")
	r.ask("unwatched")
	wantEqual(t, "alerts", alerts(), 2)
	wantEqual(t, "unread", r.session().Unread, true)
	_, err := r.UpdateSettings(map[string]any{"notificationsEnabled": false})
	must(t, err)
	r.ask("silenced")
	wantEqual(t, "alerts once silenced", alerts(), 2)
}

func TestClosingMidTurnMarksItInterrupted(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("long", model.Reply{Text: "Main so far", Gate: "never"})
	r.Model.On("side", model.Reply{Text: "Side so far", Gate: "never"})
	r.send("long")
	r.rowWith("Main so far")
	outcome := r.asking("side")
	r.rowWith("Side so far")
	r.restart()
	must(t, outcome())
	wantEqual(t, "the main text", r.rowWith("Main so far").State, chat.Interrupted)
	wantEqual(t, "the aside", r.aside("side")[0].State, chat.Interrupted)
	wantEqual(t, "notices", strings.Count(r.dump(), "Asides closed before"), 1)
	wantEqual(t, "processes", len(r.processes("")), 0)
}

func TestDeletingASessionEndsItsWorkAndKeepsTheTranscript(t *testing.T) {
	r := newRig(t)
	r.turn("Start", r.attachAll("MARMOTFILE")...)
	transcript := r.transcript()
	r.Model.On("marmot", model.Reply{Text: "So far", Gate: "never"})
	outcome := r.asking("marmot aside")
	r.send("marmot main")
	r.request("marmot aside")
	must(t, r.DeleteSession(r.id))
	must(t, outcome())
	wantEqual(t, "processes", len(r.busyProcesses()), 0)
	wantEqual(t, "sessions", len(r.Feed.Sessions()), 0)
	data, _ := os.ReadFile(filepath.Join(r.Data, "asides.db"))
	wantOut(t, string(data), "marmot", "MARMOTFILE")
	_, err := os.Stat(transcript)
	must(t, err)
}

func TestCLIIsFoundOnTheLoginShellsPath(t *testing.T) {
	r := newRig(t, func(r *rig) {
		shell := r.write("shell", "#!/bin/sh\necho 'Welcome!'\nPATH="+r.Bin+":/usr/bin:/bin\nshift 3\neval \"$1\"\n")
		r.Environ = append(r.Environ, "PATH=/usr/bin:/bin", "SHELL="+shell, "CLAUDECODE=1")
	})
	r.wrapCLI(`[ -z "$CLAUDECODE" ] && command -v claude >/dev/null || exit 9`)
	r.turn("Hello")
	wantEqual(t, "answer", r.last().Text, "Answer 1.")
}

func TestUnfinishedBackgroundJobEndsNeitherAnAsideNorTheNextTurn(t *testing.T) {
	r := newRig(t)
	r.Model.On("serve", model.Call("Bash", "command", "sleep 604", "run_in_background", true), model.Say("Serving."))
	r.Model.On("Is it up?", model.Say("It is."))
	r.turn("serve")
	wantEqual(t, "the aside's answer", r.ask("Is it up?")[1].Text, "It is.")
	r.signal("--session-id", (*process.Process).Kill)
	r.until("the crash to be noticed", func() bool { return r.session().Background == 0 })
	r.turn("Is it up? Main.")
	wantEqual(t, "the main answer", r.last().Text, "It is.")
	wantOut(t, r.dump(), "without a reply", "open in a terminal")
}

func TestStopIsPromptWhileTheCLIIsStillGettingReady(t *testing.T) {
	r := newRig(t)
	r.write(".claude.json", `{"mcpServers":{"slow":{"command":"sleep","args":["605"]}}}`)
	r.send("Hello")
	r.until("the MCP server to start", func() bool { return len(r.processes("sleep 605")) > 0 })
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	wantEqual(t, "the last row", r.last().Text, "You stopped this turn.")
	wantEqual(t, "requests", len(r.Model.Requests()), 0)
}
