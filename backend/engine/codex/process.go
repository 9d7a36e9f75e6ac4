package codex

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// process is one app-server with one thread open.
type process struct {
	rpc.Conn
	engine  Engine
	choices chat.Choices
	setup   chat.Setup
	thread  string

	// turn is the running turn's id, which Codex gives a moment after it is asked for one.
	turn                     string
	busy, stopping, retrying bool
	// calls holds the running tool calls, since a request for approval does not repeat its call.
	calls map[string]chat.Tool
	// parents maps a subagent's thread to the call that started it.
	parents map[string]string
	// billed holds each thread's running total. Codex repeats its last usage when nothing was added.
	billed map[string]int64
	// tokens is the size of the conversation.
	tokens, tokensBeforeCompaction int
}

func newProcess(e Engine, program rpc.Program) *process {
	p := &process{engine: e, calls: map[string]chat.Tool{}, parents: map[string]string{}, billed: map[string]int64{}}
	p.Connect(program, e.Scratch, p.handle)
	return p
}

func (p *process) Send(input engine.Input) error {
	p.Lock()
	defer p.Unlock()
	method := "thread/compact/start"
	params := rpc.Object{"threadId": p.thread}
	if strings.TrimSpace(input.Text) != "/"+compact || len(input.Files) > 0 || input.Verbatim {
		blocks, err := p.Compose(input, image)
		if err != nil {
			return err
		}
		method = "turn/start"
		params["input"] = blocks
		if p.choices.Effort != "" {
			params["effort"] = p.choices.Effort
		}
	}
	p.busy = true
	p.stopping = false
	p.Emit(engine.Opened{ConversationID: p.thread, Setup: p.setup})
	return p.Post(method, params)
}

func image(file chat.File) rpc.Object {
	if !file.IsImage() {
		return nil
	}
	return rpc.Object{"type": "image", "url": "data:" + file.MediaType + ";base64," + base64.StdEncoding.EncodeToString(file.Data)}
}

func (p *process) Interrupt() error {
	p.Lock()
	defer p.Unlock()
	p.stopping = p.busy
	err := p.interrupt()
	p.Withdraw(nil)
	return err
}

func (p *process) interrupt() error {
	if !p.stopping || p.turn == "" {
		return nil
	}
	return p.Post("turn/interrupt", rpc.Object{"threadId": p.thread, "turnId": p.turn})
}

// Configure leaves every change to a new process. Changing a sandbox in place means spelling out its
// whole policy, which would drop what the user's configuration adds to it.
func (p *process) Configure(_ context.Context, choices chat.Choices) error {
	p.Lock()
	defer p.Unlock()
	if choices != p.choices {
		return engine.ErrNeedsRestart
	}
	return nil
}

func (p *process) handle(message rpc.Message) bool {
	switch {
	case message.ID != nil:
		return p.ask(message)
	case message.Response:
		if message.Err != nil && (message.Method == "turn/start" || message.Method == "thread/compact/start") {
			p.end(engine.TurnEnded{Ending: engine.Failed, Reason: message.Err.Error()})
		}
	default:
		if !p.handleThread(message.Method, message.Body) && message.Body.Get("threadId").Str == p.thread {
			p.handleTurn(message.Method, message.Body)
		}
	}
	return true
}

