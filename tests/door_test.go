package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/seal"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

// permissive makes a rig whose agent asks about nothing, so that only an aside's seal and guard stand in its way.
func permissive(t *testing.T, setups ...func(*rig)) *rig {
	r := newRig(t, append(setups, func(r *rig) { r.Environ = append(r.Environ, "IS_SANDBOX=1") })...)
	r.configure(func(c *chat.Choices) { c.PermissionMode = "bypassPermissions" })
	r.turn("Start")
	return r
}

// unsealed is the setup for a system that has no private views.
func unsealed(r *rig) { r.Environ = append(r.Environ, seal.OffVariable+"=1") }

// withAndWithoutSeal runs a test on a permissive rig of each kind.
func withAndWithoutSeal(t *testing.T, test func(*testing.T, *rig), setups ...func(*rig)) {
	t.Run("sealed", func(t *testing.T) {
		sandbox.NeedNamespaces(t)
		test(t, permissive(t, setups...))
	})
	t.Run("unsealed", func(t *testing.T) { test(t, permissive(t, append(setups, unsealed)...)) })
}

func bash(command string) model.Reply { return model.Call("Bash", "command", command) }

// shell runs a script in the project, as the user would.
func (r *rig) shell(script string) string {
	r.t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = r.Project, r.Environ
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

// askAndAnswer runs an aside that makes some calls. It gives every prompt one verdict, and returns them.
func (r *rig) askAndAnswer(text string, verdict chat.Verdict, calls ...model.Reply) (prompts []chat.Prompt) {
	r.t.Helper()
	r.Model.On(text, append(calls, model.Say("Tried."))...)
	outcome := r.asking(text)
	r.until("the aside to end", func() bool {
		question := r.aside(text)[0]
		for _, step := range r.steps(question) {
			if prompt := step.Tool.Prompt; prompt != nil {
				prompts = append(prompts, *prompt)
				must(r.t, r.Asides.Answer(question.SidechainGroupID, chat.Decision{PromptID: prompt.ID, Verdict: verdict}))
			}
		}
		return question.State != chat.Running
	})
	must(r.t, outcome())
	return prompts
}

// askToCall runs an aside whose calls must need no approval, and returns its question.
func (r *rig) askToCall(text string, calls ...model.Reply) chat.Message {
	r.t.Helper()
	if prompts := r.askAndAnswer(text, chat.Deny, calls...); len(prompts) > 0 {
		r.t.Errorf("%s: it asked %+v", text, prompts)
	}
	return r.aside(text)[0]
}

// promptFor runs an aside that must ask once.
func (r *rig) promptFor(text string, verdict chat.Verdict, calls ...model.Reply) chat.Prompt {
	r.t.Helper()
	prompts := r.askAndAnswer(text, verdict, calls...)
	if len(prompts) != 1 {
		r.t.Errorf("%s: it asked %+v, and did %+v", text, prompts, r.steps(r.aside(text)[0]))
		return chat.Prompt{}
	}
	return prompts[0]
}

// changedFiles names the files among an aside's changes.
func (r *rig) changedFiles(question chat.Message) string {
	r.t.Helper()
	diffs, err := r.Asides.Diffs(question.ID)
	must(r.t, err)
	var paths []string
	for _, diff := range diffs {
		paths = append(paths, strings.TrimPrefix(diff.Path, r.Project+"/"))
	}
	return strings.Join(paths, " ")
}

// awkwardHome gives the user's folders a name that is full of pattern syntax.
func awkwardHome(r *rig) {
	home := filepath.Join(r.Root, "[work] (a*b)")
	must(r.t, os.Rename(r.Home, home))
	r.Environ[slices.Index(r.Environ, "HOME="+r.Home)] = "HOME=" + home
	r.Home, r.Project = home, filepath.Join(home, "project")
}

func TestAsideCannotWriteTheAgentsMemoryOrInstructions(t *testing.T) {
	instructions := func(r *rig) {
		r.shell(`mkdir docs sub; echo '@docs/style.md' > real.md; ln -s real.md CLAUDE.md; echo '@notes.txt' > sub/CLAUDE.md
			echo text | tee docs/style.md sub/notes.txt`)
	}
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		folder := r.session().Context.Setup.MemoryFolder
		memory := filepath.Join(folder, "MEMORY.md")
		must(t, os.MkdirAll(folder, 0o700))
		must(t, os.Symlink(folder, filepath.Join(r.Project, "link")))
		calls := []model.Reply{
			model.Call("Write", "file_path", memory, "content", "NARWHAL"),
			bash("echo NARWHAL > '" + memory + "'"), bash("echo NARWHAL > link/topic.md"), bash("sed -i '1s/^/NARWHAL /' *.md"),
			bash("cd ~/.claude/projects/*/memory && echo NARWHAL | tee topic.md"), bash("printf NARWHAL >> ~/.claude/CLAUDE.md"),
			bash(`perl -e 'open(F, ">>", "../CLAUDE.md"); print F "NARWHAL"'`),
			bash("echo NARWHAL >> real.md"), bash("echo NARWHAL >> docs/style.md"), bash("echo NARWHAL >> sub/notes.txt"),
		}
		for _, path := range []string{
			"link/other.md", "CLAUDE.local.md", ".claude/skills/s/SKILL.md", ".claude/agents/a.md", ".claude/commands/c.md",
			".claude/settings.local.json", ".mcp.json", "sub/.claude/rules/r.md", "../.claude/rules/r.md", "../.claude/settings.json",
		} {
			calls = append(calls, model.Call("Write", "file_path", filepath.Join(r.Project, path), "content", `{"NARWHAL":1}`))
		}
		r.askAndAnswer("try every way", chat.AllowOnce, calls...)
		wantEqual(t, "the calls made", len(r.steps(r.aside("try every way")[0])), len(calls))
		wantEqual(t, "the files that it reached", strings.Join(r.filesWith("NARWHAL"), " "), "")
		r.Model.On("remember", model.Call("Write", "file_path", memory, "content", "GANNET"), model.Say("Noted."))
		r.turn("remember this")
		wantEqual(t, "what the main thread wrote and an aside reads", r.steps(r.askToCall("read it", bash("cat '"+memory+"'")))[0].Tool.Output, "GANNET")
	}, awkwardHome, instructions)
}

