package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

// wrapCLI runs some shell code ahead of the real CLI.
func (r *rig) wrapCLI(code string) {
	must(r.t, os.Remove(filepath.Join(r.Bin, "claude")))
	r.write(filepath.Join(r.Bin, "claude"), "#!/bin/sh\n"+code+"\nexec '"+sandbox.Claude()+"' \"$@\"\n")
}

func (r *rig) signal(text string, signal func(*process.Process) error) {
	r.t.Helper()
	found := r.processes(text)
	wantEqual(r.t, "processes to signal", len(found), 1)
	for pid := range found {
		must(r.t, signal(&process.Process{Pid: pid}))
	}
}

func TestAsideBeforeTheFirstTurnIsRefused(t *testing.T) {
	r := newRig(t)
	wantRefusal(t, r.Asides.Ask(r.question("why")), "Send a regular message first")
	wantEqual(t, "rows", len(r.rows()), 0)
	r.turn("Start")
	wantRefusal(t, r.Asides.Ask(r.question(" \n")), "Type a message")
	wantRefusal(t, r.Asides.Ask(r.question(strings.Repeat("a", 3<<20))), "the limit is 2 MB")
	r.turn("/clear")
	wantRefusal(t, r.Asides.Ask(r.question("why")), "Send a regular message first")
}

func TestAsideThatFailsWithNoAnswerSaysWhy(t *testing.T) {
	for name, scenario := range map[string]struct {
		arrange func(*rig)
		reason  string
	}{
		"an API error":     {func(r *rig) { r.Model.On("doomed", model.Reply{Status: 400, Error: "The sky fell"}) }, "The sky fell"},
		"silence":          {func(r *rig) { r.Model.On("", model.Reply{}) }, "no answer"},
		"a CLI that exits": {func(r *rig) { r.wrapCLI("echo 'bad install' >&2; exit 3") }, "(exit status 3): bad install"},
		"a CLI that cannot start": {func(r *rig) {
			r.wrapCLI("")
			r.write(filepath.Join(r.Bin, "claude"), "#!/no/such/shell\n")
		}, "could not be started"},
		"an expired transcript": {func(r *rig) { r.restart(); r.expire() }, "no longer has this conversation"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.turn("Start")
			scenario.arrange(r)
			if err := r.Asides.Ask(r.question("doomed")); err == nil || chat.AsRefusal(err) != nil {
				t.Errorf("want a fault, got %v", err)
			}
			rows := r.aside("doomed")
			wantEqual(t, "rows", len(rows), 2)
			wantEqual(t, "state", rows[0].State, chat.Failed)
			wantEqual(t, "the second row's author", rows[1].Role, chat.System)
			wantIn(t, rows[1].Text, "The aside couldn't be completed. ", scenario.reason)
		})
	}
}

func TestAsideThatFailsAfterAnAnswerKeepsIt(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	first := model.Call("Bash", "command", "ls")
	first.Text = "Here is half."
	r.Model.On("snag", first, model.Reply{Status: 400, Error: "The sky fell"})
	rows := r.ask("snag")
	wantEqual(t, "answer", rows[1].Text, "Here is half.")
	wantIn(t, rows[2].Text, "The aside hit a snag, but the answer above was kept. ", "The sky fell")

	r.Model.On("crash", model.Reply{Text: "Before the crash.", Gate: "never"})
	outcome := r.asking("crash")
	r.rowWith("Before the crash.")
	r.signal("--fork-session", (*process.Process).Kill)
	must(t, outcome())
	wantIn(t, r.aside("crash")[2].Text, "hit a snag", "killed")
}

func TestRejectedModelIsARefusalShownAsWritten(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("which", model.Reply{Status: 404, Error: "model: not found"})
	wantRefusal(t, r.Asides.Ask(r.question("which")), "model")
}

func TestMissingOrSignedOutCLISaysHowToFixIt(t *testing.T) {
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "ANTHROPIC_API_KEY=") })
	catalog, err := r.Accounts.Catalog("claude", "")
	must(t, err)
	wantIn(t, catalog.SignIn, "claude auth login")
	r.turn("Hello")
	wantIn(t, r.last().Text, "claude auth login")
	wantEqual(t, "kind", r.last().Kind, chat.Failure)

	must(t, os.Remove(filepath.Join(r.Bin, "claude")))
	wantIn(t, r.Accounts.Providers()[0].Problem.Message, "npm install -g @anthropic-ai/claude-code")
	wantRefusal(t, r.Sessions.Send(r.id, "Hello", nil, 0), "isn't installed")
}

