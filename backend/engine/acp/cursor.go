package acp

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// handleCursor handles Cursor's additions to the protocol. Cursor waits for an answer to the first two.
func (p *process) handleCursor(request rpc.Message) bool {
	switch {
	case request.Method == "cursor/ask_question" && request.ID != nil:
		p.askQuestions(request)
	case request.Method == "cursor/create_plan" && request.ID != nil:
		tool := chat.Tool{Name: "Plan", Kind: chat.PlanTool, Subject: rpc.Subject(request.Body.Get("name").Str), Input: request.Body.Get("plan").Str}
		p.ask(p.callOf(request.Body), tool, rpc.Question{Request: request, Answer: func(decision chat.Decision) rpc.Object {
			if decision.Allows() {
				return outcome("accepted", rpc.Object{})
			}
			return outcome("rejected", rpc.Object{"reason": decision.Note})
		}})
	case request.Method == "cursor/update_todos":
		p.mergeTasks(request.Body)
		p.Reply(request, outcome("accepted", rpc.Object{"todos": request.Body.Get("todos").Value()}))
	default:
		return false
	}
	return true
}

func (p *process) askQuestions(request rpc.Message) {
	asked := request.Body.Get("questions").Array()
	tool := chat.Tool{Name: "Question", Kind: chat.QuestionTool, Subject: rpc.Subject(request.Body.Get("questions.0.prompt").Str)}
	for _, entry := range asked {
		tool.Questions = append(tool.Questions, chat.Question{
			Text: entry.Get("prompt").Str, Options: optionsOf(entry.Get("options"), "label"), Multiple: entry.Get("allowMultiple").Bool(),
		})
	}
	p.ask(p.callOf(request.Body), tool, rpc.Question{Request: request, Answer: func(decision chat.Decision) rpc.Object {
		if !decision.Allows() {
			return outcome("skipped", rpc.Object{"reason": decision.Note})
		}
		var answers []rpc.Object
		var said []string
		listed := true
		for _, entry := range asked {
			answer := decision.Answers[entry.Get("prompt").Str]
			picked := pickedIn(answer, entry.Get("options"))
			answers = append(answers, rpc.Object{"questionId": entry.Get("id").Str, "selectedOptionIds": picked})
			said = append(said, entry.Get("prompt").Str+" "+answer)
			listed = listed && picked != nil
		}
		// An answer in the user's own words fits only in the reason for skipping.
		if !listed {
			return outcome("skipped", rpc.Object{"reason": "The user answered: " + strings.Join(said, "\n")})
		}
		return outcome("answered", rpc.Object{"answers": answers})
	}})
}

// pickedIn finds the options that an answer names. Several come joined by commas.
func pickedIn(answer string, options gjson.Result) (ids []string) {
	for _, option := range options.Array() {
		label := option.Get("label").Str
		if label == answer {
			return []string{option.Get("id").Str}
		}
		if strings.Contains(", "+answer+", ", ", "+label+", ") {
			ids = append(ids, option.Get("id").Str)
		}
	}
	return ids
}

func (p *process) mergeTasks(body gjson.Result) {
	if !body.Get("merge").Bool() {
		p.tasks = nil
	}
	for _, task := range body.Get("todos").Array() {
		if at := slices.IndexFunc(p.tasks, func(old gjson.Result) bool { return old.Get("id").Str == task.Get("id").Str }); at >= 0 {
			p.tasks[at] = task
		} else {
			p.tasks = append(p.tasks, task)
		}
	}
	if p.busy {
		p.showTasks(rpc.Todos(p.tasks))
	}
}