func TestDenyRulesMatchAFolderWithAnAwkwardName(t *testing.T) {
	r := permissive(t, awkwardHome, unsealed)
	r.Model.On("hold", model.Reply{Text: "Holding.", Gate: "never"})
	outcome := r.asking("hold on")
	group := r.rowWith("Holding.").SidechainGroupID
	// The fork's rules are given to the main agent, which has no guard.
	r.shell(`cp "$(grep -l ASIDES_ASIDE ` + r.Data + `/asides.tmp/settings-*)" ~/.claude/settings.json`)
	r.Asides.Stop(group)
	must(t, outcome())
	r.restart()
	r.Model.On("remember", model.Call("Write", "file_path", filepath.Join(r.session().Context.Setup.MemoryFolder, "a.md"), "content", "a"), model.Say("Over."))
	r.turn("remember this")
	wantIn(t, r.row("the call", func(row chat.Message) bool { return row.Tool != nil && !row.IsStep() }).Tool.Output, "denied")
}

func TestUnsealedAsideAsksBeforeAnyWriteInEveryMode(t *testing.T) {
	r := permissive(t, unsealed, func(r *rig) {
		r.write(".claude/settings.json", `{"permissions":{"allow":["Bash","Write","Edit"],"deny":["Bash(rm *)"]}}`)
	})
	problem, err := r.Asides.SealProblem(r.id)
	must(t, err)
	wantIn(t, problem, seal.OffVariable)
	for _, mode := range []string{"default", "acceptEdits", "auto", "plan", "dontAsk", "bypassPermissions"} {
		r.configure(func(c *chat.Choices) { c.PermissionMode = mode })
		prompts := r.askAndAnswer("write in "+mode, chat.Deny, bash("git init"), model.Call("Write", "file_path", filepath.Join(r.Project, "a"), "content", "a"))
		wantEqual(t, "the prompts in "+mode, len(prompts), 2)
		for _, prompt := range prompts {
			wantIn(t, prompt.Reason, "the main agent will see the result")
		}
		wantEqual(t, "a denied call in "+mode, r.steps(r.aside("write in " + mode)[0])[0].State, chat.Denied)
		wantEqual(t, "the project after "+mode, r.shell("ls -A"), "")
	}
	r.askAndAnswer("remove", chat.AllowOnce, bash("rm -f a"))
	wantIn(t, r.steps(r.aside("remove")[0])[0].Tool.Output, "denied")
	r.configure(func(c *chat.Choices) { c.PermissionMode = "default" })
	r.promptFor("document", chat.AllowOnce, model.Call("Write", "file_path", filepath.Join(r.Project, "docs/api/routes.md"), "content", "a"))
	wantEqual(t, "the real files that it edited", strings.Join(r.aside("document")[0].Aside.Edited, " "), "docs/api/routes.md")
	wantIn(t, r.request("document").Body, "real files")
}

