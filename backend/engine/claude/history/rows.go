package history

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// narrator turns a transcript's entries into rows.
type narrator struct {
	ctx     context.Context
	folder  string
	agents  *subagents
	offTree *offTree
	row     func(chat.Message, []chat.File) error
	// parentID is set while a subagent's transcript is told.
	parentID, turnID string
	at               int64

	// held are the rows of the newest response, which wait for the results of its calls.
	held     []*heldRow
	response string
	calls    map[string]*heldRow
	tasks    wire.TaskList
	// lastTyped is the user's newest message, which names the output of a command.
	lastTyped string
}

type heldRow struct {
	chat.Message
	files []chat.File
	// The rest is for a tool call.
	callID, agentID string
	input           gjson.Result
}

// newNarrator is given the folder in which the CLI keeps the conversation's other files.
func newNarrator(ctx context.Context, folder, companion string, row func(chat.Message, []chat.File) error) *narrator {
	return &narrator{ctx: ctx, folder: folder, row: row, calls: map[string]*heldRow{}, agents: findSubagents(companion), offTree: newOffTree()}
}

// tellEarlier tells what was said before the conversation last began anew in the same file, and
// returns the place in the path from which the rest is to be told.
func (r *narrator) tellEarlier(file io.Reader, whole *tree, path []node) (start int, err error) {
	earlier, start := whole.offTree.beforeRestarts(whole, path)
	if earlier == nil {
		return 0, nil
	}
	if err := follow(r.ctx, file, earlier, r.take); err != nil {
		return 0, err
	}
	if last := path[start]; !whole.offTree.restarts[last.line].cleared {
		r.say("restart/"+last.id, chat.Notice, chat.Done, "An old version of Claude Code stored the next command out of order, "+
			"so the agent no longer remembers some of the messages above.")
	}
	return start, nil
}

func (r *narrator) add(id string, role chat.Role, kind chat.Kind, state chat.State, text string) *heldRow {
	// A subagent can begin with a copy of its parent's entries.
	row := &heldRow{Message: chat.Message{
		ID: r.parentID + id, TurnID: r.turnID, ParentID: r.parentID, Role: role, Kind: kind, State: state, Text: text, CreatedAt: r.at,
	}}
	r.held = append(r.held, row)
	return row
}

func (r *narrator) say(id string, kind chat.Kind, state chat.State, text string) *heldRow {
	return r.add(id, chat.System, kind, state, text)
}

func (r *narrator) take(n node, e entry) error {
	if n.beginsTurn() || n.response != "" && n.response != r.response {
		if err := r.flush(); err != nil {
			return err
		}
		r.response = n.response
	}
	for _, message := range r.offTree.midTurn[n.line] {
		r.at = cmp.Or(message.at, r.at)
		who, text := wording(message.content, "")
		r.user("line/"+strconv.Itoa(message.line), who, text, message.content)
	}
	r.at = cmp.Or(e.millis(), r.at)
	if r.offTree.restarts[n.line].cleared {
		r.say("restart/"+n.id, chat.Cleared, chat.Done, "")
	}
	switch queued := e["attachment"]; {
	case e == nil:
		r.say("line/"+strconv.Itoa(n.line), chat.Notice, chat.Done,
			fmt.Sprintf("An entry of the transcript is left out here, because it is damaged or over %s.", chat.Size(maxEntryBytes)))
	case e.is("assistant"):
		r.assistant(n.id, e)
	case n.voice == toolResult:
		r.results(e)
	case e.is("user"):
		if n.beginsTurn() && r.parentID == "" {
			r.turnID = n.id
		}
		who, text := e.said()
		r.user(n.id, who, text, e.content())
	case queued.Get("type").Str == "queued_command" && !queued.Get("isMeta").Bool():
		who, text := wording(queued.Get("prompt"), queued.Get("origin.kind").Str)
		r.user(n.id, who, text, queued.Get("prompt"))
	case e.isBoundary():
		r.say(n.id, chat.Notice, chat.Done, engine.Compacted{Before: int(e["compactMetadata"].Get("preTokens").Int())}.Notice())
	case e.is("system") && e["subtype"].Str == "local_command":
		who, text := wording(e["content"], "")
		r.user(n.id, who, text, gjson.Result{})
	case e.is("system") && e["level"].Str == "warning" && e["content"].Str != "":
		r.say(n.id, chat.Notice, chat.Done, e["content"].Str)
	}
	return nil
}

