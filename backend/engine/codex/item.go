package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// handleItem handles the start or the end of one thing that the agent did.
func (p *process) handleItem(item gjson.Result, parent string, shown, ended bool) {
	id := item.Get("id").Str
	whole := func(kind chat.Kind, text string) {
		if shown && ended && text != "" {
			p.Emit(engine.Wrote{ID: id, ParentID: parent, Kind: kind, Text: text, Whole: true})
		}
	}
	p.endRetryWait()
	switch item.Get("type").Str {
	case "agentMessage", "plan":
		whole(chat.Text, item.Get("text").Str)
	case "reasoning":
		whole(chat.Thinking, strings.Join(append(texts(item.Get("summary")), texts(item.Get("content"))...), "\n\n"))
	case "contextCompaction":
		if shown && parent == "" {
			p.compacting(ended)
		}
	default:
		p.call(item, parent, ended)
	}
}

func (p *process) compacting(ended bool) {
	if !ended {
		p.tokensBeforeCompaction = p.tokens
		p.Emit(engine.Waiting{Text: "Compacting the conversation"})
		return
	}
	p.Emit(engine.Waiting{}, engine.Compacted{Before: p.tokensBeforeCompaction}, engine.ContextMeasured{Tokens: p.tokens})
}

func (p *process) call(item gjson.Result, parent string, ended bool) {
	tool, ok := toolOf(item)
	if !ok || !p.busy {
		return
	}
	id := item.Get("id").Str
	for _, thread := range append(texts(item.Get("receiverThreadIds")), item.Get("agentThreadId").Str) {
		if _, known := p.parents[thread]; !known && thread != "" && thread != p.thread {
			p.parents[thread] = id
		}
	}
	p.calls[id] = tool
	p.Show(engine.Called{ID: id, ParentID: parent, Tool: tool})
	if !ended {
		return
	}
	delete(p.calls, id)
	status := item.Get("status").Str
	output := cmp.Or(item.Get("aggregatedOutput").Str, item.Get("error.message").Str, strings.Join(texts(item.Get("result.content.#.text")), "\n"))
	if status == "declined" {
		output = cmp.Or(output, rpc.Denied)
	}
	p.Emit(engine.Returned{ID: id, ParentID: parent, Output: output, Failed: status == "failed" || status == "declined" || item.Get("exitCode").Int() != 0})
}

func toolOf(item gjson.Result) (chat.Tool, bool) {
	switch item.Get("type").Str {
	case "commandExecution":
		return commandOf(item), true
	case "fileChange":
		return changeOf(item.Get("changes")), true
	case "mcpToolCall", "dynamicToolCall":
		return chat.Tool{Name: item.Get("tool").Str, Kind: chat.OtherTool, Subject: item.Get("server").Str, Input: item.Get("arguments|@pretty").Raw}, true
	case "webSearch":
		return chat.Tool{Name: "Web search", Kind: chat.SearchTool, Subject: item.Get("query").Str}, true
	case "imageView":
		return chat.Tool{Name: "View image", Kind: chat.ReadTool, Subject: item.Get("path").Str}, true
	case "imageGeneration":
		return chat.Tool{Name: "Generate image", Kind: chat.OtherTool, Subject: item.Get("savedPath").Str, Input: item.Get("revisedPrompt").Str}, true
	case "collabAgentToolCall", "subAgentActivity":
		prompt := item.Get("prompt").Str
		subject := cmp.Or(prompt, item.Get("agentPath").Str, item.Get("tool").Str)
		return chat.Tool{Name: "Agent", Kind: chat.AgentTool, Subject: rpc.Subject(subject), Input: prompt}, true
	}
	return chat.Tool{}, false
}

// commandOf shows a script without the system shell that Codex wraps it in. Any other program stays
// in view, since the user must see all that they allow.
func commandOf(item gjson.Result) chat.Tool {
	command := item.Get("command").Str
	subject := command
	if words, err := shlex.Split(command); err == nil && len(words) == 3 && slices.Contains([]string{"-c", "-lc"}, words[1]) && shell.MatchString(words[0]) {
		subject = words[2]
	}
	return chat.Tool{Name: "Shell", Kind: chat.CommandTool, Subject: rpc.Subject(subject), Input: command}
}

var shell = regexp.MustCompile(`^(/usr)?/bin/(ba|z)?sh$`)

func changeOf(changes gjson.Result) chat.Tool {
	tool := chat.Tool{Name: "Edit", Kind: chat.EditTool, Subject: rpc.Subject(strings.Join(texts(changes.Get("#.path")), ", "))}
	for _, change := range changes.Array() {
		edit := chat.Edit{Path: change.Get("path").Str}
		diff := change.Get("diff").Str
		// For a whole file, Codex's "diff" is the file's text.
		switch change.Get("kind.type").Str {
		case "add":
			edit.New = diff
		case "delete":
			edit.Old = diff
		default:
			edit.Patch = diff
		}
		tool.Edits = append(tool.Edits, edit)
		if moved := change.Get("kind.move_path").Str; moved != "" {
			tool.Edits = append(tool.Edits, chat.Edit{Path: moved})
		}
	}
	return tool
}
