// Package rpc is what the engines that speak JSON-RPC share: the connection to the program, its open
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

// Conn is the connection to one program. Its lock guards the engine's state as well as its own: the
// listener runs with the lock held, and the sink without.
type Conn struct {
	sync.Mutex
	program Program
	wire    *jsonrpc2.Conn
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
func (c *Conn) Connect(program Program, scratch string, listen func(Message) (known bool)) {
	c.Lock()
	defer c.Unlock()
	c.program = program
	c.scratch = scratch
	c.listen = listen
	c.ended = make(chan struct{})
	lines := newStream(program)
	// The library's hook sees responses and requests on one goroutine, which keeps a turn's end behind its output.
	c.wire = jsonrpc2.NewConn(context.Background(), lines, ignore{}, jsonrpc2.OnRecv(c.receive), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go func() {
		defer close(c.ended)
		<-c.wire.DisconnectNotify()
		c.finish(lines.err)
	}()
}

type ignore struct{}

func (ignore) Handle(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) {}

func (c *Conn) receive(request *jsonrpc2.Request, response *jsonrpc2.Response) {
	if request == nil {
		return
	}
	message := Message{Method: request.Method, Body: parse(request.Params)}
	if response != nil {
		message.Response = true
		message.Body = parse(response.Result)
		if response.Error != nil {
			message.Err = newError(response.Error)
		}
	} else if !request.Notif {
		message.ID = &request.ID
	}
	c.deliver(func() {
		if !c.listen(message) && message.ID != nil {
			_ = c.wire.ReplyWithError(context.Background(), *message.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "Method not found"})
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
func (c *Conn) deliver(work func()) {
	c.Lock()
	fault.Recover("read an engine's message", work)
	sink := c.sink
	events := c.outgoing
	c.outgoing = nil
	c.Unlock()
	for _, event := range events {
		fault.Recover("handle an engine's event", func() { sink(event) })
	}
}

func (c *Conn) finish(cause error) {
	c.Lock()
	closing := c.closing
	c.Unlock()
	switch {
	case closing:
		cause = nil
	case cause != nil:
		c.program.End(true)
	default:
		cause = c.program.Cause()
	}
	c.deliver(func() {
		c.gone = true
		c.cause = cause
		c.removeSaved()
		c.Emit(engine.Exited{Err: cause})
	})
}

// Begin runs the handshake, and only then connects the sink, which must not hear the history that
// the program replays meanwhile. After an error the program has ended.
func (c *Conn) Begin(ctx context.Context, launch engine.Launch, sink engine.Sink, handshake func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Minute, errors.New("the agent did not start within two minutes"))
	defer cancel()
	err := handshake(ctx)
	c.Lock()
	if err == nil && c.gone {
		err = c.cause
	}
	if err == nil {
		c.sink = sink
		c.granted = append(c.granted, launch.Grants.Rules...)
	}
	c.Unlock()
	if err != nil {
		c.Close(true)
	}
	return err
}

// Emit queues events for the sink. Those emitted outside the listener go with the program's next
// message. The lock must be held.
func (c *Conn) Emit(events ...engine.Event) {
	if c.sink != nil {
		c.outgoing = append(c.outgoing, events...)
	}
}

// Call waits for a response, which the listener hears first. The lock must not be held.
func (c *Conn) Call(ctx context.Context, method string, params Object) (gjson.Result, error) {
	var result json.RawMessage
	err := c.wire.Call(ctx, method, params, &result)
	if refused, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return gjson.Result{}, newError(refused)
	}
	if err != nil && ctx.Err() == nil {
		// The program has gone, and how it went says more than a closed pipe does.
		<-c.ended
		if c.cause != nil {
			err = c.cause
		}
		return gjson.Result{}, err
	}
	if err != nil {
		return gjson.Result{}, fmt.Errorf("wait for the answer to %s: %w", method, context.Cause(ctx))
	}
	return parse(&result), nil
}

// Post makes a call whose response only the listener hears.
func (c *Conn) Post(method string, params Object) error {
	_, err := c.wire.DispatchCall(context.Background(), method, params)
	return err
}

// Notify sends a notification.
func (c *Conn) Notify(method string, params Object) error {
	return c.wire.Notify(context.Background(), method, params)
}

// Reply answers a request. It can fail only once the program has gone, which the sink hears of.
func (c *Conn) Reply(request Message, result Object) {
	if request.ID != nil {
		_ = c.wire.Reply(context.Background(), *request.ID, result)
	}
}

// Close implements engine.Process.
func (c *Conn) Close(sweep bool) {
	c.Lock()
	c.closing = true
	c.Unlock()
	c.program.End(sweep)
	<-c.ended
}
