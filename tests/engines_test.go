//go:build engines

package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// agent is how one maker's CLI names things.
type agent struct {
	id, name string
	// run and write are calls that need permission.
	run   func(command string) model.Reply
	write func(path, text string) model.Reply
	// otherModel is the choice, and otherID what the API is then asked for.
	otherModel, otherID string
	// freeMode asks for nothing, or at least not before an edit.
	freeMode string
	// history holds its conversations, under the home folder.
	history string
}

var agents = []agent{
	{
		id: "codex", name: "Codex", otherModel: "second", otherID: "second", freeMode: "danger-full-access", history: ".codex",
		run: func(command string) model.Reply {
			return model.Call("exec_command", "cmd", command, "sandbox_permissions", "require_escalated", "justification", "It writes a file")
		},
		write: func(path, text string) model.Reply {
			return model.Call("exec_command", "cmd", "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: "+path+"\n+"+text+"\n*** End Patch\nEOF")
		},
	},
	{
		id: "gemini", name: "Gemini", otherModel: "gemini-3.8-flash", otherID: "gemini-3.8-flash", freeMode: "yolo", history: ".gemini/tmp",
		run: func(command string) model.Reply { return model.Call("run_shell_command", "command", command) },
		write: func(path, text string) model.Reply {
			return model.Call("write_file", "file_path", path, "content", text)
		},
	},
	{
		id: "kimi-code", name: "Kimi Code", otherModel: "second", otherID: "second", freeMode: "auto", history: ".kimi-code/sessions",
		run:   func(command string) model.Reply { return model.Call("Bash", "command", command) },
		write: func(path, text string) model.Reply { return model.Call("Write", "path", path, "content", text) },
	},
	{
		id: "opencode", name: "OpenCode", otherModel: "scripted/second", otherID: "second", freeMode: "free", history: ".local/share/opencode",
		run: func(command string) model.Reply {
			return model.Call("bash", "command", command, "description", "Run it")
		},
		write: func(path, text string) model.Reply { return model.Call("write", "filePath", path, "content", text) },
	},
}

func onAgent(t *testing.T, id string) *rig {
	r := newRig(t, func(r *rig) { must(t, r.AddEngines()) })
	r.id = r.newSession(id).ID
	return r
}

func eachAgent(t *testing.T, scenario func(*testing.T, *rig, agent)) {
	for _, a := range agents {
		t.Run(a.id, func(t *testing.T) { scenario(t, onAgent(t, a.id), a) })
	}
}

func (r *rig) lastCall() chat.Message {
	r.t.Helper()
	return r.row("a tool call", func(row chat.Message) bool { return row.Tool != nil })
}

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Project, name))
	return string(data)
}

func TestEngineStreamsStopsAndResumes(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, _ agent) {
		const answer = "The lexer splits the text into tokens, one line at a time.\n"
		r.Model.On("Explain the LEXER", model.Reply{Thinking: "Let me look.", Text: answer, Gate: "lexer"})
		r.send("Explain the LEXER")
		wantEqual(t, "the streaming answer", r.rowWith("splits the text").State, chat.Running)
		r.Model.Release("lexer")
		r.idle()
		rows := r.rows()
		if len(rows) != 3 || rows[1].Kind != chat.Thinking || rows[1].Text != "Let me look." || rows[2].Text != answer || rows[2].State != chat.Done {
			t.Fatalf("the rows are:\n%s", r.dump())
		}
		r.until("the conversation's size", func() bool { return r.session().Context.Sent > 0 && r.session().Context.Window > 0 })
		wantNear(t, "the conversation's size", float64(r.session().Context.Tokens()), float64(r.request("LEXER").Usage.Prompt()), 0.02)
		wantEqual(t, "model requests", len(r.Model.Requests()), 1)

		r.Model.On("Ramble", model.Reply{Text: "Once upon a time there was a parser, and it was slow.\n", Gate: "never"})
		r.send("Ramble")
		r.rowWith("Once upon")
		must(t, r.Sessions.Stop(r.id))
		r.idle()
		wantEqual(t, "the last row", r.last().Text, "You stopped this turn.")
		r.until("the model's request to be dropped", func() bool { return r.request("Ramble").Ended })

		conversation, count := r.session().ConversationID, len(r.rows())
		r.restart()
		r.turn("After a restart")
		wantIn(t, r.request("After a restart").Body, "Explain the LEXER", "splits the text")
		wantEqual(t, "the conversation", r.session().ConversationID, conversation)
		wantEqual(t, "new rows", len(r.rows())-count, 2)
	})
}

