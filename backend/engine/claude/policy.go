package claude

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine/seal"
	"github.com/asides-app/asides/backend/engine/shell"
)

// callPolicy decides about the calls of a fork that its view would not contain.
type callPolicy struct {
	engine *Engine
	view   *seal.View
	// folders are those that the session works in.
	folders []string
	memory  string
}

// verdict is to deny a call or to ask the user, with the reason. The zero value leaves the call to the session's permissions.
type verdict struct{ decision, reason string }

var (
	noMemory   = verdict{"deny", "A side question can't change the agent's memory or instructions, since the main conversation would read them. Read such files with the Read tool."}
	noMessages = verdict{"deny", "A side question can't message another session."}
	noLasting  = verdict{"deny", "A side question can't start or change anything that outlives it. Do the work in the foreground, or leave it to the main conversation."}

	askUnsealed = verdict{"ask", "This aside has no private copy of the project. If this changes anything, the change is real, and the main agent will see the result."}
	askExternal = verdict{"ask", "This may change something outside the aside's private copy of the project, and the main agent will see the result."}
)

func askOutside(path string) verdict {
	return verdict{"ask", path + " is outside the aside's private copy of the project. A change to it is real, and the main agent will see the result."}
}

var (
	messagingTools = []string{"SendMessage", "PushNotification", "RemoteTrigger", "ReadNotifications"}
	lastingTools   = []string{
		"CronCreate", "CronDelete", "ScheduleWakeup", "Monitor", "EnterWorktree", "ExitWorktree", "Workflow",
		"TeamCreate", "TeamDelete", "TaskCreate", "TaskUpdate", "ProposeGoal",
	}
	// harmlessTools change nothing by themselves. The calls of a subagent or a skill come here in their turn.
	harmlessTools = []string{
		"Read", "Glob", "Grep", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Agent", "Task", "Skill", "SubagentHandback",
		"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TodoWrite", "ReportFindings", "StructuredOutput",
		"TaskGet", "TaskList", "TaskOutput", "TaskStop", "CronList", "ListAgents",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool", "RefreshMcpTools", "WaitForMcpServers",
	}
)

var unsafeInToolName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// judgeMCP trusts a server's word that a tool only reads. What any other tool changes, and where, can't be known.
func judgeMCP(tool string, status gjson.Result) verdict {
	for _, server := range status.Get("mcpServers").Array() {
		for _, offered := range server.Get("tools").Array() {
			name := unsafeInToolName.ReplaceAllString("mcp__"+server.Get("name").Str+"__"+offered.Get("name").Str, "_")
			if name == tool && offered.Get("annotations.readOnly").Bool() {
				return verdict{}
			}
		}
	}
	return verdict{"ask", "This tool's server doesn't say that it only reads. If it changes anything outside the aside, the main agent will see the result."}
}

// judge decides about a call that is made in a folder.
func (p callPolicy) judge(tool string, input gjson.Result, folder string) verdict {
	switch {
	case slices.Contains(messagingTools, tool):
		return noMessages
	case slices.Contains(lastingTools, tool), input.Get("isolation").Str != "", input.Get("team_name").Str != "":
		return noLasting
	case slices.Contains(harmlessTools, tool):
		return verdict{}
	case input.Get("run_in_background").Bool():
		return noLasting
	}
	setting := shell.Setting{Folder: folder, Getenv: p.engine.Host.Getenv, Root: p.view.Root()}
	switch tool {
	case "Bash":
		return p.judgeEffects(shell.Judge(input.Get("command").Str, setting))
	case "PowerShell":
		return p.judgeEffects(shell.JudgeOther(input.Get("command").Str, setting))
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		path := expandHome(p.engine.Host.Home(), input.Get("file_path").Str+input.Get("notebook_path").Str)
		return p.judgeEffects(shell.Effects{MayWrite: true, Writes: []string{absolute(folder, path)}})
	}
	return askExternal
}

