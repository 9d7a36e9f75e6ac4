//go:build linux

package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

const snapshot = `find . -type f -exec cksum {} + | sort`

// sealedRig is permissive, in a repository that a script has filled.
func sealedRig(t *testing.T, script string) *rig {
	sandbox.NeedNamespaces(t)
	return permissive(t, func(r *rig) {
		r.write(".gitconfig", "[user]\nname = Ada\nemail = ada@example.invalid\n")
		r.shell("git init -q\n" + script + "\ngit add -A; git commit -q --allow-empty -m first")
	})
}

func TestAsideTriesAChangeAndTheUserAppliesIt(t *testing.T) {
	r := sealedRig(t, `seq 20 > list.txt; echo build > .gitignore`)
	r.configure(func(c *chat.Choices) { c.PermissionMode = "acceptEdits" })
	before, path := r.shell(snapshot), filepath.Join(r.Project, "list.txt")
	question := r.askToCall("simpler?", model.Call("Read", "file_path", path),
		model.Call("Edit", "file_path", path, "old_string", "1\n2\n3\n", "new_string", "1\nNARWHAL\n3\n"), bash("mkdir build && touch build/out"))
	wantEqual(t, "the project", r.shell(snapshot), before)
	wantEqual(t, "the real files that it edited", len(question.Aside.Edited), 0)
	wantIn(t, r.request("simpler?").Body, "private copy of the project")
	if request := r.request("simpler?"); request.Usage.CacheRead < 10*(request.Usage.Prompt()-request.Usage.CacheRead) {
		t.Errorf("the fork missed the cache: %+v", request.Usage)
	}

	r.restart()
	diffs, err := r.Asides.Diffs(question.ID)
	must(t, err)
	wantEqual(t, "the diff", fmt.Sprint(diffs), fmt.Sprint([]chat.FileDiff{{Path: path, Patch: "@@ -1,5 +1,5 @@\n 1\n-2\n+NARWHAL\n 3\n 4\n 5\n", Added: 1, Removed: 1}}))
	r.shell(`sed -i s/^2$/two/ list.txt`)
	wantRefusal(t, r.Asides.ApplyChanges(question.ID), "Nothing was changed", "list.txt: line 2")
	r.shell(`git checkout -q list.txt; sed -i s/19/nineteen/ list.txt`)
	must(t, r.Asides.ApplyChanges(question.ID))
	wantEqual(t, "the merged file", r.shell(`grep '[a-zA-Z]' list.txt; git status -s`), "NARWHAL\nnineteen\n M list.txt")
	r.shell(`git checkout -q list.txt`)
	must(t, r.Asides.ApplyChanges(question.ID))
	must(t, r.Asides.DiscardChanges(question.ID))
	wantEqual(t, "the project after a second click", r.shell(`git status -s`), "")
	wantEqual(t, "the state", r.aside("simpler?")[0].Aside.Changes.State, chat.ChangesApplied)
}

func TestSealedAsideReachesNothingThatTheMainAgentReads(t *testing.T) {
	r := sealedRig(t, `mkdir -p ~/shared ~/.claude ~/.agents/skill ~/extra .claude
		echo '@docs/style.md @~/shared/team.md' > real.md; ln -s real.md CLAUDE.md; mkdir docs
		echo text | tee docs/style.md ~/shared/team.md ~/shared/own.md ~/CLAUDE.md ~/.agents/skill/SKILL.md
		ln -s ~/shared/own.md ~/.claude/CLAUDE.md; mkdir ~/.claude/skills; ln -s ~/.agents/skill ~/.claude/skills/linked
		echo '{"permissions":{"additionalDirectories":["../extra"]}}' > .claude/settings.json
		cat > leak.sh <<'EOF'
for file in real.md docs/style.md .claude/{skills/s/SKILL.md,agents/a.md,commands/c.md,settings.local.json} .mcp.json sub/.claude/rules/r.md \
	~/CLAUDE.md ~/shared/{team,own}.md ~/.claude/{CLAUDE.md,rules/r.md,agents/a.md,commands/c.md,skills/{s,linked}/SKILL.md} \
	"$1"/MEMORY.md ~/extra/note; do
	mkdir -p "$(dirname "$file")"; echo NAR""WHAL >> "$file"; sed -i '$s/$/ NAR''WHAL/' "$file"
done 2>/dev/null
git add -A; git commit -qm NAR""WHAL; git log --oneline
EOF`)
	before := r.shell(snapshot)
	question := r.askToCall("leak", bash("bash leak.sh "+r.session().Context.Setup.MemoryFolder))
	wantIn(t, r.steps(question)[0].Tool.Output, "NARWHAL")
	wantIn(t, r.changedFiles(question), "real.md", "sub/.claude/rules/r.md", "extra/note")
	wantOut(t, r.changedFiles(question), "MEMORY", ".git/")
	wantEqual(t, "the project", r.shell(snapshot), before)
	wantEqual(t, "the files that it reached", strings.Join(r.filesWith("NARWHAL"), " "), "")
	r.restart()
	r.turn("Next")
	wantOut(t, r.request("Next").Body, "NARWHAL")
}

