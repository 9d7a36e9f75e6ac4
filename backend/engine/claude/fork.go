package claude

import (
	"context"
	"encoding/base64"

	"maps"

	"sync"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
	"github.com/asides-app/asides/backend/engine/seal"
)

// fork is a throw-away CLI that asks the app before each tool call and each further request.
type fork struct {
	*process
	view   *seal.View
	policy callPolicy
	// awaitingUser has the ids of the hooks that wait for the user.
	awaitingUser sync.Map
	asked        atomic.Bool
	// skillTokens is the size of the skills that the running tool calls are loading.
	skillTokens int
	reminders   sync.Once

	envLock sync.Mutex
	env     map[string]string
}

// Fork implements engine.Forker.
func (e *Engine) Fork(ctx context.Context, plan engine.ForkPlan, sink engine.Sink) (engine.Fork, error) {
	plan, err := e.awaitTranscript(ctx, plan)
	if err != nil {
		return nil, err
	}
	// The CLI would count an unpriced model against its budget as Opus.
	if e.Vendor != nil && plan.Rate == nil {
		plan.BudgetUSD = 0
	}
	f := &fork{process: e.newProcess(projectOf(plan.Launch), sink)}
	f.decoder.metered = plan.Metered()
	f.throwAwayID = uuid.NewString()
	f.onHook = f.handleHook
	inv := forkInvocation(plan, f.throwAwayID)
	f.seal(plan, &inv)
	f.env = inv.env
	if e.Vendor != nil && plan.Metered() {
		inv.teachPrice(plan.Choices.Model, *plan.Rate)
	}
	callback := []object{{"hookCallbackIds": []string{"aside"}, "onFailure": "block", "timeout": hookPatienceSeconds}}
	if _, err := f.start(ctx, inv, object{"PreToolUse": callback, "PostToolBatch": callback, "SubagentStart": callback}); err != nil {
		f.view.Close()
		return nil, err
	}
	f.afterStart()
	// A write fails only if the CLI has gone, and the sink hears of that.
	f.noteSettings()
	_ = f.Tell(noteOf(plan) + f.viewNote())
	// This makes the CLI build its prompt and tool list now, and not when the question comes.
	_ = f.send("get_context_usage", object{"detail": "summary"}, nil)
	return f, nil
}

// Ask implements engine.Fork.
func (f *fork) Ask(question engine.Question) error {
	f.asked.Store(true)
	content := append(preambleOf(question), contentOf(question.Input)...)
	return f.begin(uuid.NewString(), content, asWritten)
}

// ReadFile implements engine.Fork.
func (f *fork) ReadFile(ctx context.Context, path string, maxBytes int) ([]byte, error) {
	file, err := f.call(ctx, "read_file", object{"path": path, "max_bytes": maxBytes, "encoding": "base64"})
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(file.Get("contents").Str)
}

// restoreReminders lets the CLI add to tools' results what it usually does, such as a subfolder's instructions.
func (f *fork) restoreReminders() {
	f.setVariables(map[string]string{noRemindersVariable: f.engine.variable(f.folder, noRemindersVariable)}, func() {})
}

// setVariables changes the running CLI's environment. The new one replaces the old, so all of it is sent.
func (f *fork) setVariables(variables map[string]string, then func()) {
	f.envLock.Lock()
	defer f.envLock.Unlock()
	maps.Copy(f.env, variables)
	// A write fails only if the CLI has gone, and the sink hears of that.
	_ = f.send("apply_flag_settings", object{"settings": object{"env": f.env}}, func(gjson.Result, error) { then() })
}

func (f *fork) handleHook(id string, input gjson.Result) {
	f.view.Sync()
	proceed := func() { _ = f.reply(id, object{}) }
	switch event := input.Get("hook_event_name").Str; {
	case event == "PreToolUse":
		f.applyPolicy(id, input)
	case event == "SubagentStart" && f.decoder.metered:
		// Every known way to start one is denied first. Leaving the hook unanswered blocks this one until the aside has ended.
		f.decoder.emit(engine.TurnEnded{Ending: engine.Failed, Reason: "It started a subagent, whose cost can't be held to the cap."})
	case event == "PostToolBatch" && f.decoder.metered:
		f.afterTools(input, proceed)
	default:
		proceed()
	}
}

func denial(reason string) object {
	return object{"permissionDecision": "deny", "permissionDecisionReason": reason}
}

// meterCall denies a call whose cost can't be held to the cap, and keeps a subagent in the foreground.
func (f *fork) meterCall(tool string, arguments gjson.Result, answer func(output object)) {
	output := object{}
	most, callsModel := ownRequests[tool]
	switch {
	case startsSubagent(tool) && f.decoder.metered:
		output = denial(noSubagents)
	case startsSubagent(tool):
		// A subagent runs in the background unless told not to, and the aside would end without its report.
		if changed, ok := arguments.Value().(object); ok {
			changed["run_in_background"] = false
			output["updatedInput"] = changed
		}
	case tool == "Skill" && f.decoder.metered:
		tokens, plain := f.engine.plainSkill(f.folder, arguments.Get("skill").Str)
		f.skillTokens += tokens
		if !plain {
			output = denial(noSuchSkill)
		}
	case callsModel && f.decoder.metered:
		f.decoder.emit(engine.Proposed{Most: most, Decide: func(allowed bool) {
			if !allowed {
				output = denial(noRoom)
			}
			answer(output)
		}})
		return
	}
	answer(output)
}

// afterTools holds the next request until the aside has been told what it will carry, and what the tools have spent.
func (f *fork) afterTools(input gjson.Result, proceed func()) {
	pause := engine.Paused{Text: f.skillTokens, Resume: proceed}
	f.skillTokens = 0
	// In auto mode a model judges the calls.
	spent := input.Get("permission_mode").Str == "auto"
	for _, call := range input.Get("tool_calls").Array() {
		text, media := wire.ResultSize(call.Get("tool_response"))
		pause.Text += text
		pause.Media += media
		_, callsModel := ownRequests[call.Get("tool_name").Str]
		spent = spent || callsModel
	}
	if !spent {
		f.decoder.emit(pause)
		return
	}
	_ = f.send("get_usage", object{"skip_behaviors": true}, func(usage gjson.Result, _ error) {
		f.decoder.billUnseen(usage.Get("session.model_usage"), f.decoder.opened.Setup.Model, uuid.NewString())
		f.decoder.emit(pause)
	})
}
