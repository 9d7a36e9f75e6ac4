// Package rpc is what the engines that speak JSON-RPC share: the link to the program, its open
// prompts, and the form of a user's message.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/fault"
)

// Object is a JSON object on its way to the program.
type Object = map[string]any

// Message is a notification, a request, or the response to a call of Method.
type Message struct {
	Method string
	// Body holds the parameters or the result.
	Body     gjson.Result
	Response bool
	Err      error
	// ID is set on a request, which must get a Reply or be put to the user with Ask.
	ID *jsonrpc2.ID
}

// Program is the running agent, as child.Process provides it.
type Program interface {
	io.ReadWriter
	End(all bool)
	Cause() error
}

var _ Program = (*child.Process)(nil)

// Link is the connection to one program. Its lock guards the engine's state as well as its own: the
// listener runs with the lock held, and the sink without.
type Link struct {
	sync.Mutex
	program Program
	conn    *jsonrpc2.Conn
	listen  func(Message) (known bool)
	ended   chan struct{}

	sink           engine.Sink
	outgoing       []engine.Event
	closing, gone  bool
	cause          error
	prompts        []prompt
	granted        []string
	told           []string
	scratch, saved string
}

// Connect starts to read the program. listen hears every message, in order, and says whether it
// knew it. scratch is where files may be put for the agent to read.
func (l *Link) Connect(program Program, scratch string, listen func(Message) (known bool)) {
	l.Lock()
	defer l.Unlock()
	l.program, l.scratch, l.listen, l.ended = program, scratch, listen, make(chan struct{})
	lines := newStream(program)
	// The library's hook sees responses and requests on one goroutine, which keeps a turn's end behind its output.
	l.conn = jsonrpc2.NewConn(context.Background(), lines, ignore{}, jsonrpc2.OnRecv(l.receive), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go func() {
		defer close(l.ended)
		<-l.conn.DisconnectNotify()
		l.finish(lines.err)
	}()
}

type ignore struct{}

func (ignore) Handle(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) {}

func (l *Link) receive(request *jsonrpc2.Request, response *jsonrpc2.Response) {
	if request == nil {
		return
	}
	message := Message{Method: request.Method, Body: parse(request.Params)}
	if response != nil {
		message.Response, message.Body = true, parse(response.Result)
		if response.Error != nil {
			message.Err = newError(response.Error)
		}
	} else if !request.Notif {
		message.ID = &request.ID
	}
	l.deliver(func() {
		if !l.listen(message) && message.ID != nil {
			_ = l.conn.ReplyWithError(context.Background(), *message.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "Method not found"})
		}
	})
}

func parse(raw *json.RawMessage) gjson.Result {
	if raw == nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(*raw)
}

// deliver runs work under the lock, and then hands the sink all that has been emitted.
func (l *Link) deliver(work func()) {
	l.Lock()
	fault.Recover("read an engine's message", work)
	events, sink := l.outgoing, l.sink
	l.outgoing = nil
	l.Unlock()
	for _, event := range events {
		fault.Recover("handle an engine's event", func() { sink(event) })
	}
}

func (l *Link) finish(cause error) {
	l.Lock()
	closing := l.closing
	l.Unlock()
	switch {
	case closing:
		cause = nil
	case cause != nil:
		l.program.End(true)
	default:
		cause = l.program.Cause()
	}
	l.deliver(func() {
		l.gone, l.cause = true, cause
		l.removeSaved()
		l.Emit(engine.Exited{Err: cause})
	})
}

// Begin runs the handshake, and only then lets the sink listen: history that the program replays
// meanwhile is not news. After an error the program has ended.
func (l *Link) Begin(ctx context.Context, launch engine.Launch, sink engine.Sink, handshake func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Minute, errors.New("the agent did not start within two minutes"))
	defer cancel()
	err := handshake(ctx)
	l.Lock()
	if err == nil && l.gone {
		err = l.cause
	}
	if err == nil {
		l.sink, l.granted = sink, append(l.granted, launch.Grants.Rules...)
	}
	l.Unlock()
	if err != nil {
		l.Close(true)
	}
	return err
}

// Emit queues events for the sink. Those emitted outside the listener go with the program's next
// message. The lock must be held.
func (l *Link) Emit(events ...engine.Event) {
	if l.sink != nil {
		l.outgoing = append(l.outgoing, events...)
	}
}

// Call waits for a response, which the listener hears first. The lock must not be held.
func (l *Link) Call(ctx context.Context, method string, params Object) (gjson.Result, error) {
	var result json.RawMessage
	err := l.conn.Call(ctx, method, params, &result)
	if refused, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return gjson.Result{}, newError(refused)
	}
	if err != nil && ctx.Err() == nil {
		// The program has gone, and how it went says more than a closed pipe does.
		if <-l.ended; l.cause != nil {
			err = l.cause
		}
		return gjson.Result{}, err
	}
	if err != nil {
		return gjson.Result{}, fmt.Errorf("wait for the answer to %s: %w", method, context.Cause(ctx))
	}
	return parse(&result), nil
}

// Post makes a call whose response only the listener hears.
func (l *Link) Post(method string, params Object) error {
	_, err := l.conn.DispatchCall(context.Background(), method, params)
	return err
}

// Notify sends a notification.
func (l *Link) Notify(method string, params Object) error {
	return l.conn.Notify(context.Background(), method, params)
}

// Reply answers a request. It can fail only once the program has gone, which the sink hears of.
func (l *Link) Reply(request Message, result Object) {
	if request.ID != nil {
		_ = l.conn.Reply(context.Background(), *request.ID, result)
	}
}

// Close implements engine.Process.
func (l *Link) Close(sweep bool) {
	l.Lock()
	l.closing = true
	l.Unlock()
	l.program.End(sweep)
	<-l.ended
}
