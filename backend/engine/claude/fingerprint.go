package claude

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/asides-app/asides/backend/engine"
)

// Fingerprint implements engine.Forker.
func (e *Engine) Fingerprint(plan engine.ForkPlan) engine.Fingerprint {
	project := projectOf(plan.Launch)
	tools := e.toolsDigest(project)
	readAtStart := append(e.settingsFiles(project), filepath.Join(e.configFolder(), "CLAUDE.md"), filepath.Join(project, "CLAUDE.md"))
	found := engine.Fingerprint{
		Conversation: stamp(e.Transcript(project, plan.ConversationID)),
		Settings:     fmt.Sprintf("%q", []string{tools, stamp(readAtStart...), plan.Parent.Setup.MemoryFolder, noteOf(plan)}),
	}
	switch {
	case tools != plan.Parent.Setup.Tools:
		found.CacheDoubt = "tools or CLI changed"
	case losesAdvisor(plan):
		found.CacheDoubt = "the advisor is off in asides"
	}
	return found
}

func projectOf(launch engine.Launch) string { return cmp.Or(launch.Project, launch.Folder) }

// losesAdvisor reports whether the parent has the advisor tool and the fork does not.
func losesAdvisor(plan engine.ForkPlan) bool { return plan.Parent.Setup.Advisor && plan.Metered() }

// noteOf is what a fork is told ahead of the question.
func noteOf(plan engine.ForkPlan) string {
	if losesAdvisor(plan) {
		return plan.Note + "\nThe advisor is off for this side question, since its cost can't be followed. Work it out yourself."
	}
	return plan.Note
}
