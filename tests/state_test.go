package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func effortOf(request model.Request) string { return request.Get("output_config.effort").Str }

func TestTypedEffortReachesThePickerTheEstimateAndTheFork(t *testing.T) {
	r := newRig(t)
	r.turn("Start " + filler(110_000))
	r.turn("/effort high")
	wantEqual(t, "the picker", r.session().Effort, "high")
	wantRefusal(t, r.Asides.Ask(r.question("at once")), "over your $0.50", "if the conversation is still cached", "effort changed")
	r.turn("Carry on")
	for _, text := range []string{"before a restart", "after it"} {
		estimate := r.estimate(text)
		wantEqual(t, "a miss", r.ask(text)[0].Aside.MissedCache, false)
		wantEqual(t, "the fork's effort", effortOf(r.request(text)), "high")
		wantNear(t, "the estimate", *estimate.USD, r.bill(text, false), 0.1)
		r.restart()
	}
	r.turn("Resumed")
	wantEqual(t, "the main thread's effort", effortOf(r.request("Resumed")), "high")
}

func TestTypedModelReachesThePickerWhichStillWorks(t *testing.T) {
	r := newRig(t)
	r.configure(func(c *chat.Choices) { c.Model = "opus" })
	r.turn("Start")
	r.turn("/model sonnet")
	wantEqual(t, "the picker", r.session().Model, "sonnet")
	wantEqual(t, "reason", r.estimate("").Reason, "model changed")
	r.ask("side")
	wantEqual(t, "the fork's model", r.request("side").Model, "claude-sonnet-5-6")
	r.configure(func(c *chat.Choices) { c.Model = "opus" })
	r.turn("Back again")
	wantEqual(t, "the main thread's model", r.request("Back again").Model, "claude-opus-5-6")
	wantEqual(t, "reason", r.estimate("").Reason, "")
	r.turn("/model sonnet")
	r.restart()
	r.turn("Resumed")
	wantEqual(t, "the model after a restart", r.request("Resumed").Model, "claude-sonnet-5-6")
}

func TestCommandsOwnModelAndEffortLastOneTurn(t *testing.T) {
	for front, reason := range map[string]string{"effort: max": "effort changed", "model: haiku": "a command used another model"} {
		t.Run(front, func(t *testing.T) {
			r := newRig(t)
			r.write("project/.claude/commands/deep.md", "---\n"+front+"\n---\nThink deeply")
			r.turn("Start")
			r.Model.On("Think deeply", model.Reply{Text: "Thinking it over.", Gate: "command"})
			r.send("/deep")
			r.rowWith("Thinking it over.")
			wantEqual(t, "reason during the turn", r.estimate("").Reason, reason)
			r.Model.Release("command")
			r.idle()
			wantEqual(t, "the pickers", r.session().Model+r.session().Effort, "")
			r.restart()
			estimate := r.estimate("side")
			wantEqual(t, "reason", estimate.Reason, reason)
			wantEqual(t, "a miss", r.ask("side")[0].Aside.MissedCache, false)
			wantEqual(t, "the fork", r.request("side").Model+" "+effortOf(r.request("side")), "claude-opus-5-6 medium")
			if bill := r.bill("side", false); bill < 0.9**estimate.LowUSD || bill > 1.1**estimate.USD {
				t.Errorf("the bill of %f is not between %s and %s", bill, estimate.LowPrice, estimate.Price)
			}
		})
	}
}

func TestPlainCommandKeepsTheCacheSure(t *testing.T) {
	r := newRig(t)
	r.write("project/.claude/commands/plain.md", "Look around")
	r.turn("Start")
	r.turn("/plain")
	wantEqual(t, "reason", r.estimate("").Reason, "")
}

