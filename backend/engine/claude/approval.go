package claude

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// hookPatienceSeconds is how long the CLI waits for a fork's hook, which may be waiting for the user.
const hookPatienceSeconds = 7 * 24 * 60 * 60

// applyPolicy answers a PreToolUse hook. A call that the policy lets through goes on to meterCall.
func (f *fork) applyPolicy(id string, input gjson.Result) {
	f.reminders.Do(f.restoreReminders)
	tool := input.Get("tool_name").Str
	arguments := input.Get("tool_input")
	// A write fails only if the CLI has gone, and the sink hears of that.
	answer := func(output object) { _ = f.decide(id, output) }
	follow := func(v verdict) {
		switch v.decision {
		case "deny":
			answer(denial(v.reason))
		case "ask":
			f.askUser(id, input, v.reason)
		default:
			f.meterCall(tool, arguments, answer)
		}
	}
	if !strings.HasPrefix(tool, "mcp__") {
		follow(f.policy.judge(tool, arguments, absolute(f.folder, input.Get("cwd").Str)))
		return
	}
	// With no list of the servers' tools, the user is asked.
	_ = f.send("mcp_status", nil, func(status gjson.Result, _ error) { follow(judgeMCP(tool, status)) })
}

func (f *fork) decide(id string, output object) error {
	output["hookEventName"] = "PreToolUse"
	return f.reply(id, object{"hookSpecificOutput": output})
}

// askUser leaves a hook unanswered, and puts its call to the user. A hook may also answer "ask", but in
// bypassPermissions mode the CLI then runs some calls unasked, such as a redirection through a link.
func (f *fork) askUser(id string, input gjson.Result, reason string) {
	request, _ := json.Marshal(object{ // The input came as JSON.
		"tool_name": input.Get("tool_name").Str, "tool_use_id": input.Get("tool_use_id").Str,
		"input": json.RawMessage(input.Get("tool_input").Raw), "decision_reason": reason,
	})
	f.awaitingUser.Store(id, true)
	f.prompt(id, gjson.ParseBytes(request))
}

// Answer implements engine.Process.
func (f *fork) Answer(decision chat.Decision) error {
	// The files may have changed while the call waited.
	f.view.Sync()
	if _, held := f.awaitingUser.Load(decision.PromptID); !held {
		return f.process.Answer(decision)
	}
	if _, open := f.removePrompt(decision.PromptID); !open {
		return engine.ErrAnswered
	}
	if !decision.Allows() {
		return f.decide(decision.PromptID, denial(strings.TrimSpace(wire.DeniedCall+" "+decision.Note)))
	}
	// The user's deny rules still apply after this.
	return f.decide(decision.PromptID, object{"permissionDecision": "allow"})
}