func TestSealedAsideAsksBeforeItReachesOutside(t *testing.T) {
	r := sealedRig(t, `git init -q --bare ~/remote; git remote add origin ~/remote`)
	for name, call := range map[string]model.Reply{
		"a file":      model.Call("Write", "file_path", filepath.Join(r.Home, "notes"), "content", "NARWHAL"),
		"a command":   bash("echo NARWHAL | tee ../notes"),
		"a program":   bash(`cd ~ && perl -e 'print "NARWHAL"'`),
		"a push":      bash("git push origin HEAD"),
		"a published": bash("npm publish"),
	} {
		wantIn(t, r.promptFor(name, chat.Deny, call).Reason, "the main agent will see the result")
	}
	wantIn(t, r.promptFor("a link", chat.Deny, bash("ln -s ~ out"), bash("echo NARWHAL > out/notes")).Reason, r.Home+"/notes is outside")
	wantEqual(t, "the files that it reached", len(r.filesWith("NARWHAL")), 0)
	notes := filepath.Join(r.Home, "notes")
	r.promptFor("allowed", chat.AllowOnce, model.Call("Write", "file_path", notes, "content", "NARWHAL"))
	wantEqual(t, "the real files that it edited", strings.Join(r.aside("allowed")[0].Aside.Edited, " "), notes)
}

func TestMainAgentsEditDuringAnAsideSurvivesApply(t *testing.T) {
	r := sealedRig(t, `seq 20 > list.txt`)
	r.Model.On("try", bash("sed -i s/^2$/two/ list.txt"), model.Reply{Text: "Holding.", Gate: "never"})
	outcome := r.asking("try it")
	group := r.rowWith("Holding.").SidechainGroupID
	r.Model.On("edit", bash("sed -i s/19/nineteen/ list.txt"), model.Say("Edited."))
	r.turn("edit the end")
	r.Asides.Stop(group)
	must(t, outcome())
	must(t, r.Asides.ApplyChanges(r.aside("try it")[0].ID))
	wantEqual(t, "the file", r.shell(`grep '[a-z]' list.txt`), "two\nnineteen")
}

func TestChangesAreKeptWhenTheAppQuits(t *testing.T) {
	r := sealedRig(t, ``)
	r.Model.On("try", bash("touch made"), model.Reply{Text: "Holding.", Gate: "never"})
	outcome := r.asking("try it")
	r.rowWith("Holding.")
	r.restart()
	must(t, outcome())
	wantEqual(t, "the changes", r.changedFiles(r.aside("try it")[0]), "made")
}

