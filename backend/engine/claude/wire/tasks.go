package wire

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// TaskList follows the calls that change the agent's list one task at a time, so that each can show the whole list.
type TaskList []task

type task struct {
	id string
	chat.Todo
}

// Apply takes in a finished call, and returns its card if the call changed the list.
func (l *TaskList) Apply(name string, input, result gjson.Result) (tool chat.Tool, ok bool) {
	subject := input.Get("subject").Str
	at := slices.IndexFunc(*l, func(t task) bool { return t.id == input.Get("taskId").Str })
	switch status := input.Get("status").Str; {
	case name == "TaskCreate":
		*l = append(*l, task{result.Get("task.id").Str, chat.Todo{Text: subject, Status: "pending"}})
	case name != "TaskUpdate" || at < 0:
		return tool, false
	case status == "deleted":
		subject = (*l)[at].Text
		*l = slices.Delete(*l, at, at+1)
	default:
		subject = cmp.Or(subject, (*l)[at].Text)
		(*l)[at].Todo = chat.Todo{Text: subject, Status: cmp.Or(status, (*l)[at].Status)}
	}
	tool = chat.Tool{Name: name, Kind: chat.TodoTool, Subject: chat.Headline(subject, SubjectLength)}
	for _, t := range *l {
		tool.Todos = append(tool.Todos, t.Todo)
	}
	return tool, true
}
