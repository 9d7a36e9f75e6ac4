package rpc

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// Todos makes the card for an agent's task list. Each agent has its own name for a task's text.
func Todos(entries []gjson.Result) chat.Tool {
	tool := chat.Tool{Name: "Tasks", Kind: chat.TodoTool}
	done := 0
	for _, entry := range entries {
		todo := chat.Todo{Text: cmp.Or(entry.Get("content").Str, entry.Get("step").Str, entry.Get("title").Str), Status: "pending"}
		switch entry.Get("status").Str {
		case "cancelled":
			continue
		case "in_progress", "inProgress":
			todo.Status = "in_progress"
		case "completed", "done":
			todo.Status = "completed"
			done++
		}
		tool.Todos = append(tool.Todos, todo)
	}
	tool.Subject = fmt.Sprintf("%d of %d done", done, len(tool.Todos))
	return tool
}

// Denied is the output of a call that was not allowed to run.
const Denied = "Not run: permission was denied."

// Subject shortens text to a card's one line.
func Subject(text string) string { return chat.Headline(text, 200) }