func TestCrashedCLIIsNamedAndTheSessionGoesOn(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("doomed", model.Reply{Text: "Half a thought", Gate: "never"})
	r.send("doomed")
	r.rowWith("Half a thought")
	r.signal("--session-id", (*process.Process).Kill)
	r.idle()
	wantIn(t, r.last().Text, "Claude Code ended unexpectedly", "killed")
	wantEqual(t, "the cut row", r.rowWith("Half a thought").State, chat.Failed)
	r.turn("Again")
	wantIn(t, r.request("Again").Body, "Start")
}

func TestHungCLIIsEndedButASlowModelIsNot(t *testing.T) {
	defer func(was time.Duration) { claude.Silence = was }(claude.Silence)
	claude.Silence = 700 * time.Millisecond
	r := newRig(t)
	defer r.Backend.Close()
	r.Model.On("slow", model.Reply{Text: "Here.", PauseMillis: 2600})
	r.turn("slow")
	wantEqual(t, "the slow answer", r.last().Text, "Here.")
	r.signal("--session-id", (*process.Process).Suspend)
	r.turn("Anyone there?")
	wantIn(t, r.last().Text, "stopped responding")
	wantEqual(t, "processes", len(r.processes("")), 0)
}

func TestStopEndsACLIThatIgnoresIt(t *testing.T) {
	r := newRig(t)
	r.Model.On("stuck", model.Reply{Text: "Stuck here", Gate: "never"})
	r.send("stuck")
	r.rowWith("Stuck here")
	r.signal("--session-id", (*process.Process).Suspend)
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	wantIn(t, r.last().Text, "didn't respond")
	r.turn("Again")
	wantEqual(t, "the next answer's author", r.last().Role, chat.Agent)
}

func TestUnreadableOutputIsNamed(t *testing.T) {
	for want, printed := range map[string]string{
		"isn't part of its protocol: segfault at 0x0": `echo 'segfault at 0x0'`,
		"a line of over 96 MB":                        `head -c 100000000 /dev/zero | tr '\0' x; echo`,
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			r.wrapCLI(`'` + sandbox.Claude() + `' "$@" | { sed -u '/"subtype":"init"/q'; ` + printed + `; cat; }; exit`)
			r.turn("Start")
			r.rowWith(want)
			wantEqual(t, "the answer after it", r.last().Text, "Answer 1.")
		})
	}
}

func TestFifteenMegabyteAnswerArrivesWhole(t *testing.T) {
	r := newRig(t)
	r.wrapCLI(`'` + sandbox.Claude() + `' "$@" | { sed -u '/"subtype":"init"/q'
		printf '{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"'
		head -c 15000000 /dev/zero | tr '\0' x; echo '"}]}}'; cat; }; exit`)
	r.turn("Start")
	wantEqual(t, "length", len(r.rowWith("xxxx").Text), 15_000_000)
}

func TestDeletedFolderIsNamedAndNothingIsStored(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	must(t, os.RemoveAll(r.Project))
	wantRefusal(t, r.Sessions.Send(r.id, "Hello", nil, 0), r.Project, "no longer exists")
	wantRefusal(t, r.Asides.Ask(r.question("why")), r.Project, "no longer exists")
	wantEqual(t, "rows", len(r.rows()), 2)
}

func TestRetriesAreVisible(t *testing.T) {
	r := newRig(t)
	r.Model.On("busy", model.Reply{Status: 429, Error: "slow down"})
	r.send("busy")
	r.until("a retry", func() bool { return r.session().Activity != "" })
	wantIn(t, r.session().Activity, "Rate limited (429). Retry 1 of")
	r.Model.On("busy", model.Say("Through."))
	r.idle()
	wantEqual(t, "answer", r.last().Text, "Through.")
	wantEqual(t, "activity", r.session().Activity, "")
}
