package claude

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// fork is a throw-away CLI that asks the app before each tool call and each further request.
type fork struct {
	*process
	guard guard
	env   map[string]string
	asked atomic.Bool
}

// Fork implements engine.Forker.
func (e *Engine) Fork(ctx context.Context, plan engine.ForkPlan, sink engine.Sink) (engine.Fork, error) {
	if e.ForeignPrices && plan.Cost == nil {
		plan.BudgetUSD = 0
	}
	f := &fork{process: e.newProcess(plan.Folder, sink), guard: newGuard(e.configFolder(), plan.Folder, plan.MemoryFolder)}
	f.throwAway, f.onHook = uuid.NewString(), f.hook
	how := forkInvocation(plan, f.throwAway, f.guard.folders)
	if f.env = how.env; e.ForeignPrices && plan.BudgetUSD > 0 {
		how.teachPrice(plan.Choices.Model, plan.Cost)
	}
	callback := []object{{"hookCallbackIds": []string{"aside"}, "onFailure": "block"}}
	if _, err := f.start(ctx, how, object{"PreToolUse": callback, "PostToolBatch": callback}); err != nil {
		return nil, err
	}
	// A write fails only if the CLI has gone, and the sink hears of that.
	_ = f.Tell(plan.Note)
	// This makes the CLI build its prompt and tool list now, and not when the question comes.
	_ = f.send("get_context_usage", object{"detail": "summary"}, nil)
	return f, nil
}

// Ask implements engine.Fork.
func (f *fork) Ask(context string, question engine.Input) error {
	f.asked.Store(true)
	question.Verbatim = true
	return f.begin(context, question)
}

// LimitOutput implements engine.Fork. The new env replaces the old, so all of it is sent.
func (f *fork) LimitOutput(tokens int, then func()) {
	f.env[maxOutputVariable] = strconv.Itoa(tokens)
	// The CLI reads that variable once a turn, but its extra fields for every request.
	if f.asked.Load() {
		fields := object{}
		_ = json.Unmarshal([]byte(f.engine.variable(f.folder, extraBodyVariable)), &fields) // Most users set none.
		fields["max_tokens"] = tokens
		extra, _ := json.Marshal(fields)
		f.env[extraBodyVariable] = string(extra)
	}
	// Should the CLI refuse, the meter still cuts the stream. Should it have gone, the sink hears of that.
	_ = f.send("apply_flag_settings", object{"settings": object{"env": f.env}}, func(gjson.Result, error) { then() })
}

// fixedThinking matches the models whose thinking budget the CLI derives from max_tokens. The budget is part of the cache's key.
var fixedThinking = regexp.MustCompile(`claude-(3-|(opus|sonnet|haiku)-4(-[015])?($|[-@]20|-v|\[))`)

// LongestOutput implements engine.Forker. A vendor may reject more than the CLI's default.
func (e *Engine) LongestOutput(model string) int {
	switch {
	case fixedThinking.MatchString(model):
		return 0
	case e.ForeignPrices:
		return 32_000
	}
	return 128_000
}

func (f *fork) hook(id string, input gjson.Result) {
	pause := engine.Paused{Agent: input.Get("agent_id").Str}
	reply := object{}
	pause.Resume = func() { _ = f.reply(id, reply) }
	if input.Get("hook_event_name").Str == "PostToolBatch" {
		for _, call := range input.Get("tool_calls").Array() {
			pause.Added += resultTokens(call.Get("tool_response"))
		}
		f.decoder.emit(pause)
		return
	}
	tool, arguments := input.Get("tool_name").Str, input.Get("tool_input")
	output := object{"hookEventName": "PreToolUse"}
	if reason := f.guard.objection(tool, arguments); reason != "" {
		output["permissionDecision"], output["permissionDecisionReason"] = "deny", reason
		reply["hookSpecificOutput"] = output
	} else if changed, ok := arguments.Value().(object); ok && (tool == "Agent" || tool == "Task") {
		// A subagent runs in the background unless told not to, and the aside would end without its report.
		changed["run_in_background"], output["updatedInput"] = false, changed
		reply["hookSpecificOutput"] = output
		pause.Spawning, pause.Added = true, chat.Tokens(arguments.Get("prompt").Str)
		f.decoder.emit(pause)
		return
	}
	pause.Resume()
}

// resultTokens estimates what a tool's result adds to the next request.
func resultTokens(response gjson.Result) int {
	const framing, picture = 50, 1600
	if response.IsObject() {
		return framing + chat.Tokens(response.Raw)
	}
	return framing + chat.Tokens(outputOf(response)) + picture*len(response.Get(`#(type=="image")#`).Array())
}