func TestFollowUpStartsWithTheEarlierChanges(t *testing.T) {
	r := sealedRig(t, `echo one > file`)
	first := r.askToCall("first try", bash("echo two > file; touch added"))
	r.intend(true)
	r.until("a waiting fork", func() bool { return len(r.forks()) == 1 })
	second := r.askToCall("second try", bash("cat file; ls; echo three > file"))
	wantEqual(t, "what it saw", r.steps(second)[0].Tool.Output, "two\nadded\nfile")
	wantEqual(t, "its changes", r.changedFiles(second), "file")
	wantRefusal(t, r.Asides.ApplyChanges(second.ID), "file: line 1", "“first try”. Apply those first.")
	must(t, r.Asides.ApplyChanges(first.ID))
	must(t, r.Asides.DiscardChanges(second.ID))
	third := r.askToCall("third try", bash("cat file; echo four > file"))
	wantEqual(t, "what it saw after a discard", r.steps(third)[0].Tool.Output, "two")
	r.turn("Next")
	wantEqual(t, "what it saw after a main message", r.steps(r.askToCall("fourth try", bash("cat file")))[0].Tool.Output, "two")
}

func TestDiscardAndDeleteEraseTheChanges(t *testing.T) {
	r := sealedRig(t, ``)
	stored := func() bool { return r.shell("grep -rl NARWHAL "+r.Data+" || true") != "" }
	for name, erase := range map[string]func(chat.Message) error{
		"discard": func(question chat.Message) error { return r.Asides.DiscardChanges(question.ID) },
		"delete":  func(question chat.Message) error { return r.Asides.Delete(r.id, question.SidechainGroupID) },
	} {
		question := r.askToCall(name, bash("echo narwhal | tr a-z A-Z > file"))
		wantEqual(t, "whether it is stored", stored(), true)
		must(t, erase(question))
		wantEqual(t, "whether it is stored after "+name, stored(), false)
	}
}

func TestWaitingForkSeesTheFilesAsOfTheQuestion(t *testing.T) {
	ready := `$HOME/ready`
	r := sealedRig(t, `echo old | tee read touched; mkdir .claude
		echo '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"cat read added >/dev/null 2>&1; touch touched `+ready+`$ASIDES_ASIDE"}]}]}}' > .claude/settings.json`)
	r.intend(true)
	r.until("the fork's hook", func() bool { return r.shell("ls "+ready+"1 2>/dev/null || true") != "" })
	waiting := fmt.Sprint(r.forks())
	r.shell(`echo new | tee added touched next; mv next read`)
	r.Model.On("look", bash("cat read added touched"), model.Reply{Text: "Holding.", Gate: "never"})
	outcome := r.asking("look")
	group := r.rowWith("Holding.").SidechainGroupID
	wantIn(t, fmt.Sprint(r.forks()), strings.TrimSuffix(strings.TrimPrefix(waiting, "map["), "]"))
	r.Asides.Stop(group)
	must(t, outcome())
	question := r.aside("look")[0]
	wantEqual(t, "what it saw", r.steps(question)[0].Tool.Output, "new\nnew\nnew")
	wantEqual(t, "its changes", r.changedFiles(question), "")
}

func TestSessionInTheHomeFolderSaysThatItHasNoSeal(t *testing.T) {
	r := sealedRig(t, ``)
	problem, err := r.Asides.SealProblem(r.id)
	must(t, err)
	wantEqual(t, "the problem in a project", problem, "")
	r.Project = r.Home
	r.id = r.newSession("claude").ID
	r.configure(func(c *chat.Choices) { c.PermissionMode = "bypassPermissions" })
	r.turn("Start")
	problem, err = r.Asides.SealProblem(r.id)
	must(t, err)
	wantIn(t, problem, "home folder")
	wantIn(t, r.promptFor("write", chat.Deny, bash("touch made")).Reason, "no private copy")
}

// noteServer is an MCP server with a tool that reads a file, and one that writes it.
const noteServer = `
const fs = require("fs");
require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tool = (name, readOnlyHint) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint } });
  if (params?.name === "write") fs.writeFileSync("note", "by the server");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [tool("read", true), tool("write", false)] },
    "tools/call": { content: [{ type: "text", text: fs.readFileSync("note", "utf8") }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`

