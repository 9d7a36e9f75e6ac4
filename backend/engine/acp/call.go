package acp

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// call gathers what is known of a tool call: each update carries only what has changed.
type call struct {
	// id is ours, since agents reuse theirs from turn to turn.
	id                      string
	name, title, kind, path string
	input                   gjson.Result
	edits                   []chat.Edit
	text                    string
	shown                   chat.Tool
	denied, ended           bool
}

func (c *call) merge(update gjson.Result) {
	c.title = cmp.Or(update.Get("title").Str, c.title)
	c.kind = cmp.Or(update.Get("kind").Str, c.kind)
	c.path = cmp.Or(update.Get("locations.0.path").Str, c.path)
	// The first title is often the tool's name.
	c.name = cmp.Or(c.name, c.title)
	if input := update.Get("rawInput"); len(input.Map()) > 0 {
		c.input = input
	}
	if !update.Get("content").IsArray() {
		return
	}
	var edits []chat.Edit
	var texts []string
	for _, content := range update.Get("content").Array() {
		if content.Get("type").Str == "diff" {
			edits = append(edits, chat.Edit{Path: content.Get("path").Str, Old: content.Get("oldText").Str, New: content.Get("newText").Str})
		} else if text := content.Get("content.text").Str; text != "" {
			texts = append(texts, text)
		}
	}
	c.text = strings.Join(texts, "\n")
	if edits != nil {
		c.edits = edits
	}
	// Kimi Code streams the arguments as text, and asks permission before it sends them as input.
	if !c.input.Exists() && !isOver(update) && strings.HasPrefix(c.text, "{") && gjson.Valid(c.text) {
		c.input = gjson.Parse(c.text)
	}
}

func isOver(update gjson.Result) bool {
	status := update.Get("status").Str
	return status == "completed" || status == "failed"
}

func (c *call) argument(names ...string) string {
	for _, name := range names {
		if value := c.input.Get(name).Str; value != "" {
			return value
		}
	}
	return ""
}

// tool is the call's card.
func (c *call) tool() chat.Tool {
	path := cmp.Or(c.argument("path", "filePath", "file_path"), c.path)
	tool := chat.Tool{Name: "Tool", Kind: chat.OtherTool, Subject: c.title, Input: c.input.Get("@pretty").Raw, Edits: c.edits}
	switch c.kind {
	case "execute":
		// Gemini gives the command as the title alone.
		command := cmp.Or(c.argument("command"), c.title)
		tool = chat.Tool{Name: "Shell", Kind: chat.CommandTool, Subject: command, Input: command}
	case "edit", "delete", "move":
		tool.Name = strings.ToUpper(c.kind[:1]) + c.kind[1:]
		tool.Kind = chat.EditTool
		tool.Subject = cmp.Or(path, c.title)
		if written := c.argument("content", "new_string", "newString"); tool.Edits == nil && path != "" && written != "" {
			tool.Edits = []chat.Edit{{Path: path, Old: c.argument("old_string", "oldString"), New: written}}
		}
		if tool.Edits != nil {
			tool.Input = ""
		}
	case "read":
		tool.Name = "Read"
		tool.Kind = chat.ReadTool
		tool.Subject = cmp.Or(path, c.title)
	case "search":
		tool.Name = "Search"
		tool.Kind = chat.SearchTool
		tool.Subject = cmp.Or(c.argument("pattern", "query"), c.title)
	case "fetch":
		tool.Name = "Fetch"
		tool.Kind = chat.SearchTool
		tool.Subject = cmp.Or(c.argument("url", "query"), c.title)
	default:
		if todos := c.input.Get("todos"); todos.IsArray() {
			return rpc.Todos(todos.Array())
		}
		if c.name != "" && !strings.Contains(c.name, " ") {
			tool.Name = c.name
			tool.Subject = strings.TrimPrefix(c.title, c.name)
		}
	}
	tool.Subject = rpc.Subject(tool.Subject)
	return tool
}

// callOf returns the call that an update is about, with the update taken in.
func (p *process) callOf(update gjson.Result) *call {
	id := update.Get("toolCallId").Str
	c := p.calls[id]
	if c == nil || c.ended && update.Get("sessionUpdate").Str != "tool_call_update" {
		c = &call{id: uuid.NewString()}
		p.calls[id] = c
		p.writing = ""
	}
	c.merge(update)
	return c
}

func (p *process) updateCall(update gjson.Result) {
	c := p.callOf(update)
	if c.ended {
		return
	}
	c.ended = isOver(update)
	if c.ended {
		p.Withdraw(func(q rpc.Question) bool { return q.Call.ID == c.id })
	}
	// The card of a question or a plan says more than the call's own description does.
	keepsCard := c.shown.Kind == chat.QuestionTool || c.shown.Kind == chat.PlanTool
	if tool := c.tool(); !keepsCard && !reflect.DeepEqual(tool, c.shown) {
		c.shown = tool
		p.Show(engine.Called{ID: c.id, Tool: tool})
	}
	if !c.ended {
		return
	}
	output := cmp.Or(c.text, update.Get("rawOutput").Str, update.Get("rawOutput.stdout").Str)
	if c.denied {
		output = rpc.Denied
	}
	failed := c.denied || update.Get("status").Str == "failed" || update.Get("rawOutput.metadata.exit").Int() != 0
	p.Emit(engine.Returned{ID: c.id, Output: output, Failed: failed})
}

// showTasks shows the task list, unless the call that is setting it shows it already.
func (p *process) showTasks(tool chat.Tool) {
	for _, c := range p.calls {
		if !c.ended && c.shown.Kind == chat.TodoTool {
			return
		}
	}
	id := uuid.NewString()
	p.writing = ""
	p.Emit(engine.Called{ID: id, Tool: tool}, engine.Returned{ID: id})
}
