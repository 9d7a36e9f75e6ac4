package claude

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// What a metered fork's model is told when a call is denied for its cost.
const (
	noSubagents = "A side question with a cost cap can't start a subagent, since its cost can't be followed. Do the work yourself."
	noSuchSkill = "A side question with a cost cap can't use this skill, since its cost can't be followed. Do the work yourself."
	noRoom      = "This call could take the side question past its cost cap. Answer with what you have."
)

// ownRequests holds the most that each tool which calls a model by itself is known to use. A search runs
// up to eight queries on the fork's model, and a fetch has a small model read 100,000 characters.
var ownRequests = map[string]engine.Billed{
	"WebSearch": {Usage: chat.Usage{Input: 40_000, Output: 2000}, Searches: 8},
	"WebFetch":  {Usage: chat.Usage{Input: 40_000, Output: 2000}, Model: "claude-haiku-4-5"},
}

func startsSubagent(tool string) bool { return tool == "Agent" || tool == "Task" }

// specialSkill matches a skill that runs in a subagent, changes the model or effort, or takes in files or a command's output.
var specialSkill = regexp.MustCompile("(?m)^\\W?(context|agent|model|effort)\\W?\\s*:|!`|```!|(^|\\s)@\\S+\\.\\w")

// plainSkill measures a skill that only adds its text to the conversation. ok is false for any other,
// and for one whose file is not in a usual place, such as a plugin's.
func (e *Engine) plainSkill(project, name string) (tokens int, ok bool) {
	name = strings.TrimPrefix(name, "/")
	if !filepath.IsLocal(name) {
		return 0, false
	}
	for _, root := range []string{filepath.Join(project, ".claude"), e.configFolder()} {
		for _, path := range []string{filepath.Join(root, "skills", name, "SKILL.md"), filepath.Join(root, "commands", name+".md")} {
			text, err := os.ReadFile(path)
			if err != nil {
				continue
			}
			if specialSkill.Match(text) {
				return 0, false
			}
			tokens = max(tokens, chat.Tokens(string(text)))
			ok = true
		}
	}
	return tokens, ok
}
