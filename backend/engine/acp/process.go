package acp

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// process is one agent with one conversation open.
type process struct {
	rpc.Conn
	engine           Engine
	capabilities     gjson.Result
	session, version string
	settings         settings
	defaults         chat.Choices
	commands         []chat.Option
	// listed is signalled when the commands arrive.
	listed chan struct{}

	busy, stopping bool
	// told is what went ahead of this turn's message.
	told []string
	// block is the id of the text being written, and writing says which message it belongs to.
	block, writing string
	calls          map[string]*call
	tasks          []gjson.Result
	// spent is the conversation's cost so far. Agents report the running total, across restarts.
	spent float64
}

func newProcess(e Engine, program rpc.Program) *process {
	p := &process{engine: e, listed: make(chan struct{}, 1), calls: map[string]*call{}}
	p.Connect(program, e.Scratch, p.handle)
	return p
}

func (p *process) Send(input engine.Input) error {
	p.Lock()
	defer p.Unlock()
	// The protocol has no way to say that text is no command, and Gemini takes $ for one too.
	if input.Verbatim && strings.IndexAny(strings.TrimSpace(input.Text), "/$") == 0 {
		input.Text = "Message: " + input.Text
	}
	p.told = p.Told()
	blocks, err := p.Compose(input, p.embed)
	if err != nil {
		return err
	}
	p.busy = true
	p.stopping = false
	p.writing = ""
	p.Emit(engine.Opened{ConversationID: p.session, Setup: chat.Setup{Model: p.settings.model.current, Version: p.version}})
	return p.Post("session/prompt", rpc.Object{"sessionId": p.session, "prompt": blocks})
}

// embed sends a PDF as it does an image. Sent as a resource, it makes Gemini drop the message's images.
func (p *process) embed(file chat.File) rpc.Object {
	readableImage := file.IsImage() && p.capabilities.Get("promptCapabilities.image").Bool()
	readablePDF := file.MediaType == chat.PDF && p.engine.ReadsPDF
	if readableImage || readablePDF {
		return rpc.Object{"type": "image", "mimeType": file.MediaType, "data": base64.StdEncoding.EncodeToString(file.Data)}
	}
	return nil
}

func (p *process) Interrupt() error {
	p.Lock()
	defer p.Unlock()
	if !p.busy {
		return nil
	}
	p.stopping = true
	defer p.Withdraw(nil)
	return p.Notify("session/cancel", rpc.Object{"sessionId": p.session})
}

func (p *process) handle(message rpc.Message) bool {
	switch {
	case message.Response && message.Method == "session/prompt":
		p.end(message)
	case message.Response:
		if message.Method == "session/set_config_option" {
			p.settings.read(message.Body)
		}
	case message.Method == "session/update":
		if session := message.Body.Get("sessionId").Str; session == p.session || p.session == "" {
			p.update(message.Body.Get("update"))
		}
	case message.Method == "session/request_permission" && message.ID != nil:
		p.askPermission(message)
	default:
		return p.handleCursor(message)
	}
	return true
}

func (p *process) update(update gjson.Result) {
	mode := p.settings.mode.current
	switch kind := update.Get("sessionUpdate").Str; kind {
	case "available_commands_update":
		p.commands = optionsOf(update.Get("availableCommands"), "name")
		select {
		case p.listed <- struct{}{}:
		default:
		}
	case "current_mode_update":
		p.settings.mode.current = update.Get("currentModeId").Str
		p.switched(mode)
	case "config_option_update":
		p.settings.read(update)
		p.switched(mode)
	case "usage_update":
		p.measure(update)
	default:
		// Outside a turn, the rest is history being replayed.
		if p.busy {
			p.progress(kind, update)
		}
	}
}

// switched reports a mode that the agent chose in the course of its work.
func (p *process) switched(from string) {
	if mode := p.settings.mode.current; mode != from && p.busy {
		p.Emit(engine.Switched{PermissionMode: mode})
	}
}