func TestEngineAsksBeforeItActs(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		const command = "echo ran | tee -a log.txt"
		r.Model.On("Run it", a.run(command), model.Say("Finished."))
		r.send("Run it, denied")
		prompt := r.prompt()
		r.until("the session to need the user", func() bool { return r.session().Status == chat.NeedsYou })
		wantEqual(t, "kind", prompt.Tool.Kind, chat.CommandTool)
		wantEqual(t, "subject", prompt.Tool.Subject, command)
		must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: prompt.Tool.Prompt.ID, Verdict: chat.Deny, Note: "Use the MAKEFILE"}))
		r.idle()
		wantEqual(t, "the denied call", r.lastCall().State, chat.Denied)

		r.send("Run it, stopped")
		r.prompt()
		wantIn(t, r.request("stopped").Body, "Use the MAKEFILE")
		must(t, r.Sessions.Stop(r.id))
		r.idle()
		wantEqual(t, "the last row", r.last().Text, "You stopped this turn.")
		wantEqual(t, "the log", r.read("log.txt"), "")

		for _, verdict := range []chat.Verdict{chat.AllowOnce, chat.AllowSession} {
			r.send("Run it, " + string(verdict))
			r.answer(verdict)
			r.idle()
			wantEqual(t, "the allowed call", r.lastCall().State, chat.Done)
			wantIn(t, r.lastCall().Tool.Output, "ran")
		}
		r.restart()
		r.turn("Run it, unasked")
		wantEqual(t, "the log", r.read("log.txt"), "ran\nran\nran\n")

		r.Model.On("Run another", a.run(command+"; touch more"), model.Say("Finished."))
		r.send("Run another")
		r.answer(chat.Deny)
		r.idle()

		path := filepath.Join(r.Project, "notes.txt")
		r.Model.On("Write it", a.write(path, "first line"), model.Say("Written."))
		r.send("Write it")
		edits := r.answer(chat.AllowOnce).Edits
		if len(edits) != 1 || edits[0].Path != path || strings.TrimSpace(edits[0].New) != "first line" {
			t.Errorf("the prompt showed %+v", edits)
		}
		r.idle()
		wantIn(t, r.read("notes.txt"), "first line")
		wantEqual(t, "edits on the card", len(r.lastCall().Tool.Edits), 1)
	})
}

func TestEngineTakesAttachmentsAndPeersButNoAside(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		refuse := func() {
			rows := len(r.rows())
			running := len(r.processes(""))
			// A fork is started ahead only for a question that has an estimate.
			_, err := r.Asides.Estimate(r.question(""))
			wantRefusal(t, err, "don't support asides")
			r.intend(true)
			refusal := wantRefusal(t, r.Asides.Ask(r.question("why?")))
			wantEqual(t, "the refusal", refusal.Message, a.name+" sessions don't support asides — send a regular message instead.")
			wantEqual(t, "rows", len(r.rows()), rows)
			if now := r.processes(""); len(now) > running {
				t.Errorf("the refusal started something: %q", now)
			}
		}
		refuse()
		r.turn("Look at these", r.attachAll("WALRUS")...)
		body := r.request("Look at these").Body
		wantIn(t, body, "image/png", "WALRUS")
		if !strings.Contains(body, "JVBER") && !strings.Contains(body, ".pdf\\\"/") {
			t.Error("the model got neither the PDF nor its path")
		}
		refuse()

		r.serveControl()
		must(t, r.peer().Send(t.Context(), r.id, "/compact"))
		r.request("/compact")
		r.idle()
		wantEqual(t, "from a peer", r.rowWith("/compact").FromPeer, true)
	})
}

