package acp

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// hearCursor takes Cursor's additions to the protocol. It waits for an answer to the first two.
func (p *process) hearCursor(m rpc.Message) bool {
	switch {
	case m.Method == "cursor/ask_question" && m.ID != nil:
		p.askQuestions(m)
	case m.Method == "cursor/create_plan" && m.ID != nil:
		tool := chat.Tool{Name: "Plan", Kind: chat.PlanTool, Subject: rpc.Subject(m.Body.Get("name").Str), Input: m.Body.Get("plan").Str}
		p.ask(p.find(m.Body), tool, rpc.Question{Request: m, Answer: func(decision chat.Decision) rpc.Object {
			if decision.Allows() {
				return outcome("accepted", rpc.Object{})
			}
			return outcome("rejected", rpc.Object{"reason": decision.Note})
		}})
	case m.Method == "cursor/update_todos":
		p.mergeTasks(m.Body)
		p.Reply(m, outcome("accepted", rpc.Object{"todos": m.Body.Get("todos").Value()}))
	default:
		return false
	}
	return true
}

func (p *process) askQuestions(m rpc.Message) {
	asked := m.Body.Get("questions").Array()
	tool := chat.Tool{Name: "Question", Kind: chat.QuestionTool, Subject: rpc.Subject(m.Body.Get("questions.0.prompt").Str)}
	for _, entry := range asked {
		tool.Questions = append(tool.Questions, chat.Question{
			Text: entry.Get("prompt").Str, Options: optionsOf(entry.Get("options"), "label"), Multiple: entry.Get("allowMultiple").Bool(),
		})
	}
	p.ask(p.find(m.Body), tool, rpc.Question{Request: m, Answer: func(decision chat.Decision) rpc.Object {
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
			said, listed = append(said, entry.Get("prompt").Str+" "+answer), listed && picked != nil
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
		if label := option.Get("label").Str; label == answer {
			return []string{option.Get("id").Str}
		} else if strings.Contains(", "+answer+", ", ", "+label+", ") {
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
		p.plan(rpc.Todos(p.tasks))
	}
}
