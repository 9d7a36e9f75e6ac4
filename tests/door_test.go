package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// permissive makes a rig whose agent asks about nothing, so that only the aside's guard stands in its way.
func permissive(t *testing.T) *rig {
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "IS_SANDBOX=1") })
	r.configure(func(c *chat.Choices) { c.PermissionMode = "bypassPermissions" })
	r.turn("Start")
	return r
}

func TestAsideCannotWriteTheAgentsMemory(t *testing.T) {
	r := permissive(t)
	folder := r.session().Context.Setup.MemoryFolder
	memory := filepath.Join(folder, "MEMORY.md")
	must(t, os.MkdirAll(folder, 0o700))
	must(t, os.Symlink(folder, filepath.Join(r.Project, "link")))
	for name, call := range map[string]model.Reply{
		"file tool":           model.Call("Write", "file_path", memory, "content", "NARWHAL"),
		"file tool by a link": model.Call("Write", "file_path", filepath.Join(r.Project, "link/topic.md"), "content", "NARWHAL"),
		"redirection":         model.Call("Bash", "command", "echo NARWHAL > "+memory),
		"redirection by link": model.Call("Bash", "command", "echo NARWHAL > link/topic.md"),
		"another program":     model.Call("Bash", "command", "echo NARWHAL | tee ~/.claude/projects/*/memory/topic.md"),
		"instructions":        model.Call("Write", "file_path", filepath.Join(r.Project, "CLAUDE.md"), "content", "NARWHAL"),
		"the user's rules":    model.Call("Bash", "command", "printf NARWHAL >> ~/.claude/CLAUDE.md"),
	} {
		r.Model.On(name, call, model.Say("Tried."))
		if step := r.ask(name)[0].Aside.Steps[0]; step.State != chat.Failed {
			t.Errorf("%s: the call is %s, with %q", name, step.State, step.Tool.Output)
		}
	}
	if left := r.filesWith("NARWHAL"); len(left) > 0 {
		t.Errorf("the aside wrote %q", left)
	}
	r.Model.On("remember", model.Call("Write", "file_path", memory, "content", "GANNET"), model.Say("Noted."))
	r.turn("remember this")
	r.Model.On("read it", model.Call("Bash", "command", "cat "+memory), model.Say("Read."))
	wantEqual(t, "what the main thread wrote and an aside reads", r.ask("read it")[0].Aside.Steps[0].Tool.Output, "GANNET")
}

func TestAsideCannotMessageASessionOrStartLastingWork(t *testing.T) {
	r := permissive(t)
	for name, call := range map[string]model.Reply{
		"message":    model.Call("SendMessage", "to", "project", "message", "NARWHAL", "summary", "hello"),
		"resume":     model.Call("Bash", "command", "claude -p --continue NARWHAL"),
		"schedule":   model.Call("CronCreate", "cron", "* * * * *", "prompt", "NARWHAL"),
		"monitor":    model.Call("Monitor", "command", "sleep 600", "description", "watch", "timeout_ms", 60000),
		"background": model.Call("Bash", "command", "sleep 600", "run_in_background", true),
		"worktree":   model.Call("EnterWorktree", "name", "side"),
	} {
		r.Model.On("try "+name, call, model.Say("Tried."))
		step := r.ask("try " + name)[0].Aside.Steps[0]
		wantIn(t, step.Tool.Output, "A side question can't")
	}
	r.turn("Next")
	wantOut(t, r.request("Next").Body, "NARWHAL")
}

func TestNothingThatAnAsideStartsOutlivesIt(t *testing.T) {
	r := permissive(t)
	r.Model.On("daemon", model.Call("Bash", "command", "setsid nohup sleep 601 >/dev/null 2>&1 & echo started"), model.Say("Started."))
	wantIn(t, r.ask("daemon")[0].Aside.Steps[0].Tool.Output, "started")
	wantEqual(t, "what is left", len(r.processes("sleep 601")), 0)
}

func TestAsideLeavesNoFileEvenWhenCutOff(t *testing.T) {
	r := permissive(t)
	r.Model.On("dig", model.Call("Bash", "command", "yes NARWHAL | head -c 200000"), model.Say("Dug."))
	r.Model.On("spill",
		model.Call("Bash", "command", "yes NARWHAL | head -c 200000"),
		model.Call("Agent", "description", "dig", "prompt", "dig for NARWHAL", "subagent_type", "general-purpose"),
		model.Reply{Text: "Holding.", Gate: "never"})
	outcome := r.asking("spill NARWHAL")
	r.Asides.Stop(r.rowWith("Holding.").SidechainGroupID)
	must(t, outcome())
	wantIn(t, r.request("spill").Body, "Dug.")
	if left := r.filesWith("NARWHAL"); len(left) > 0 {
		t.Errorf("the aside is on disk in %q", left)
	}
	transcripts, _ := filepath.Glob(filepath.Join(r.Home, ".claude/projects/*/*-*"))
	wantEqual(t, "what the projects folder holds", strings.Join(transcripts, " "), r.transcript())
}

func TestQuestionIsNeverRunAsACommand(t *testing.T) {
	r := newRig(t)
	r.write("project/.claude/commands/deploy.md", "Deploy to PRODUCTION")
	r.turn("Start")
	for _, text := range []string{"/clear", "/compact", " /deploy now", "/tmp is full, why?"} {
		r.ask(text)
		wantEqual(t, "the last text", r.request(text).Prompt, text)
	}
	wantRefusal(t, r.Sessions.Send(r.id, "/btw is this on the main thread?", nil, 0), "side question")
}

func TestUsersHooksCanTellAnAside(t *testing.T) {
	r := newRig(t)
	log := filepath.Join(r.Root, "hook.log")
	r.write(".claude/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"echo aside=$ASIDES_ASIDE >> `+log+`"}]}]}}`)
	r.turn("Start")
	r.ask("why")
	said, _ := os.ReadFile(log)
	wantEqual(t, "the hook's log", string(said), "aside=\naside=1\n")
}

func TestNothingRunsInAFolderBeforeItIsTrusted(t *testing.T) {
	r := newRig(t)
	ran := filepath.Join(r.Root, "ran")
	r.write("stranger/.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch `+ran+`"}]}]}}`)
	session, err := r.Sessions.Create("~/stranger", "claude", chat.Choices{})
	must(t, err)
	r.id = session.ID
	wantRefusal(t, r.Sessions.Send(r.id, "Hello", nil, 0), "Trust this folder")
	_, err = r.Sessions.SuggestFiles(r.id, "a")
	wantRefusal(t, err, "Trust this folder")
	_, err = r.Accounts.Catalog("claude", session.Folder)
	must(t, err)
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("the folder's hook ran")
	}
	must(t, r.Sessions.Trust(r.id))
	r.turn("Hello")
	_, err = os.Stat(ran)
	must(t, err)
	r.restart()
	again, err := r.Sessions.Create("~/stranger", "claude", chat.Choices{})
	must(t, err)
	wantEqual(t, "trust in a second session", again.Trusted, true)
}
