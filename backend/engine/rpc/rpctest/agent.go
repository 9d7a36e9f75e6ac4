// Package rpctest lets a test play an agent, for what no installable one can be made to say.
package rpctest

import (
	"errors"
	"io"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// Agent is an rpc.Program whose lines the test writes.
type Agent struct {
	*io.PipeReader
	t      testing.TB
	output *io.PipeWriter
	heard  chan gjson.Result
	events chan engine.Event
}

// New makes an Agent.
func New(t testing.TB) *Agent {
	a := &Agent{t: t, heard: make(chan gjson.Result, 1000), events: make(chan engine.Event, 20_000)}
	a.PipeReader, a.output = io.Pipe()
	return a
}

func (a *Agent) Write(line []byte) (int, error) {
	offer(a.heard, gjson.Parse(string(line)))
	return len(line), nil
}

// Sink keeps an event for Next.
func (a *Agent) Sink(event engine.Event) { offer(a.events, event) }

func offer[T any](queue chan T, value T) {
	select {
	case queue <- value:
	default:
	}
}

// End implements rpc.Program.
func (a *Agent) End(bool) { _ = a.output.Close() }

// Cause implements rpc.Program.
func (a *Agent) Cause() error { return errors.New("the agent ended") }

// Say prints lines.
func (a *Agent) Say(lines ...string) {
	for _, line := range lines {
		_, _ = io.WriteString(a.output, line+"\n")
	}
}

// Hear returns the next message that the engine has written.
func (a *Agent) Hear() gjson.Result {
	a.t.Helper()
	return take(a.t, a.heard, "message")
}

// Answer takes the next message, which must be a call of the method, and responds with the given
// members, such as `"result":{}`. It returns the call's parameters.
func (a *Agent) Answer(method, members string) gjson.Result {
	a.t.Helper()
	call := a.Hear()
	if call.Get("method").Str != method {
		a.t.Fatalf("the engine wrote %s, want a call of %s", call.Raw, method)
	}
	a.Say(`{"id":` + call.Get("id").Raw + `,` + members + `}`)
	return call.Get("params")
}

// Next returns the next event of a type, and passes over others.
func Next[E engine.Event](a *Agent) E {
	a.t.Helper()
	for {
		if event, ok := take(a.t, a.events, reflect.TypeFor[E]().Name()).(E); ok {
			return event
		}
	}
}

func take[T any](t testing.TB, queue chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-queue:
	case <-time.After(20 * time.Second):
		t.Fatalf("no %s came", what)
	}
	return value
}

// Feed gives a listener one message directly, where a panic is not caught.
func Feed(link sync.Locker, listen func(rpc.Message) bool, method, body string, request bool) {
	message := rpc.Message{Method: method, Body: gjson.Parse(body)}
	if request {
		message.ID = &jsonrpc2.ID{}
	}
	link.Lock()
	defer link.Unlock()
	listen(message)
}