func TestEngineOffersAndAppliesChoices(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		catalog, err := r.Accounts.Catalog(a.id, r.Project)
		must(t, err)
		if len(catalog.Models) < 2 || len(catalog.Commands) == 0 || catalog.Version == "" || catalog.SignIn != "" || catalog.Defaults.PermissionMode == "" ||
			!slices.ContainsFunc(catalog.Modes, func(mode chat.Option) bool { return mode.Value == a.freeMode }) {
			t.Errorf("the catalog is %+v", catalog)
		}
		wantEqual(t, "model requests", len(r.Model.Requests()), 0)
		wantEqual(t, "processes", len(r.processes("")), 0)

		r.turn("Start")
		wantIn(t, catalog.Defaults.Model, r.request("Start").Model)
		r.configure(func(c *chat.Choices) { c.Model, c.PermissionMode = a.otherModel, a.freeMode })
		for _, name := range []string{"before", "after"} {
			r.Model.On("Write "+name, a.write(filepath.Join(r.Project, name), "text"), model.Say("Written."))
			r.turn("Write " + name)
			wantEqual(t, "the model", r.request("Write "+name).Model, a.otherID)
			wantIn(t, r.read(name), "text")
			wantOut(t, r.dump(), "MODE_UPDATE")
			r.restart()
		}
		r.configure(func(c *chat.Choices) { c.PermissionMode = catalog.Defaults.PermissionMode })
		r.Model.On("Write again", a.write(filepath.Join(r.Project, "again"), "text"), model.Say("Written."))
		r.send("Write again")
		r.answer(chat.Deny)
		r.idle()
	})
}

func TestEngineFailuresAreShownAndTheSessionGoesOn(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		r.turn("Remember the PELICAN")
		r.Model.On("Doomed", model.Reply{Status: 400, Error: "The sky fell."})
		r.turn("Doomed")
		wantEqual(t, "kind", r.last().Kind, chat.Failure)
		wantEqual(t, "reason", r.last().Text, "The sky fell.")

		r.Model.On("Crash", model.Reply{Gate: "never"})
		r.send("Crash")
		r.request("Crash")
		for pid := range r.processes("") {
			_ = (&process.Process{Pid: pid}).SendSignal(syscall.SIGKILL)
		}
		r.idle()
		wantIn(t, r.last().Text, a.name+" ended unexpectedly")
		r.turn("Carry on")
		wantIn(t, r.request("Carry on").Body, "PELICAN")
		wantOut(t, r.dump(), "no longer had")

		r.restart()
		must(t, os.RemoveAll(filepath.Join(r.Home, a.history)))
		must(t, r.AddEngines())
		r.turn("Expired")
		r.rowWith(a.name + " no longer had this conversation")
		wantIn(t, r.request("Expired").Body, "PELICAN")
	})
}

func TestEngineStopEndsARunningCommand(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		r.Model.On("Wait", a.run("sleep 4321; touch late"), model.Say("Waited."))
		r.send("Wait")
		r.answer(chat.AllowOnce)
		r.until("the command to start", func() bool { return len(r.processes("sleep 4321")) > 0 })
		must(t, r.Sessions.Stop(r.id))
		r.idle()
		wantEqual(t, "the last row", r.last().Text, "You stopped this turn.")
		r.until("the command to end", func() bool { return len(r.processes("sleep 4321")) == 0 })
		r.turn("Carry on")
		wantIn(t, r.last().Text, "Answer")
	})
}

func TestEngineRunsBesideItself(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		first := r.id
		r.send("The first PELICAN")
		r.id = r.newSession(a.id).ID
		r.send("The second WALRUS")
		_, err := r.Accounts.Catalog(a.id, r.Project)
		must(t, err)
		for _, r.id = range []string{r.id, first} {
			r.idle()
			wantIn(t, r.last().Text, "Answer")
		}
		wantOut(t, r.request("WALRUS").Body, "PELICAN")
	})
}
