package claude

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// applied holds the settings that are in force, as the CLI reports them. A command can change them, and
// nothing in the stream says so.
type applied struct {
	model, effort string
	advisor       bool
}

// stateHooks make the CLI say where its agent is, and with which model and effort it has just run.
var stateHooks = object{
	"PreToolUse":  []object{{"hookCallbackIds": []string{"state"}}},
	"PostToolUse": []object{{"hookCallbackIds": []string{"state"}, "matcher": "Bash|PowerShell|EnterWorktree|ExitWorktree|Skill"}},
	"Stop":        []object{{"hookCallbackIds": []string{"state"}}},
}

// handleStateHook answers the stateHooks.
func (p *process) handleStateHook(id string, input gjson.Result) {
	if input.Get("agent_id").Str == "" {
		p.decoder.moved(input.Get("cwd").Str)
		p.decoder.ran(input)
	}
	_ = p.reply(id, object{}) // A write fails only if the CLI has gone.
}

func (d *decoder) moved(folder string) {
	if folder != "" && folder != d.workingFolder {
		d.workingFolder = folder
		d.emit(engine.Moved{Folder: folder})
	}
}

func (d *decoder) ran(hook gjson.Result) {
	setup := &d.opened.Setup
	if hook.Get("hook_event_name").Str != "PostToolUse" {
		setup.Model = cmp.Or(hook.Get("model").Str, setup.Model)
		setup.Effort = hook.Get("effort.level").Str
		d.emit(engine.Ran{Model: setup.Model, Effort: setup.Effort})
	} else if hook.Get("tool_name").Str == "Skill" {
		// A skill can set the effort of the requests that follow it.
		setup.Effort = chat.UnknownEffort
		d.emit(d.opened)
	}
}

// openTurn takes in the message with which the CLI begins every turn.
func (d *decoder) openTurn(message gjson.Result) {
	d.switched(message.Get("permissionMode").Str)
	d.modeSwitched = false
	d.moved(message.Get("cwd").Str)
	setup := chat.Setup{
		Model: message.Get("model").Str, Effort: d.applied.effort, SessionModel: d.applied.model, SessionEffort: d.applied.effort,
		Version: message.Get("claude_code_version").Str, Tools: d.tools, Advisor: d.applied.advisor, Regional: d.regional,
		MemoryFolder: message.Get("memory_paths.auto").Str, Subscription: d.subscription,
	}
	// A command can set the effort of its own turn.
	if d.commanded.Load() {
		setup.Effort = chat.UnknownEffort
	}
	d.opened = engine.Opened{ConversationID: message.Get("session_id").Str, Setup: setup}
	d.emit(d.opened)
}

// readSettings asks which settings are in force, and then calls then on the reading goroutine
// with what they were before.
func (p *process) readSettings(then func(before applied)) {
	_ = p.send("get_settings", nil, func(settings gjson.Result, err error) {
		d := p.decoder
		now := settings.Get("applied")
		before := d.applied
		if err == nil {
			d.applied = applied{model: now.Get("model").Str, effort: now.Get("effort").Str, advisor: now.Get("advisor").Str != ""}
			d.regional = isRegional(p.cloud, d.applied.model, p.engine.variable(p.folder, "CLOUD_ML_REGION"))
		}
		then(before)
	})
}

// noteSettings is readSettings for settings that the app has chosen itself.
func (p *process) noteSettings() { p.readSettings(func(applied) {}) }

// awaitSettings is noteSettings that waits, so that no command can change them first.
func (p *process) awaitSettings(ctx context.Context) {
	read := make(chan struct{})
	p.readSettings(func(applied) { close(read) })
	select {
	case <-read:
	case <-p.done:
	case <-ctx.Done():
	}
}

// followSettings reports a model or effort that the turn has changed, and then calls then.
func (p *process) followSettings(then func()) {
	modeSwitched := p.decoder.modeSwitched
	p.readSettings(func(before applied) {
		defer then()
		now := p.decoder.applied
		// One choice of model, opusplan, stands for another model in plan mode.
		if before.model == "" || modeSwitched || now.model == before.model && now.effort == before.effort {
			return
		}
		p.mu.Lock()
		if now.model != before.model {
			p.choices.Model = p.choiceOf(now.model)
		}
		if now.effort != before.effort {
			p.choices.Effort = now.effort
		}
		choices := p.choices
		p.mu.Unlock()
		p.decoder.emit(engine.Reconfigured{Model: choices.Model, Effort: choices.Effort})
	})
}

// choiceOf is the picker's value for a model.
func (p *process) choiceOf(id string) string {
	at := slices.IndexFunc(p.models, func(model chat.Model) bool { return model.ID == id })
	if at < 0 || p.engine.Vendor != nil {
		return id
	}
	return p.models[at].Value
}

var globalProfile = regexp.MustCompile(`(^|/)global\.`)

// isRegional reports whether a cloud serves a model from one region, rather than from wherever it has room.
func isRegional(cloud, model, vertexRegion string) bool {
	switch cloud {
	case "bedrock":
		return !globalProfile.MatchString(model)
	case "vertex":
		return vertexRegion != "global"
	}
	return false
}