func (p *process) progress(kind string, update gjson.Result) {
	text := update.Get("content.text").Str
	switch kind {
	case "agent_message_chunk":
		// Gemini announces a mode as if the model had said it.
		if mode, ok := strings.CutPrefix(text, "[MODE_UPDATE] "); ok && p.settings.mode.offers(mode) {
			from := p.settings.mode.current
			p.settings.mode.current = mode
			p.switched(from)
			return
		}
		p.write(chat.Text, update, text)
	case "agent_thought_chunk":
		// Gemini heads a thought with its subject in bold, even when it has none.
		p.write(chat.Thinking, update, strings.TrimPrefix(text, "****\n"))
	case "tool_call", "tool_call_update":
		p.updateCall(update)
	case "plan":
		p.showTasks(rpc.Todos(update.Get("entries").Array()))
	}
}

func (p *process) write(kind chat.Kind, update gjson.Result, text string) {
	if text == "" {
		return
	}
	if writing := string(kind) + update.Get("messageId").Str; writing != p.writing {
		p.block = uuid.NewString()
		p.writing = writing
	}
	p.Emit(engine.Wrote{ID: p.block, Kind: kind, Text: text})
}

func (p *process) measure(update gjson.Result) {
	p.Emit(engine.ContextMeasured{Tokens: int(update.Get("used").Int()), Window: int(update.Get("size").Int())})
	if total := update.Get("cost.amount").Num; update.Get("cost.currency").Str == "USD" && total > p.spent {
		p.Emit(engine.Billed{ResponseID: uuid.NewString(), Model: p.settings.model.current, USD: new(total - p.spent), Side: true})
		p.spent = total
	}
}

// usageOf reads a turn's tokens. Agents differ on whether input includes what was cached, and the total shows which.
func usageOf(report gjson.Result) chat.Usage {
	count := func(name string) int { return int(report.Get(name).Int()) }
	usage := chat.Usage{
		Input: count("inputTokens"), CacheRead: count("cachedReadTokens"), CacheWrite: count("cachedWriteTokens"),
		Output: count("outputTokens") + count("thoughtTokens"),
	}
	if total := count("totalTokens"); total > 0 && usage.Prompt()+count("outputTokens") > total {
		usage.Input = max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
	}
	return usage
}

// cutShort explains the reasons to stop that are neither the model's choice nor the user's.
var cutShort = map[string]string{
	"max_tokens":        "The answer stopped at the model's output limit.",
	"max_turn_requests": "The agent stopped at its limit of steps for one turn.",
}

func (p *process) end(message rpc.Message) {
	p.Withdraw(nil)
	// A turn's usage may be the sum of many requests, so it says nothing of the conversation's size.
	if usage := usageOf(message.Body.Get("usage")); usage != (chat.Usage{}) {
		p.Emit(engine.Billed{ResponseID: uuid.NewString(), Model: p.settings.model.current, Usage: usage, Side: true})
	}
	var ending engine.TurnEnded
	refused, failed := errors.AsType[*rpc.Error](message.Err)
	switch reason := message.Body.Get("stopReason").Str; {
	case p.stopping, reason == "cancelled":
		ending.Ending = engine.Stopped
	case failed && (refused.Code == authRequired || refused.Code == http.StatusUnauthorized):
		ending = engine.TurnEnded{Ending: engine.Refused, Reason: p.signIn(refused)}
	case failed:
		ending = engine.TurnEnded{Ending: engine.Failed, Reason: refused.Reason}
	case reason == "refusal":
		ending = engine.TurnEnded{Ending: engine.Refused, Reason: p.engine.Name + " declined to go on with this request."}
	case cutShort[reason] != "":
		p.Emit(engine.Noted{Text: cutShort[reason]})
	}
	if ending.Ending == engine.Stopped && p.engine.ForgetsStoppedTurn {
		p.Defer(p.told...)
	}
	p.busy = false
	p.stopping = false
	clear(p.calls)
	p.Emit(ending)
}