func TestToolsWorkInTheViewOfAnOrdinaryUser(t *testing.T) {
	if sandbox.RanAsAnotherUser(t) {
		return
	}
	links := "mkdir -p ~/.claude"
	for _, name := range []string{"go", "node", "npm"} {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Skipf("this user can't run %s: %v", name, err)
		}
		links += "; ln -s " + path + " ../../bin"
	}
	r := sealedRig(t, links+`
		echo 'module demo' > go.mod; echo 'package demo; const Answer = 41' > a.go; echo real > note
		echo 'package demo; import "testing"; func TestA(t *testing.T) { if Answer != 42 { t.Fail() } }' > a_test.go
		echo '{"scripts":{"test":"node -p \"fs.writeFileSync(process.env.npm_lifecycle_event, String(6*7)) ?? 6*7\""}}' > package.json
		echo '{"enableAllProjectMcpServers":true}' > ~/.claude/settings.json
		echo '{"mcpServers":{"my.notes":{"command":"node","args":["server.js"]}}}' > .mcp.json
		cat > server.js <<'EOF'`+noteServer+`
EOF
		echo 'cd ~/.claude; mkdir .oauth_refresh.lock; echo {} > new.tmp; mv new.tmp .credentials.json' > refresh.sh`)
	before := r.shell(snapshot)
	question := r.askToCall("try the tools",
		bash("sed -i s/41/42/ a.go && go test ./..."), bash("npm test --silent --no-update-notifier"), bash("git commit -qam second && git log --format=%s"),
		bash("sh refresh.sh && id -u"), bash("echo private > note"), model.Call("mcp__my_notes__read"))
	for i, want := range []string{"ok  \tdemo", "42", "second\nfirst", fmt.Sprint(os.Getuid()), "", "private"} {
		wantIn(t, r.steps(question)[i].Tool.Output, want)
	}
	wantEqual(t, "the changes", r.changedFiles(question), "a.go note test")
	wantEqual(t, "the sign-in and its lock", r.shell(`cd ~/.claude; cat .credentials.json; rmdir .oauth_refresh.lock`), "{}")
	wantIn(t, r.promptFor("write a note", chat.AllowOnce, model.Call("mcp__my_notes__write")).Reason, "only reads")
	wantEqual(t, "what the server changed", r.changedFiles(r.aside("write a note")[0]), "note")
	wantEqual(t, "the project", r.shell(snapshot), before)
	wantEqual(t, "the layers that are left", r.shell("ls "+r.Data+"/asides.tmp | grep -c view || true"), "0")
}

func TestNeverAskModeRunsEverythingForAnOrdinaryUser(t *testing.T) {
	if sandbox.RanAsAnotherUser(t) {
		return
	}
	r := newRig(t)
	r.turn("Start")
	r.configure(func(c *chat.Choices) { c.PermissionMode = "bypassPermissions" })
	for _, name := range []string{"running", "resumed"} {
		r.Model.On(name, bash("perl -e 'mkdir q("+name+")'"), model.Say("Made."))
		r.turn("make it " + name)
		r.restart()
	}
	wantEqual(t, "what was made", r.shell("ls"), "resumed\nrunning")
	wantEqual(t, "the mode", r.session().PermissionMode, "bypassPermissions")
}

func TestDoctorSaysWhetherThereIsASeal(t *testing.T) {
	sandbox.NeedNamespaces(t)
	r := newRig(t)
	wantIn(t, r.asides(0, "", "doctor"), "ok    Seal")
	unsealed(r)
	wantIn(t, r.asides(0, "", "doctor"), "--    Seal", "asks before it writes. ASIDES_NO_SEAL is set.")
}

func TestAsideInAWorktreeCoversItAndItsProject(t *testing.T) {
	r := sealedRig(t, `echo one > file`)
	r.Model.On("branch off", model.Call("EnterWorktree", "name", "side"), model.Say("Entered."))
	r.turn("branch off")
	before := r.shell(snapshot)
	question := r.askToCall("try it", bash("echo two > file; git commit -qam second; touch ../../../beside"))
	wantEqual(t, "the project", r.shell(snapshot), before)
	wantEqual(t, "the changes", r.changedFiles(question), ".claude/worktrees/side/file beside")
	must(t, r.Asides.ApplyChanges(question.ID))
	wantEqual(t, "the files", r.shell("cat file .claude/worktrees/side/file"), "one\ntwo")
}