// handleThread handles the notifications that a subagent's thread sends too. It reports whether this was one.
func (p *process) handleThread(method string, body gjson.Result) bool {
	thread := body.Get("threadId").Str
	parent, known := p.parents[thread]
	shown := known || thread == p.thread
	write := func(kind chat.Kind, text string) {
		if shown && text != "" {
			p.endRetryWait()
			p.Emit(engine.Wrote{ID: body.Get("itemId").Str, ParentID: parent, Kind: kind, Text: text})
		}
	}
	switch method {
	case "item/agentMessage/delta", "item/plan/delta":
		write(chat.Text, body.Get("delta").Str)
	case "item/reasoning/summaryTextDelta", "item/reasoning/textDelta":
		write(chat.Thinking, body.Get("delta").Str)
	case "item/reasoning/summaryPartAdded":
		if body.Get("summaryIndex").Int() > 0 {
			write(chat.Thinking, "\n\n")
		}
	case "item/started", "item/completed":
		p.handleItem(body.Get("item"), parent, shown, method == "item/completed")
	case "thread/tokenUsage/updated":
		p.bill(thread, body.Get("tokenUsage"))
	case "serverRequest/resolved":
		p.Withdraw(func(q rpc.Question) bool { return q.Request.ID.String() == body.Get("requestId").Raw })
	default:
		return false
	}
	return true
}

func (p *process) handleTurn(method string, body gjson.Result) {
	switch method {
	case "turn/started":
		p.turn = body.Get("turn.id").Str
		if !p.busy {
			p.busy = true
			p.Emit(engine.TurnBegan{})
		}
		_ = p.interrupt() // A write fails only when the program has gone, which the sink hears of.
	case "turn/completed":
		p.end(p.ending(body.Get("turn")))
	case "turn/plan/updated":
		id := uuid.NewString()
		p.Emit(engine.Called{ID: id, Tool: rpc.Todos(body.Get("plan").Array())}, engine.Returned{ID: id})
	case "error":
		if body.Get("willRetry").Bool() {
			p.retrying = true
			p.Emit(engine.Waiting{Text: rpc.Reason(body.Get("error.message").Str)})
		}
	case "model/rerouted":
		p.Emit(engine.Noted{Text: "Codex answered with " + body.Get("toModel").Str + " instead of " + body.Get("fromModel").Str + "."})
	}
}

// endRetryWait ends the wait that a retry began.
func (p *process) endRetryWait() {
	if p.retrying {
		p.retrying = false
		p.Emit(engine.Waiting{})
	}
}

func (p *process) bill(thread string, report gjson.Result) {
	total := report.Get("total.totalTokens").Int()
	last := report.Get("last")
	count := func(name string) int { return int(last.Get(name).Int()) }
	usage := chat.Usage{CacheRead: count("cachedInputTokens"), CacheWrite: count("cacheWriteInputTokens"), Output: count("outputTokens")}
	usage.Input = max(0, count("inputTokens")-usage.Prompt())
	if p.busy && total != p.billed[thread] {
		p.Emit(engine.Billed{ResponseID: uuid.NewString(), Model: p.setup.Model, Usage: usage, Side: thread != p.thread})
	}
	p.billed[thread] = total
	if thread == p.thread {
		p.tokens = count("totalTokens")
		p.Emit(engine.ContextMeasured{Tokens: p.tokens, Window: int(report.Get("modelContextWindow").Int())})
	}
}

func (p *process) ending(turn gjson.Result) engine.TurnEnded {
	switch turn.Get("status").Str {
	case "completed":
		return engine.TurnEnded{}
	case "interrupted":
		return engine.TurnEnded{Ending: engine.Stopped}
	}
	reason := rpc.Reason(turn.Get("error.message").Str)
	switch info := turn.Get("error.codexErrorInfo").Str; {
	case info == "unauthorized":
		return engine.TurnEnded{Ending: engine.Refused, Reason: reason + "\n\n" + p.engine.SignIn}
	case info == "modelNotFound", info == "badRequest", strings.HasSuffix(info, "Exceeded"):
		return engine.TurnEnded{Ending: engine.Refused, Reason: reason}
	}
	return engine.TurnEnded{Ending: engine.Failed, Reason: reason}
}

func (p *process) end(ending engine.TurnEnded) {
	if !p.busy {
		return
	}
	p.Withdraw(nil)
	p.endRetryWait()
	p.turn = ""
	p.busy = false
	p.stopping = false
	clear(p.calls)
	p.Emit(ending)
}
