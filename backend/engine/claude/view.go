package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/history"
	"github.com/asides-app/asides/backend/engine/seal"
)

// stateFolders, in the config folder, hold what one conversation leaves for another.
var stateFolders = []string{"projects", "plans", "tasks", "teams", "agent-memory", "sessions", "shell-snapshots", "session-env"}

// viewPlan says what a fork's view covers.
func (e *Engine) viewPlan(launch engine.Launch, memory string) seal.Plan {
	folders := slices.Concat(projectFolders(launch), launch.Grants.Folders, e.extraFolders(launch))
	return seal.Plan{
		Working: launch.Folder, Folders: folders, Config: e.configFolder(),
		Unkept:   append(e.inTempFolders(ownTempFolder), memory),
		Private:  slices.Concat(e.configParts(), e.inTempFolders(ownTempFolder), []string{memory}),
		ReadOnly: e.instructionsFor(folders...),
		Emptied:  e.inTempFolders(socketFolder),
	}
}

func projectFolders(launch engine.Launch) []string {
	return slices.Compact([]string{launch.Folder, projectOf(launch)})
}

// extraFolders lists the folders that the user's settings add to every session.
func (e *Engine) extraFolders(launch engine.Launch) (folders []string) {
	for _, project := range projectFolders(launch) {
		for _, file := range e.settingsFiles(project) {
			for _, folder := range gjson.Parse(readSetting(file, "[permissions.additionalDirectories]")).Array() {
				folders = append(folders, absolute(project, expandHome(e.Host.Home(), folder.Str)))
			}
		}
	}
	return folders
}

// configParts lists the subfolders of the config folder, but for the sign-in's locks.
func (e *Engine) configParts() (parts []string) {
	entries, _ := os.ReadDir(e.configFolder()) // Without it there is no conversation to fork either.
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".lock") {
			parts = append(parts, filepath.Join(e.configFolder(), name))
		}
	}
	return parts
}

// makeConfigParts makes the folders that the CLI would read if they were there. Only one that exists can be covered.
func (e *Engine) makeConfigParts(memory string) {
	for _, name := range slices.Concat(stateFolders, configSubfolders) {
		_ = os.Mkdir(filepath.Join(e.configFolder(), name), 0o700) // The policy denies writes to one that is not covered.
	}
	if memory != "" && !seal.Contains(e.configFolder(), memory) {
		_ = os.MkdirAll(memory, 0o700)
	}
}

// SealProblem implements engine.Sealer.
func (e *Engine) SealProblem(launch engine.Launch) string {
	return seal.Check(e.Host, e.Scratch, e.viewPlan(launch, ""))
}

// seal makes a fork's view and its policy, and adds what they need to its invocation.
func (f *fork) seal(plan engine.ForkPlan, inv *invocation) {
	e := f.engine
	memory := plan.Parent.Setup.MemoryFolder
	if seal.Possible(e.Host) {
		e.makeConfigParts(memory)
	}
	covered := e.viewPlan(plan.Launch, memory)
	f.view = seal.Open(e.Host, e.Scratch, covered)
	f.policy = callPolicy{engine: e, view: f.view, folders: covered.Folders, memory: memory}
	f.launch = f.view.Start

	inv.settings["permissions"].(object)["deny"] = f.policy.denyRules()
	// Otherwise `git status` rewrites the index.
	inv.env["GIT_OPTIONAL_LOCKS"] = "0"
}

// afterStart hides the fork from other sessions, and prepares for the next fork.
func (f *fork) afterStart() {
	f.unregister()
	if f.view.Root() != "" {
		// Another fork is likely. Its launcher starts once this one's question is out of the way.
		f.engine.Host.ExpectLauncher(100*time.Millisecond, 3*time.Minute)
	}
}

// unregister deletes the file by which the main agent's ListAgents would find the fork, unless the
// fork wrote it in its view. The file is named after a process, which may be the child of the one started.
func (f *fork) unregister() {
	registry := filepath.Join(f.engine.configFolder(), "sessions")
	if f.view.Covers(registry) {
		return
	}
	for _, path := range history.Glob(registry, "*.json") {
		about, _ := os.ReadFile(path) // It goes when its CLI ends.
		if gjson.GetBytes(about, "sessionId").Str == f.throwAwayID {
			_ = os.Remove(path)
		}
	}
}

// viewNote tells the model what becomes of its edits.
func (f *fork) viewNote() string {
	if f.view.Problem() != "" {
		return engine.UnsealedNote
	}
	return engine.SealedNote
}

// View implements engine.SealedFork.
func (f *fork) View() engine.View { return f.view }

// Close implements engine.Process.
func (f *fork) Close(sweep bool) {
	f.process.Close(sweep)
	f.view.Close()
}
