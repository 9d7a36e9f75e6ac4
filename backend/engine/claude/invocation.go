package claude

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

type object = map[string]any

// invocation is how one CLI is started.
type invocation struct {
	// folder is where it works, if that is not the project's.
	folder string
	args   []string
	// settings and env go in a private file, which beats the user's own settings and environment.
	settings object
	env      map[string]string
}

var protocol = []string{
	"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
	"--include-partial-messages", "--forward-subagent-text", "--permission-prompt-tool", "stdio",
}

// mainInvocation carries on a conversation under the given id. Neither a resumed conversation nor a
// fork inherits the effort, the permission mode or the grants, so all are passed every time.
func mainInvocation(launch engine.Launch, id string) invocation {
	var args []string
	// With the value attached, one that starts with a dash is not read as a flag.
	option := func(flag, value string) {
		if value != "" {
			args = append(args, flag+"="+value)
		}
	}
	option("--resume", launch.ConversationID)
	if launch.Branch {
		args = append(args, "--fork-session")
		option("--resume-session-at", launch.BranchAt)
	}
	if id != launch.ConversationID {
		option("--session-id", id)
	}
	folders := launch.Grants.Folders
	if launch.Project != "" && launch.Project != launch.Folder {
		option("--project-config-root", launch.Project)
		folders = append([]string{launch.Project}, folders...)
	}
	option("--model", launch.Choices.Model)
	option("--effort", launch.Choices.Effort)
	option("--permission-mode", launch.Choices.PermissionMode)
	return invocation{folder: launch.Folder, args: args, env: map[string]string{}, settings: object{"permissions": object{
		"allow":                 append([]string{}, launch.Grants.Rules...),
		"additionalDirectories": append([]string{}, folders...),
	}}}
}

// AsideVariable is set to 1 for a fork, so that the user's hooks can tell it from a main thread.
const AsideVariable = "ASIDES_ASIDE"

// forkInvocation has the parent's tools, since removing one would void the cache. Calls are denied instead.
func forkInvocation(plan engine.ForkPlan, id string) invocation {
	plan.Branch = true
	fork := mainInvocation(plan.Launch, id)
	fork.args = append(fork.args, "--no-session-persistence")
	// The CLI rejects a budget of 0.
	if plan.BudgetUSD > 0 {
		fork.args = append(fork.args, "--max-budget-usd", strconv.FormatFloat(plan.BudgetUSD, 'f', -1, 64))
	}
	// Near the context limit a fork would compact first: three requests where one was priced.
	maps.Copy(fork.settings, object{"autoCompactEnabled": false, "crossSessionInbound": "refuse"})
	fork.env[AsideVariable] = "1"
	// The CLI's reminders, of its budget for one, would go ahead of the cache mark and differ from one fork to the next.
	fork.env[noRemindersVariable] = "1"
	if plan.Metered() {
		// An unstreamed retry and the advisor both spend before anything of it can be seen.
		fork.env["CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK"] = "1"
		fork.env["CLAUDE_CODE_DISABLE_ADVISOR_TOOL"] = "1"
	}
	if plan.MaxOutput > 0 {
		fork.env[maxOutputVariable] = strconv.Itoa(plan.MaxOutput)
	}
	return fork
}

const (
	maxOutputVariable   = "CLAUDE_CODE_MAX_OUTPUT_TOKENS"
	extraBodyVariable   = "CLAUDE_CODE_EXTRA_BODY"
	noRemindersVariable = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
)

// teachPrice makes the CLI's budget count real dollars for a model that it would price as Opus. The
// CLI takes prices only from a host that manages its provider.
func (i *invocation) teachPrice(model string, rate provider.Rate) {
	perMillion := func(thousand chat.Usage) float64 { return 1000 * rate.Cost(thousand) }
	write := perMillion(chat.Usage{CacheWrite: 1000})
	bare, _, _ := strings.Cut(model, "[")
	pricing, _ := json.Marshal(object{"modelPricing": object{"overrides": object{bare: object{
		"input": perMillion(chat.Usage{Input: 1000}), "output": perMillion(chat.Usage{Output: 1000}),
		"cacheRead": perMillion(chat.Usage{CacheRead: 1000}), "cacheWrite": write, "cacheWrite5m": write,
		"cacheWrite1h": perMillion(chat.Usage{CacheWriteHour: 1000}),
	}}}})
	i.args = append(i.args, "--managed-settings", string(pricing))
	i.env["CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"] = "1"
}

// probeInvocation runs neither the user's hooks nor their MCP servers.
func probeInvocation(id string) invocation {
	return invocation{
		args:     []string{"--session-id=" + id, "--no-session-persistence", "--strict-mcp-config"},
		settings: object{"disableAllHooks": true, "crossSessionInbound": "refuse"},
		env:      map[string]string{},
	}
}