func TestAsideRunsWhereTheAgentIsWithTheProjectsRules(t *testing.T) {
	for folder, move := range map[string]model.Reply{
		"sub":                    model.Call("Bash", "command", "cd sub"),
		".claude/worktrees/side": model.Call("EnterWorktree", "name", "side"),
	} {
		t.Run(folder, func(t *testing.T) {
			r := newRig(t)
			r.write("project/sub/file.txt", "text")
			commit := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -qm first")
			commit.Dir, commit.Env = r.Project, r.Environ
			must(t, commit.Run())
			r.write("project/.claude/settings.json", `{"permissions":{"deny":["Bash(whoami)"]}}`)
			r.Model.On("Move", move, model.Reply{Text: "Moved.", Gate: "main"})
			r.Model.On("Where", model.Call("Bash", "command", "pwd"), model.Call("Bash", "command", "whoami"), model.Say("Here."))
			r.send("Move")
			r.rowWith("Moved.")
			folder := filepath.Join(r.Project, folder)
			for _, text := range []string{"Where, mid-turn?", "Where, after a restart?"} {
				wantEqual(t, "the header's folder", r.session().WorkingFolder, folder)
				question := r.ask(text)[0]
				wantEqual(t, "the fork's folder", strings.TrimSpace(r.steps(question)[0].Tool.Output), folder)
				wantIn(t, r.steps(question)[1].Tool.Output, "denied")
				wantEqual(t, "a miss", question.Aside.MissedCache, false)
				r.Model.Release("main")
				r.idle()
				r.restart()
			}
			must(t, os.RemoveAll(folder))
			wantEqual(t, "its folder once that is gone", strings.TrimSpace(r.steps(r.ask("Where now?")[0])[0].Tool.Output), r.Project)
		})
	}
}

func TestContinuedSessionShowsExactlyWhatItsModelHas(t *testing.T) {
	r := newRig(t)
	r.write("project/found.txt", "STEPRESULT")
	r.Model.On("Start", model.Reply{Text: "MAINSAID.", Tools: model.Call("Bash", "command", "cat found.txt | tr A-Z a-z").Tools},
		model.Reply{Text: "STILLWRITING", Gate: "main"})
	r.Model.On("EARLIER", model.Say("EARLIERANSWER"))
	r.Model.On("LATEST", model.Call("Bash", "command", "cat found.txt"), model.Say("LATESTANSWER"))
	r.send("Start")
	r.rowWith("STILLWRITING")
	r.ask("EARLIER?")
	must(t, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "LATEST?", AttachmentIDs: r.attachAll("SIDEFILE")}))
	group := r.aside("LATEST?")[0].SidechainGroupID
	r.Model.Release("main")
	r.idle()

	child, err := r.Sessions.Continue(r.id, group)
	must(t, err)
	r.id = child.ID
	screen := r.dump()
	files, err := r.Store.Files(chat.IDs(r.rowWith("LATEST?").Attachments))
	must(t, err)
	wantEqual(t, "the copied file", string(files[2].Data), "SIDEFILE")
	r.turn("In the child")
	sent := r.request("In the child").Body
	for _, text := range []string{screen, sent} {
		wantIn(t, text, "MAINSAID", "stepresult", "EARLIER?", "EARLIERANSWER", "LATEST?", "STEPRESULT", "LATESTANSWER")
		wantOut(t, text, "STILLWRITING")
	}
	wantIn(t, sent, "SIDEFILE", `"type":"image"`, `"type":"document"`)
}

func TestContinueSaysWhyItCouldNotStart(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	group := r.ask("why")[0].SidechainGroupID
	r.wrapCLI(`case "$*" in *--resume-session-at*) echo "out of memory" >&2; exit 1;; esac`)
	_, err := r.Sessions.Continue(r.id, group)
	if err == nil || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("the error is %v", err)
	}
	wantEqual(t, "sessions", len(r.Feed.Sessions()), 1)
}

func TestAsideFromBeforeACompactionCanBeContinued(t *testing.T) {
	r := newRig(t)
	r.turn("Start with an OKAPI")
	group := r.ask("why")[0].SidechainGroupID
	r.turn("LATER")
	r.turn("/compact")
	child, err := r.Sessions.Continue(r.id, group)
	must(t, err)
	r.id = child.ID
	r.turn("In the child")
	wantIn(t, r.request("In the child").Body, "OKAPI", "why")
	wantOut(t, r.request("In the child").Body, "LATER")
}
