package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sample"
)

// promptHook makes a shell command the user's UserPromptSubmit hook.
func (r *rig) promptHook(command string) {
	script := r.write("hook", "#!/bin/sh\n"+command+"\n")
	r.write(".claude/settings.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"`+script+`"}]}]}}`)
}

func (r *rig) stopOnceRunning(program string) {
	r.t.Helper()
	r.until(program+" to run", func() bool { return len(r.processes(program)) > 0 })
	must(r.t, r.Sessions.Stop(r.id))
	r.idle()
}

func TestMessageThatNeverReachesTheAgentSaysSo(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"stopped while the CLI starts": func(r *rig) {
			r.wrapCLI("sleep 611")
			r.send("LOST")
			r.stopOnceRunning("sleep 611")
		},
		"stopped during a hook": func(r *rig) {
			r.promptHook("grep -q LOST && sleep 612; exit 0")
			r.send("LOST")
			r.stopOnceRunning("sleep 612")
		},
		"blocked by a hook": func(r *rig) {
			r.promptHook("grep -q LOST && exit 2; exit 0")
			r.turn("LOST")
		},
		"a CLI that fails to start": func(r *rig) {
			r.wrapCLI("exit 3")
			r.turn("LOST")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.turn("First")
			r.restart()
			lose(r)
			wantEqual(t, "the message's state", r.rows()[2].State, chat.Undelivered)
			r.wrapCLI("")
			r.turn("Next")
			wantOut(t, r.request("Next").Body, "LOST")
			r.restart()
			r.expire()
			r.turn("Seeded")
			wantOut(t, r.request("Seeded").Body, "LOST")
		})
	}
}

func TestRestoredHistorySurvivesAStoppedFirstTurn(t *testing.T) {
	for _, restart := range []bool{false, true} {
		r := newRig(t)
		r.turn("Remember OTTER")
		r.restart()
		r.expire()
		// The history waits in the CLI's queue for this server.
		r.write(".claude.json", `{"mcpServers":{"slow":{"command":"sleep","args":["613"]}}}`)
		r.send("Stopped")
		r.rowWith("no longer had this conversation")
		r.stopOnceRunning("sleep 613")
		r.write(".claude.json", `{}`)
		if restart {
			r.restart()
		}
		r.until("the server to end", func() bool {
			for pid := range r.processes("sleep 613") {
				_ = (&process.Process{Pid: pid}).Terminate()
			}
			return len(r.processes("sleep 613")) == 0
		})
		r.turn("Carry on")
		r.turn("And on")
		wantEqual(t, "times that the history is told", strings.Count(r.request("And on").Body, "OTTER"), 1)
	}
}

func TestFileThatTheServiceRefusesDoesNotSpoilLaterMessages(t *testing.T) {
	attached := func(r *rig) {
		file, err := r.Attach(r.id, func() (chat.File, error) { return attach.New("a.pdf", sample.PDF(1)) })
		must(r.t, err)
		r.turn("LOOK", file.ID)
		wantEqual(r.t, "the message's state", r.rowOnceCaughtUp("LOOK").State, chat.Undelivered)
	}
	for name, bringIn := range map[string]func(*rig){
		"the first message": attached,
		"a later message":   func(r *rig) { r.turn("Remember OTTER"); attached(r) },
		"a mention": func(r *rig) {
			r.turn("LOOK at @a.png")
			wantEqual(r.t, "the message's state", r.rowOnceCaughtUp("LOOK").State, chat.Undelivered)
		},
		"a tool's result": func(r *rig) {
			r.turn("Read it")
			r.rowWith("a file that the agent had read")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.write("project/a.pdf", string(sample.PDF(1)))
			r.Model.On("Read it", model.Call("Read", "file_path", filepath.Join(r.Project, "a.pdf")))
			r.write("project/a.png", string(sample.PNG(8, 8)))
			for _, block := range []string{`"type":"document"`, `"type":"image"`} {
				r.Model.Add(model.Rule{Within: block, Replies: []model.Reply{{Status: 400, Error: "unknown variant"}}})
			}
			bringIn(r)
			r.turn("Next")
			wantEqual(t, "the answer's author", r.last().Role, chat.Agent)
			wantOut(t, r.request("Next").Body, "LOOK")
			wantEqual(t, "the earlier turn is kept", strings.Contains(r.request("Next").Body, "OTTER"), name == "a later message")
			wantOut(t, r.dump(), "rewound", "terminal")
		})
	}
}

func (r *rig) rowOnceCaughtUp(text string) chat.Message {
	r.t.Helper()
	must(r.t, r.Sessions.CatchUp(r.id))
	return r.rowWith(text)
}

func TestWhatAFullDiskRefusedIsStoredOnceThereIsRoom(t *testing.T) {
	for name, then := range map[string]func(*rig){
		"by itself": func(r *rig) {
			r.until("the rows to be stored", func() bool {
				stored, err := r.Store.MainThread(r.id, 1)
				return err == nil && stored[0].Text == "The end."
			})
		},
		"on quitting": (*rig).restart,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			first := model.Call("Bash", "command", "ls")
			first.Text, first.Gate = "The start.", "room"
			r.Model.On("work", first, model.Say("The end."))
			r.send("work")
			r.rowWith("The start.")
			free := fillDisk(t)
			r.Model.Release("room")
			r.idle()
			story := "operator: work\nagent: The start.\nBash done: ls\nagent: The end."
			wantEqual(t, "the story while the disk is full", r.story(), story)
			wantRefusal(t, r.Sessions.Send(r.id, "more", nil, 0), "disk")
			free()
			then(r)
			r.restart()
			r.wantStory(story)
			wantEqual(t, "the first block's state", r.rowWith("The start.").State, chat.Done)
		})
	}
}

func TestTurnThatTheCLICouldNotStoreIsNamed(t *testing.T) {
	r := newRig(t)
	r.turn("First")
	stored := r.ownTerminal().text()
	r.turn("Second")
	r.ownTerminal().edit(func(string) string { return stored })
	r.restart()
	wantIn(t, r.last().Text, "couldn't store the end of this conversation")
}
