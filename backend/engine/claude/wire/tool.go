package wire

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// SubjectLength is the most characters in a call's subject.
const SubjectLength = 200

// ToolOf describes a call made in a folder.
func ToolOf(name string, input gjson.Result, folder string) chat.Tool {
	field := func(key string) string { return input.Get(key).Str }
	path := within(folder, cmp.Or(field("file_path"), field("notebook_path")))
	tool := chat.Tool{Name: name, Kind: chat.EditTool, Subject: path}
	switch name {
	case "Bash", "PowerShell":
		tool.Kind, tool.Subject, tool.Input = chat.CommandTool, field("command"), field("command")
	case "Edit":
		tool.Edits = []chat.Edit{{Path: path, Old: field("old_string"), New: field("new_string")}}
	case "MultiEdit":
		for _, edit := range input.Get("edits").Array() {
			tool.Edits = append(tool.Edits, chat.Edit{Path: path, Old: edit.Get("old_string").Str, New: edit.Get("new_string").Str})
		}
	case "Write", "NotebookEdit":
		tool.Edits = []chat.Edit{{Path: path, New: field("content") + field("new_source")}}
	case "Read":
		tool.Kind = chat.ReadTool
	case "WebFetch":
		tool.Kind, tool.Subject, tool.Input = chat.ReadTool, field("url"), field("prompt")
	case "Glob", "Grep", "WebSearch", "ToolSearch":
		tool.Kind, tool.Subject = chat.SearchTool, field("pattern")+field("query")
		if where := field("path"); where != "" {
			tool.Subject += " in " + within(folder, where)
		}
	case "TodoWrite":
		tool.Kind = chat.TodoTool
		for _, todo := range input.Get("todos").Array() {
			tool.Todos = append(tool.Todos, chat.Todo{Text: todo.Get("content").Str, Status: todo.Get("status").Str})
		}
	case "Agent", "Task":
		tool.Kind, tool.Subject, tool.Input = chat.AgentTool, field("description"), field("prompt")
	case "ExitPlanMode":
		tool.Kind, tool.Input = chat.PlanTool, field("plan")
		tool.Subject, _, _ = strings.Cut(strings.TrimLeft(tool.Input, "# \n"), "\n")
	case "AskUserQuestion":
		tool.Kind, tool.Subject, tool.Questions = chat.QuestionTool, field("questions.0.question"), questionsOf(input)
	default:
		tool.Kind, tool.Input = chat.OtherTool, strings.TrimSpace(input.Get("@pretty").Raw)
		tool.Subject = cmp.Or(path, field("subject"), field("description"), field("skill"), field("query"), field("url"))
		if qualified, ok := strings.CutPrefix(name, "mcp__"); ok {
			tool.Source, tool.Title, _ = strings.Cut(qualified, "__")
		}
	}
	tool.Subject = chat.Headline(tool.Subject, SubjectLength)
	return tool
}

func questionsOf(input gjson.Result) (questions []chat.Question) {
	for _, asked := range input.Get("questions").Array() {
		question := chat.Question{Text: asked.Get("question").Str, Multiple: asked.Get("multiSelect").Bool(), Options: []chat.Option{}}
		for _, option := range asked.Get("options").Array() {
			label := option.Get("label").Str
			question.Options = append(question.Options, chat.Option{
				Value: label, Label: label, Description: option.Get("description").Str, Preview: option.Get("preview").Str,
			})
		}
		questions = append(questions, question)
	}
	return questions
}

// AnswersOf reads the user's answers from the result of a question.
func AnswersOf(result gjson.Result) map[string]string {
	answers := map[string]string{}
	for question, answer := range result.Get("answers").Map() {
		answers[strings.Clone(question)] = strings.Clone(answer.String())
	}
	return answers
}

// within shortens a path that lies in the folder.
func within(folder, path string) string {
	if short, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

// OutputOf is the text of a tool result. An image is named, never carried.
func OutputOf(content gjson.Result) string {
	var parts []string
	for _, block := range content.Array() {
		switch kind := block.Get("type").Str; {
		case block.Type == gjson.String:
			parts = append(parts, block.Str)
		case kind == "text":
			parts = append(parts, block.Get("text").Str)
		default:
			parts = append(parts, "["+cmp.Or(block.Get("tool_name").Str, kind)+"]")
		}
	}
	output := strings.Join(parts, "\n")
	return strings.TrimSuffix(strings.TrimPrefix(output, "<tool_use_error>"), "</tool_use_error>")
}

// EditsOf is the diff that an edit really made, with its line numbers, if the result has one.
func EditsOf(result gjson.Result, folder string) []chat.Edit {
	var patch strings.Builder
	for _, hunk := range result.Get("structuredPatch").Array() {
		at := func(key string) int64 { return hunk.Get(key).Int() }
		fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n%s\n", at("oldStart"), at("oldLines"), at("newStart"), at("newLines"),
			strings.Join(StringsOf(hunk.Get("lines")), "\n"))
	}
	if patch.Len() == 0 {
		return nil
	}
	return []chat.Edit{{Path: within(folder, result.Get("filePath").Str), Patch: patch.String()}}
}
