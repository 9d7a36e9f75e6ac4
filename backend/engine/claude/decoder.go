package claude

import (
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// decoder turns the CLI's messages into events. Only interrupted and commanded are shared between goroutines.
type decoder struct {
	emit    engine.Sink
	request func(subtype string, fields object, then func(gjson.Result))
	// followSettings, if set, reports the settings that a turn has changed, and then calls then.
	followSettings func(then func())
	usage

	folder, tools string
	subscription  bool
	// metered is set for a fork that is held to a cap, which bounds its output.
	metered       bool
	opened        engine.Opened
	applied       applied
	workingFolder string
	mode          string
	// modeSwitched is set when the mode changes during a turn, and commanded for a turn that a command began.
	modeSwitched           bool
	interrupted, commanded atomic.Bool
	// failure is the text and kind of the CLI's own last error message.
	failure, failureKind string
	waiting              bool
	requestedAt          time.Time
	damagedLines         int
	// The CLI repeats itself, so the last notice of the plan's usage limit and the last note are kept.
	lastLimitNotice, lastNote string

	blocks int
	// streamed is the block whose deltas have been passed on, until its whole text arrives.
	streamed string
	// blocksOf holds the blocks that each of this turn's messages finished, by its id.
	blocksOf map[string][]string
	calls    map[string]openCall
	tasks    wire.TaskList
	jobs     jobs
	// spilled, if set, hears of each file in which the CLI puts a tool result that is too long for the model.
	spilled func(path string)
}

type openCall struct {
	parentID, name string
	input          gjson.Result
}

func newDecoder(folder string, sink engine.Sink, request func(string, object, func(gjson.Result))) *decoder {
	return &decoder{folder: folder, emit: sink, request: request, calls: map[string]openCall{}, blocksOf: map[string][]string{}, usage: usage{bill: sink}}
}

func (d *decoder) decode(message gjson.Result) {
	switch message.Get("type").Str {
	case "stream_event":
		if message.Get("parent_tool_use_id").Str == "" {
			d.stream(message.Get("event"))
		}
	case "assistant":
		d.assistant(message)
	case "user":
		d.user(message)
	case "system":
		d.system(message)
	case "rate_limit_event":
		d.rateLimit(message.Get("rate_limit_info"))
	case "conversation_reset":
		d.tasks = nil
		d.emit(engine.Cleared{})
	}
}

const thinking = "Thinking…"

func (d *decoder) nextBlock() string {
	d.blocks++
	return "block-" + strconv.Itoa(d.blocks)
}

func (d *decoder) stream(event gjson.Result) {
	switch event.Get("type").Str {
	case "message_start":
		d.wait("")
		d.failure = ""
		d.failureKind = ""
		d.retractUnfinished()
		d.openResponse(event.Get("message"), d.requestedAt)
	case "content_block_start":
		d.streamed = ""
		if strings.HasSuffix(event.Get("content_block.type").Str, "thinking") {
			d.wait(thinking)
		}
	case "content_block_stop":
		d.wait("")
	case "content_block_delta":
		delta := event.Get("delta")
		field := strings.TrimSuffix(delta.Get("type").Str, "_delta")
		text := delta.Get(strings.Replace(field, "input_json", "partial_json", 1)).Str
		if kind, ok := wire.BlockKinds[field]; ok && text != "" {
			if d.streamed == "" {
				d.streamed = d.nextBlock()
			}
			d.emit(engine.Wrote{ID: d.streamed, Kind: kind, Text: text})
		}
		if field != "signature" {
			d.addText(text, field == "thinking")
		}
	case "message_delta":
		d.closeResponse(event)
	}
}

// retractUnfinished withdraws the text of a block that was cut off. The CLI drops it when it asks again.
func (d *decoder) retractUnfinished() {
	if d.streamed != "" {
		d.emit(engine.Retracted{IDs: []string{d.streamed}})
		d.streamed = ""
	}
}

// retractSuperseded withdraws the finished blocks that a message replaces.
func (d *decoder) retractSuperseded(message gjson.Result) {
	var blocks []string
	for _, id := range wire.StringsOf(message.Get("supersedes")) {
		blocks = append(blocks, d.blocksOf[id]...)
	}
	if len(blocks) > 0 {
		d.emit(engine.Retracted{IDs: blocks})
	}
}

func (d *decoder) assistant(message gjson.Result) {
	body := message.Get("message")
	parentID := message.Get("parent_tool_use_id").Str
	// The CLI words its own errors as messages from the model. They are not answers.
	if kind := message.Get("error").Str; kind != "" {
		if parentID == "" {
			d.failure = wire.OutputOf(body.Get("content"))
			d.failureKind = kind
		}
		return
	}
	synthetic := body.Get("model").Str == "<synthetic>"
	if !synthetic {
		d.advance(message)
	}
	if retried := body.Get("id").Str != d.current.ResponseID; retried && !synthetic && parentID == "" {
		d.retractUnfinished()
	}
	d.retractSuperseded(message)
	for _, block := range body.Get("content").Array() {
		field := block.Get("type").Str
		switch text := block.Get(field).Str; {
		case field == "tool_use":
			id := block.Get("id").Str
			open := openCall{parentID, block.Get("name").Str, block.Get("input")}
			// A prompt for the call may have come first, and says more.
			_, prompted := d.calls[id]
			d.calls[id] = open
			if !prompted {
				d.call(id, parentID, wire.ToolOf(open.name, open.input, d.folder))
			}
		case wire.BlockKinds[field] == "" || text == "":
		case synthetic:
			d.note(text)
		default:
			id := d.nextBlock()
			if parentID == "" && d.streamed != "" {
				id = d.streamed
				d.streamed = ""
			}
			messageID := message.Get("uuid").Str
			d.blocksOf[messageID] = append(d.blocksOf[messageID], id)
			d.emit(engine.Wrote{ID: id, ParentID: parentID, Kind: wire.BlockKinds[field], Text: text, Whole: true})
		}
	}
	if !synthetic {
		d.billUnstreamed(body, parentID != "", d.requestedAt)
	}
}

func (d *decoder) call(id, parentID string, tool chat.Tool) {
	open, known := d.calls[id]
	if !known {
		open = openCall{parentID: parentID, name: tool.Name}
		d.calls[id] = open
	}
	d.emit(engine.Called{ID: id, ParentID: open.parentID, Tool: tool})
}

var spill = regexp.MustCompile(`^<persisted-output>\n.*saved to: (.+)`)

func (d *decoder) user(message gjson.Result) {
	d.advance(message)
	for _, block := range message.Get("message.content").Array() {
		if block.Get("type").Str != "tool_result" {
			continue
		}
		id := block.Get("tool_use_id").Str
		result := message.Get("tool_use_result")
		open := d.calls[id]
		output := wire.OutputOf(block.Get("content"))
		failed := block.Get("is_error").Bool()
		if found := spill.FindStringSubmatch(chat.Clip(output, 4096)); found != nil && d.spilled != nil {
			d.spilled(found[1])
		}
		if !failed {
			if d.jobs.called(open.name) {
				d.emit(d.jobs.busy())
			}
			if tool, ok := d.tasks.Apply(open.name, open.input, result); ok {
				d.call(id, open.parentID, tool)
			}
		}
		delete(d.calls, id)
		d.emit(engine.Returned{ID: id, ParentID: open.parentID, Output: output, Failed: failed, Edits: wire.EditsOf(result, d.folder)})
	}
}

// advance comes before an entry is shown, so that an aside about what the user sees waits for that entry.
func (d *decoder) advance(message gjson.Result) {
	if id := message.Get("uuid").Str; id != "" && message.Get("parent_tool_use_id").Str == "" {
		d.emit(engine.Advanced{Tip: id})
	}
}