func (p callPolicy) judgeEffects(effects shell.Effects) verdict {
	outside := slices.Concat(effects.Writes, slices.DeleteFunc(effects.Mentions, isSystemPath))
	outside = slices.DeleteFunc(outside, p.view.Covers)
	switch {
	case slices.ContainsFunc(effects.Calls, sendsMessage):
		return noMessages
	case effects.Lasting:
		return noLasting
	case p.anyRemembered(outside, effects.Writes):
		return noMemory
	case effects.MayWrite && p.view.Problem() != "":
		return askUnsealed
	case len(outside) > 0:
		return askOutside(p.view.Resolve(outside[0]))
	case effects.External:
		return askExternal
	}
	return verdict{}
}

func sendsMessage(call []string) bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(call, func(word string) bool {
			name, _, _ := strings.Cut(word, "=")
			return slices.Contains(words, name)
		})
	}
	namesSocket := slices.ContainsFunc(call, func(word string) bool { return strings.Contains(word, socketFolder+"/") })
	return namesSocket || has("peer-message") || has("claude") && has("--resume", "--continue", "-r", "-c")
}

var systemFolders = []string{"bin", "dev", "lib", "nix", "proc", "sys", "usr"}

// isSystemPath reports whether an argument names something that programs only read, or is no path at all, like "/api/users".
func isSystemPath(path string) bool {
	rest, rooted := strings.CutPrefix(path, "/")
	if !rooted {
		return false
	}
	top, _, _ := strings.Cut(rest, "/")
	_, err := os.Stat("/" + top)
	return err != nil || top == "" || slices.Contains(systemFolders, top)
}

// anyRemembered reports whether the CLI would read one of some paths back to an agent.
func (p callPolicy) anyRemembered(paths, surelyWritten []string) bool {
	if len(paths) == 0 {
		return false
	}
	// The instructions are looked up anew, and also where the paths are: a subfolder may have its own.
	folders := slices.Clone(p.folders)
	for _, path := range paths {
		folders = append(folders, filepath.Dir(p.view.Resolve(path)))
	}
	var remembered []string
	for _, path := range append(p.engine.instructionsFor(folders...), p.engine.configFolder(), p.memory) {
		if path != "" {
			remembered = append(remembered, foldCase(seal.Resolve(path)))
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		target := p.view.Resolve(path)
		// A skill's script is named in order to run it.
		if !slices.Contains(surelyWritten, path) && isScript(target) {
			return false
		}
		holdsTarget := func(folder string) bool { return seal.Contains(folder, foldCase(target)) }
		return hasInstructionName(filepath.Clean(path)) || hasInstructionName(target) || slices.ContainsFunc(remembered, holdsTarget)
	})
}

func isScript(path string) bool {
	return slices.Contains([]string{".py", ".js", ".mjs", ".ts", ".sh", ".rb"}, filepath.Ext(path))
}

// denyRules has the CLI, which reads commands in its own way, also keep the fork out of the memory that the view does not cover.
func (p callPolicy) denyRules() []string {
	folders := []string{p.memory}
	for _, name := range stateFolders {
		folders = append(folders, filepath.Join(p.engine.configFolder(), name))
	}
	rules := []string{}
	for _, folder := range folders {
		if folder != "" && !p.view.Covers(folder) {
			rules = append(rules, denyRule(filepath.Clean(folder)))
		}
	}
	return rules
}

var patternSyntax = regexp.MustCompile(`[\\*?\[\]]`)

// denyRule forbids edits in a folder. A rule has a gitignore pattern, after two slashes, and with C: as /c.
func denyRule(folder string) string {
	volume := filepath.VolumeName(folder)
	path := strings.ToLower(strings.TrimSuffix(volume, ":")) + filepath.ToSlash(folder[len(volume):])
	pattern := patternSyntax.ReplaceAllString(strings.TrimPrefix(path, "/"), `\$0`)
	return "Edit(" + ruleEscapes.Replace("//"+pattern+"/**") + ")"
}
