package codex

import (
	"cmp"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// ask puts one of Codex's requests to the user.
func (p *process) ask(request rpc.Message) bool {
	body := request.Body
	id := cmp.Or(body.Get("itemId").Str, uuid.NewString())
	tool, running := p.calls[id]
	question := rpc.Question{Request: request, Reason: body.Get("reason").Str}
	replyWith := func(yes, no rpc.Object) {
		question.Cancelled = no
		question.Answer = func(decision chat.Decision) rpc.Object {
			if decision.Allows() {
				return yes
			}
			return no
		}
	}
	accept := rpc.Object{"decision": "accept"}
	decline := rpc.Object{"decision": "decline"}
	switch request.Method {
	case "item/commandExecution/requestApproval":
		if body.Get("command").Str != "" || !running {
			tool = commandOf(body)
		}
		if host := body.Get("networkApprovalContext.host").Str; host != "" {
			question.Reason = strings.TrimSpace(question.Reason + " It wants to connect to " + host + ".")
		}
		question.Scope = body.Get("[kind,cwd,networkApprovalContext,additionalPermissions]").Raw
		replyWith(accept, decline)
	case "item/fileChange/requestApproval":
		tool.Name = "Edit"
		tool.Kind = chat.EditTool
		question.Scope = body.Get("grantRoot").Str
		replyWith(accept, decline)
	case "item/permissions/requestApproval":
		wanted := body.Get("permissions")
		tool = chat.Tool{Name: "Permissions", Kind: chat.OtherTool, Subject: "More access for this turn", Input: wanted.Get("@pretty").Raw}
		replyWith(rpc.Object{"permissions": wanted.Value(), "scope": "turn"}, rpc.Object{"permissions": rpc.Object{}, "scope": "turn"})
	case "mcpServer/elicitation/request":
		refuse := rpc.Object{"action": "decline"}
		// A yes or no is how Codex asks before an MCP tool runs. There is no card for a form.
		if body.Get("mode").Str == "url" || len(body.Get("requestedSchema.required").Array()) > 0 {
			p.Emit(engine.Noted{Text: body.Get("serverName").Str + " asked for input that Asides can't collect, so it was declined: " + body.Get("message").Str})
			p.Reply(request, refuse)
			return true
		}
		tool = chat.Tool{Name: body.Get("serverName").Str, Kind: chat.OtherTool, Subject: rpc.Subject(body.Get("message").Str), Input: body.Get("_meta.tool_params|@pretty").Raw}
		question.Reason = body.Get("message").Str
		question.Once = true
		replyWith(rpc.Object{"action": "accept", "content": rpc.Object{}}, refuse)
	case "item/tool/requestUserInput":
		tool, question.Answer = questions(body.Get("questions"))
		question.Cancelled = question.Answer(chat.Decision{})
	default:
		return false
	}
	if !p.busy || p.stopping {
		p.Reply(request, question.Cancelled)
		return true
	}
	question.Call = engine.Called{ID: id, ParentID: p.parents[body.Get("threadId").Str], Tool: tool}
	answer := question.Answer
	question.Answer = func(decision chat.Decision) rpc.Object {
		if note := rpc.DenialNote(decision); note != "" {
			_ = p.Post("turn/steer", rpc.Object{"threadId": p.thread, "expectedTurnId": p.turn, "input": []rpc.Object{rpc.Text(note)}})
		}
		// With no item of its own, nothing else would close the card.
		if !running {
			p.Emit(engine.Returned{ID: id, ParentID: question.Call.ParentID, Failed: !decision.Allows()})
		}
		return answer(decision)
	}
	p.Ask(question)
	return true
}

func questions(asked gjson.Result) (chat.Tool, func(chat.Decision) rpc.Object) {
	tool := chat.Tool{Name: "Question", Kind: chat.QuestionTool, Subject: rpc.Subject(asked.Get("0.question").Str)}
	for _, entry := range asked.Array() {
		question := chat.Question{Text: entry.Get("question").Str, Options: []chat.Option{}}
		for _, option := range entry.Get("options").Array() {
			label := option.Get("label").Str
			question.Options = append(question.Options, chat.Option{Value: label, Label: label, Description: option.Get("description").Str})
		}
		tool.Questions = append(tool.Questions, question)
	}
	return tool, func(decision chat.Decision) rpc.Object {
		answers := rpc.Object{}
		for _, entry := range asked.Array() {
			if answer := decision.Answers[entry.Get("question").Str]; answer != "" && decision.Allows() {
				answers[entry.Get("id").Str] = rpc.Object{"answers": []string{answer}}
			}
		}
		return rpc.Object{"answers": answers}
	}
}