func (r *narrator) user(id string, who voice, text string, content gjson.Result) {
	switch {
	case r.parentID != "":
		// What a subagent was asked is on its card.
	case who == typed:
		r.lastTyped = text
		if files := filesOf(id, content); text != "" || files != nil {
			r.add(id, chat.Operator, chat.Text, chat.Done, text).files = files
		}
	case who == interruption:
		r.say(id, chat.Notice, chat.Stopped, text)
	case text == "":
	case who == shellOutput:
		command := strings.TrimPrefix(r.lastTyped, "! ")
		r.fold(id, chat.Tool{Name: "Shell", Kind: chat.CommandTool, Subject: chat.Headline(command, wire.SubjectLength), Input: command, Output: text})
	case who == remark && !fitsNotice(text):
		r.fold(id, chat.Tool{Name: "Output", Kind: chat.ReadTool, Subject: chat.Headline(text, wire.SubjectLength), Output: text})
	case who == remark:
		r.say(id, chat.Notice, chat.Done, text)
	}
}

func fitsNotice(text string) bool {
	const mostLines, mostBytes = 8, 1000
	return len(text) <= mostBytes && strings.Count(text, "\n") < mostLines
}

// fold adds a program's output as a card, which is one line until it is opened.
func (r *narrator) fold(id string, card chat.Tool) {
	r.say(id, chat.ToolCall, chat.Done, "").Tool = &card
}

// filesOf decodes the images and documents of a message.
func filesOf(id string, content gjson.Result) (files []chat.File) {
	for i, block := range content.Array() {
		data, err := base64.StdEncoding.DecodeString(block.Get("source.data").Str)
		if err != nil || len(data) == 0 {
			continue
		}
		name := cmp.Or(block.Get("title").Str, fmt.Sprint("Attachment ", len(files)+1))
		if file, ok := attach.Recorded(name, data); ok {
			file.ID = id + "/" + strconv.Itoa(i)
			files = append(files, file)
		}
	}
	return files
}

func (r *narrator) assistant(id string, e entry) {
	if !e.isResponse() {
		// The CLI also makes up a reply where a turn ended without one.
		if text := wire.OutputOf(e.content()); e["isApiErrorMessage"].Bool() {
			r.say(id, chat.Failure, chat.Failed, text)
		} else if text != "" && text != "No response requested." {
			r.say(id, chat.Notice, chat.Done, text)
		}
		return
	}
	for i, block := range e.content().Array() {
		blockID, field := id+"/"+strconv.Itoa(i), block.Get("type").Str
		if field == "tool_use" {
			// A call stays stopped unless its result is found.
			row := r.add(blockID, chat.Agent, chat.ToolCall, chat.Stopped, "")
			row.callID, row.input = block.Get("id").Str, block.Get("input")
			row.Tool, r.calls[row.callID] = new(wire.ToolOf(block.Get("name").Str, row.input, r.folder)), row
		} else if kind, ok := wire.BlockKinds[field]; ok {
			if text := block.Get(field).Str; text != "" {
				r.add(blockID, chat.Agent, kind, chat.Done, text)
			}
		}
	}
}

func (r *narrator) results(e entry) {
	result := e["toolUseResult"]
	for _, block := range e.content().Array() {
		row := r.calls[block.Get("tool_use_id").Str]
		if row == nil {
			continue
		}
		// The copy lets go of the line, most of which may be a picture.
		returned := engine.Returned{Output: strings.Clone(wire.OutputOf(block.Get("content"))), Failed: block.Get("is_error").Bool()}
		switch row.Tool.Kind {
		case chat.EditTool:
			returned.Edits = wire.EditsOf(result, r.folder)
		case chat.QuestionTool:
			*row.Tool = row.Tool.Answered(wire.AnswersOf(result))
		case chat.AgentTool:
			row.agentID = result.Get("agentId").Str
		}
		if !returned.Failed {
			if tool, ok := r.tasks.Apply(row.Tool.Name, row.input, result); ok {
				row.Tool = &tool
			}
		}
		*row.Tool, row.State = returned.Apply(*row.Tool)
		if returned.Failed {
			state, reason := wire.Unsuccessful(returned.Output)
			row.State = state
			if state == chat.Denied {
				*row.Tool = row.Tool.Denied(reason)
			}
		}
	}
}

// flush hands over the held rows, each call followed by the rows of its subagent.
func (r *narrator) flush() error {
	held := r.held
	r.held = nil
	clear(r.calls)
	for _, row := range held {
		if err := r.row(row.Message, row.files); err != nil {
			return err
		}
		if err := r.tellSubagent(row); err != nil {
			return err
		}
	}
	return nil
}
