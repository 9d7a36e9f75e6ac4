package claude

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// prompt is an open request for permission.
type prompt struct {
	input gjson.Result
	kind  chat.ToolKind
	grant grant
	// form is set instead for an MCP server's request for input.
	form *form
}

// grant is what "allow for this session" would allow.
type grant struct {
	chat.Grants
	mode    string
	updates []object
}

// grantOf takes the CLI's suggestions, redirected to the session: as given, they write to settings files.
// Only an edit or a plan may switch the mode, though the CLI also suggests that for commands such as touch.
func grantOf(request gjson.Result, kind chat.ToolKind) (g grant) {
	maySwitchMode := kind == chat.EditTool || kind == chat.PlanTool
	suggestions := request.Get("permission_suggestions").Array()
	if kind == chat.PlanTool {
		suggestions = gjson.Parse(`[{"type":"setMode","mode":"acceptEdits"}]`).Array()
	} else if kind == chat.QuestionTool || request.Get("suppress_always_allow_rule").Bool() || request.Get("auto_mode_unchecked").Bool() {
		return g
	}
	for _, suggestion := range suggestions {
		switch kind := suggestion.Get("type").Str; {
		case kind == "addRules" && suggestion.Get("behavior").Str == "allow":
			for _, rule := range suggestion.Get("rules").Array() {
				g.Rules = append(g.Rules, ruleOf(rule))
			}
		case kind == "addDirectories":
			g.Folders = append(g.Folders, wire.StringsOf(suggestion.Get("directories"))...)
		case kind == "setMode" && suggestion.Get("mode").Str == "acceptEdits" && maySwitchMode:
			g.mode = "acceptEdits"
		default:
			continue
		}
		update, _ := suggestion.Value().(object)
		update["destination"] = "session"
		g.updates = append(g.updates, update)
	}
	return g
}

var (
	ruleEscapes   = strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`)
	ruleUnescapes = strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`)
)

func ruleOf(rule gjson.Result) string {
	if content := rule.Get("ruleContent").Str; content != "" {
		return rule.Get("toolName").Str + "(" + ruleEscapes.Replace(content) + ")"
	}
	return rule.Get("toolName").Str
}

func (g grant) String() string {
	var parts []string
	for _, rule := range g.Rules {
		parts = append(parts, ruleUnescapes.Replace(rule))
	}
	for _, folder := range g.Folders {
		parts = append(parts, "files in "+folder)
	}
	if g.mode != "" {
		parts = append(parts, "a switch to the mode Accept edits, which "+acceptEditsMeans)
	}
	return strings.Join(parts, ", ")
}

func (p *process) prompt(id string, request gjson.Result) {
	open := prompt{input: request.Get("input")}
	tool := wire.ToolOf(request.Get("tool_name").Str, open.input, p.folder)
	open.kind = tool.Kind
	// A fork is gone after one answer, and grants nothing to its parent.
	if p.throwAwayID == "" {
		open.grant = grantOf(request, tool.Kind)
		// The session has its own folder already.
		open.grant.Folders = slices.DeleteFunc(open.grant.Folders, func(folder string) bool { return folder == p.folder })
	}
	p.mu.Lock()
	p.prompts[id] = open
	p.mu.Unlock()
	tool, effects := disclose(tool, open.input, p.folder)
	if request.Get("auto_mode_unchecked").Bool() {
		effects = append(effects, "Auto mode's safety check did not run for this call.")
	}
	tool.Prompt = &chat.Prompt{ID: id, Reason: ansi.Strip(request.Get("decision_reason").Str), Effects: effects, Grant: open.grant.String()}
	p.decoder.call(request.Get("tool_use_id").Str, "", tool)
}

func (p *process) removePrompt(id string) (prompt, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	open, ok := p.prompts[id]
	delete(p.prompts, id)
	return open, ok
}

func (p *process) withdraw(id string) {
	open, ok := p.removePrompt(id)
	if ok {
		p.decoder.emit(engine.Withdrawn{PromptID: id})
	}
	if open.form != nil {
		p.decoder.emit(engine.Returned{ID: open.form.callID, Output: "The request was withdrawn.", Failed: true})
	}
}

// denialOf is what the model is told when the user says no to a call.
func denialOf(kind chat.ToolKind) string {
	switch kind {
	case chat.QuestionTool:
		return wire.DeniedQuestion
	case chat.PlanTool:
		return wire.DeniedPlan
	}
	return wire.DeniedCall
}

// Answer implements engine.Process.
func (p *process) Answer(decision chat.Decision) error {
	p.mu.Lock()
	asked := p.prompts[decision.PromptID].form
	p.mu.Unlock()
	if asked != nil {
		return p.answerForm(asked, decision)
	}
	open, ok := p.removePrompt(decision.PromptID)
	if !ok {
		return engine.ErrAnswered
	}
	if !decision.Allows() {
		message := strings.TrimSpace(denialOf(open.kind) + " " + decision.Note)
		return p.reply(decision.PromptID, object{"behavior": "deny", "message": message})
	}
	response := object{"behavior": "allow"}
	if input, ok := open.input.Value().(object); ok && open.kind == chat.QuestionTool {
		input["answers"] = decision.Answers
		response["updatedInput"] = input
	}
	if decision.Verdict == chat.AllowSession && len(open.grant.updates) > 0 {
		response["updatedPermissions"] = open.grant.updates
		p.onReader(func() {
			p.decoder.emit(engine.Granted{Grants: open.grant.Grants})
			p.decoder.switched(open.grant.mode)
		})
	}
	return p.reply(decision.PromptID, response)
}