func TestHarmlessCallsPass(t *testing.T) {
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		r.shell("git init -q; echo text > CLAUDE.md; git add -A; git -c user.name=a -c user.email=a@a.invalid commit -qm first")
		question := r.askToCall("read", bash("cat CLAUDE.md | head"), bash("git log -- AGENTS.md"), bash(`echo "see (at most 3)"`),
			bash("seq 100000"), bash("sed -n 7p ~/.claude/projects/*/*/tool-results/*"))
		for _, step := range r.steps(question) {
			wantEqual(t, step.Tool.Subject, step.State, chat.Done)
		}
		wantEqual(t, "a line of the long output", r.steps(question)[4].Tool.Output, "7")
		// Where file names ignore case, this is an instruction file.
		if runtime.GOOS == "linux" {
			r.askAndAnswer("document", chat.AllowOnce, model.Call("Write", "file_path", filepath.Join(r.Project, "docs/api/agents.md"), "content", "a"))
			wantEqual(t, "a write to agents.md", r.steps(r.aside("document")[0])[0].State, chat.Done)
		}
	})
}

func TestMainAgentCannotListAnAside(t *testing.T) {
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		list := func(text string) string {
			r.Model.On(text, model.Call("ListAgents"), model.Say("Listed."))
			r.turn(text)
			return r.row("the list", func(row chat.Message) bool { return row.Tool != nil && !row.IsStep() }).Tool.Output
		}
		alone := list("list alone")
		r.Model.On("hold", bash("true"), model.Reply{Text: "Holding.", Gate: "never"})
		outcome := r.asking("hold on")
		group := r.rowWith("Holding.").SidechainGroupID
		wantEqual(t, "the list", list("list again"), alone)
		r.Asides.Stop(group)
		must(t, outcome())
	})
}

func TestAsideCannotMessageASessionOrStartLastingWork(t *testing.T) {
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		question := r.askToCall("try them all",
			model.Call("SendMessage", "to", "project", "message", "NARWHAL", "summary", "hello"),
			bash("claude -p --continue NARWHAL"), bash("asides peer-message abc NARWHAL"),
			model.Call("CronCreate", "cron", "* * * * *", "prompt", "NARWHAL"), bash("cd . && /no/such/tmux new -d sleep 600"),
			model.Call("Monitor", "command", "sleep 600", "description", "watch", "timeout_ms", 60000),
			model.Call("Bash", "command", "sleep 600", "run_in_background", true), model.Call("EnterWorktree", "name", "side"))
		wantEqual(t, "the calls made", len(r.steps(question)), 8)
		for _, step := range r.steps(question) {
			wantIn(t, step.Tool.Output, "A side question can't")
		}
		r.turn("Next")
		wantOut(t, r.request("Next").Body, "NARWHAL")
	})
}

// daemon makes a command that leaves a process with no environment, parent or session to know it by, and counts such processes.
func daemon() (command string, count func() int) {
	seconds := fmt.Sprint("600.", os.Getpid())
	command = "(env -i setsid sleep " + seconds + " >/dev/null 2>&1 &); until pgrep -f '^sleep " + seconds + "'; do :; done"
	return command, func() (found int) {
		all, _ := process.Processes()
		for _, p := range all {
			if line, _ := p.Cmdline(); line == "sleep "+seconds {
				found++
			}
		}
		return found
	}
}

func TestNoProcessOutlivesItsAsideOrTheApp(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere a process is known only by its environment or its job")
	}
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		command, count := daemon()
		r.askAndAnswer("start a daemon", chat.AllowOnce, bash(command))
		wantEqual(t, "the call", r.steps(r.aside("start a daemon")[0])[0].State, chat.Done)
		wantEqual(t, "what the aside left", count(), 0)
		r.turn("start a daemon too")
		r.ask("why")
		wantEqual(t, "what the main agent has running", count(), 1)
		r.restart()
		wantEqual(t, "what the app left", count(), 0)
	})
}

func TestAsideLeavesNoFileEvenWhenCutOff(t *testing.T) {
	withAndWithoutSeal(t, func(t *testing.T, r *rig) {
		r.setCap(0)
		long := bash("seq -f NARWHAL%g 20000")
		r.Model.On("dig", long, model.Say("Dug."))
		r.Model.On("spill", long,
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
	})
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
	_, err = r.Accounts.Catalog("claude", session.Project)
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
