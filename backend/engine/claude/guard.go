package claude

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// guard decides which of a fork's calls would reach the main thread or outlive the aside.
type guard struct {
	project string
	// folders hold what the CLI reads back to an agent later.
	folders []string
}

func newGuard(config, project, memory string) guard {
	g := guard{project: project}
	for _, name := range []string{"projects", "plans", "tasks", "teams", "rules", "agent-memory"} {
		g.folders = append(g.folders, filepath.Join(config, name))
	}
	for _, name := range []string{"rules", "agent-memory", "agent-memory-local"} {
		g.folders = append(g.folders, filepath.Join(project, ".claude", name))
	}
	if memory != "" {
		g.folders = append(g.folders, filepath.Clean(memory))
	}
	return g
}

const (
	noMemory   = "A side question can't change the agent's memory or instructions, since the main conversation would read them. Read such files with the Read tool."
	noMessages = "A side question can't message another session."
	noLasting  = "A side question can't start or change anything that outlives it. Do the work in the foreground, or leave it to the main conversation."
)

var (
	messaging = []string{"SendMessage", "PushNotification", "RemoteTrigger", "ReadNotifications"}
	lasting   = []string{
		"CronCreate", "CronDelete", "ScheduleWakeup", "Monitor", "EnterWorktree", "ExitWorktree", "Workflow",
		"TeamCreate", "TeamDelete", "TaskCreate", "TaskUpdate", "ProposeGoal",
	}
	instructionFiles = []string{"claude.md", "claude.local.md", "agents.md"}

	mentionsMemory = regexp.MustCompile(`(?i)\b(MEMORY|CLAUDE|CLAUDE\.local|AGENTS)\.md\b|agent-memory|\.claude[/\\](projects|plans|tasks|teams|rules)\b|CLAUDE_CONFIG_DIR`)
	onlyReads      = regexp.MustCompile("^\\s*(cat|head|tail|grep|ls|wc|stat|diff)\\s[^;&|<>`$()\\n]*$")
	sendsMessage   = regexp.MustCompile(`peer-message|cc-socks|` + commandStart + `claude\s(.*\s)?(--resume|--continue|-r|-c)\b`)
	outlives       = regexp.MustCompile(commandStart + `(crontab\s+([^-\s]|-[^l]|-$)|(at|batch|systemd-run|launchctl|schtasks|tmux|screen)\s|git\s+worktree\s+add\b)`)
)

// commandStart matches where a shell expects the name of a program.
const commandStart = "(^|[;&|(`\\n])\\s*((sudo|env|nohup|setsid|exec)\\s+)*(\\S*/)?"

// objection is the reason to deny a call, if there is one.
func (g guard) objection(tool string, input gjson.Result) string {
	switch {
	case slices.Contains(messaging, tool):
		return noMessages
	case slices.Contains(lasting, tool), input.Get("isolation").Str != "", input.Get("team_name").Str != "":
		return noLasting
	}
	switch tool {
	case "Bash", "PowerShell":
		return g.command(input.Get("command").Str, input.Get("run_in_background").Bool())
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		if g.remembered(input.Get("file_path").Str + input.Get("notebook_path").Str) {
			return noMemory
		}
	}
	return ""
}

// command judges by a command's text. Deny rules catch the redirections that this misses, and the
// sweep ends whatever a command leaves running.
func (g guard) command(command string, background bool) string {
	switch {
	case sendsMessage.MatchString(command):
		return noMessages
	case background, outlives.MatchString(command):
		return noLasting
	case onlyReads.MatchString(command):
		return ""
	case mentionsMemory.MatchString(command),
		slices.ContainsFunc(g.folders, func(folder string) bool { return strings.Contains(command, folder) }):
		return noMemory
	}
	return ""
}

// remembered reports whether the CLI would read a file back to an agent.
func (g guard) remembered(path string) bool {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return mentionsMemory.MatchString(rest)
	}
	path = absolute(g.project, path)
	target := resolved(path)
	named := func(path string) bool { return slices.Contains(instructionFiles, strings.ToLower(filepath.Base(path))) }
	return named(path) || named(target) || slices.ContainsFunc(g.folders, func(folder string) bool {
		return within(strings.ToLower(resolved(folder)), strings.ToLower(target)) != strings.ToLower(target)
	})
}

// resolved follows the links in a path, of which the end need not exist yet.
func resolved(path string) string {
	for range 40 {
		if found, err := filepath.EvalSymlinks(path); err == nil {
			return found
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = absolute(filepath.Dir(path), target)
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
