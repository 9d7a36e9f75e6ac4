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
	"github.com/asides-app/asides/backend/transcript"
)

// replay goes through a transcript's entries as they happened, and gives the model's work to a row builder.
type replay struct {
	ctx     context.Context
	folder  string
	agents  *subagents
	offTree *offTree
	row     func(chat.Message, []chat.File) error
	// parentID is set while a subagent's transcript is replayed.
	parentID, turnID string
	at               int64

	builder *transcript.Builder
	// calls and held are those of the newest response, whose rows wait for the results of its calls.
	calls    map[string]*heldRow
	held     []*heldRow
	response string
	// blockID is the id for the row that the builder makes next.
	blockID string
	tasks   wire.TaskList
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

// unpublished is the builder's output. A held row changes in place, and is handed over only once it is final.
type unpublished struct{}

func (unpublished) Put(*chat.Message)    {}
func (unpublished) Stream(*chat.Message) {}
func (unpublished) Remove(chat.Message)  {}

func newReplay(ctx context.Context, folder string, agents *subagents, row func(chat.Message, []chat.File) error) *replay {
	r := &replay{ctx: ctx, folder: folder, row: row, calls: map[string]*heldRow{}, agents: agents, offTree: newOffTree()}
	r.builder = transcript.NewBuilder(unpublished{}, func(string) *chat.Message {
		return &r.add(r.blockID, chat.Agent, chat.Text, chat.Running, "").Message
	})
	return r
}

// replayEarlier tells what was said before the conversation last began anew in the same file, and
// returns the place in the path from which the rest is to be told.
func (r *replay) replayEarlier(file io.Reader, whole *tree, path []node) (start int, err error) {
	earlier, start := whole.offTree.beforeRestarts(whole, path)
	if earlier == nil {
		return 0, nil
	}
	if err := visitEntries(r.ctx, file, earlier, r.addEntry); err != nil {
		return 0, err
	}
	if last := path[start]; !whole.offTree.restarts[last.line].cleared {
		r.say("restart/"+last.id, chat.Notice, chat.Done, "An old version of Claude Code stored the next command out of order, "+
			"so the agent no longer remembers some of the messages above.")
	}
	return start, nil
}

func (r *replay) add(id string, role chat.Role, kind chat.Kind, state chat.State, text string) *heldRow {
	// A subagent can begin with a copy of its parent's entries.
	row := &heldRow{Message: chat.Message{
		ID: r.parentID + id, TurnID: r.turnID, ParentID: r.parentID, Role: role, Kind: kind, State: state, Text: text, CreatedAt: r.at,
	}}
	r.held = append(r.held, row)
	return row
}

func (r *replay) say(id string, kind chat.Kind, state chat.State, text string) *heldRow {
	return r.add(id, chat.System, kind, state, text)
}

func (r *replay) addEntry(n node, e entry) error {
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

func (r *replay) user(id string, who voice, text string, content gjson.Result) {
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
func (r *replay) fold(id string, card chat.Tool) {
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

func (r *replay) assistant(id string, e entry) {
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
		r.blockID = id + "/" + strconv.Itoa(i)
		field := block.Get("type").Str
		if field == "tool_use" {
			r.call(block)
		} else if kind, ok := wire.BlockKinds[field]; ok && block.Get(field).Str != "" {
			r.builder.Write(engine.Wrote{ID: r.blockID, Kind: kind, Text: block.Get(field).Str, Whole: true})
		}
	}
}

func (r *replay) call(block gjson.Result) {
	// The copy lets go of the line, since the builder keeps every call's id.
	callID := strings.Clone(block.Get("id").Str)
	input := block.Get("input")
	row := r.builder.Call(engine.Called{ID: callID, Tool: wire.ToolOf(block.Get("name").Str, input, r.folder)})
	if held := r.held[len(r.held)-1]; row == &held.Message {
		held.callID = callID
		held.input = input
		r.calls[callID] = held
	}
}

func (r *replay) results(e entry) {
	result := e["toolUseResult"]
	for _, block := range e.content().Array() {
		row := r.calls[block.Get("tool_use_id").Str]
		if row == nil {
			continue
		}
		// The copy lets go of the line, most of which may be a picture.
		returned := engine.Returned{ID: row.callID, Output: strings.Clone(wire.OutputOf(block.Get("content"))), Failed: block.Get("is_error").Bool()}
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
		state, reason := chat.Done, ""
		if returned.Failed {
			state, reason = wire.Unsuccessful(returned.Output)
		}
		if state == chat.Denied {
			r.builder.Deny(row.callID, reason)
		}
		r.builder.Return(returned, state == chat.Stopped)
	}
}

// flush hands over the held rows, each call followed by the rows of its subagent.
func (r *replay) flush() error {
	// A call whose result was not found counts as stopped.
	r.builder.End(chat.Stopped)
	held := r.held
	r.held = nil
	clear(r.calls)
	for _, row := range held {
		if err := r.row(row.Message, row.files); err != nil {
			return err
		}
		if err := r.replaySubagent(row); err != nil {
			return err
		}
	}
	return nil
}
