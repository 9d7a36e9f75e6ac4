// Package api holds every call that a page makes. It knows nothing of how the calls and events travel.
package api

import (
	"github.com/google/uuid"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
)

// About is what the program knows of itself before the backend is open.
type About struct {
	Version string
	// Banner is text to show above everything. Only the demo has one.
	Banner     string
	DataFolder string
}

// Calls is what one page can call: every exported method is offered to it. Calls run concurrently,
// in no promised order.
type Calls struct {
	about  About
	pageID string
	// ready closes once backend and subscriber, or else failure, are set. A page can call before then.
	ready      chan struct{}
	backend    *backend.Backend
	subscriber *feed.Subscriber
	failure    error
}

// Connection joins one page to the backend. Its own methods are for the code that hosts the page.
type Connection struct {
	Calls *Calls
}

// NewConnection makes a connection whose calls wait until Open or Fail. One of them must follow, once.
func NewConnection(about About) *Connection {
	return &Connection{Calls: &Calls{about: about, pageID: uuid.NewString(), ready: make(chan struct{})}}
}

// Open lets the calls through, and starts the page's queue of events.
func (c *Connection) Open(b *backend.Backend) {
	c.Calls.backend = b
	c.Calls.subscriber = b.Feed.Subscribe()
	close(c.Calls.ready)
}

// Fail gives every call the reason why there is no backend.
func (c *Connection) Fail(reason error) {
	c.Calls.failure = reason
	close(c.Calls.ready)
}

// Events is the page's queue of events, once the connection is open.
func (c *Connection) Events() *feed.Subscriber { return c.Calls.subscriber }

// Deliver writes the events of an open connection to its page, in order, until Close. write may be slow.
func (c *Connection) Deliver(write func(chat.Event)) {
	for range c.Events().Ready() {
		for _, event := range c.Events().Drain() {
			write(event)
		}
	}
}

// Close ends an open connection, with what its page had in view and its intent to ask.
func (c *Connection) Close() {
	c.Events().Close()
	c.Calls.backend.Asides.ForgetPage(c.Calls.pageID)
}

// Do runs a call that the page's host adds, as the calls of this package are run.
func (c *Connection) Do(work func(*backend.Backend) error) error { return do(c.Calls, work) }

// do runs a call once the backend is open. A panic settles the call as an error, and a fault is logged.
func do(c *Calls, work func(*backend.Backend) error) error {
	<-c.ready
	if c.failure != nil {
		return c.failure
	}
	err := fault.Catch(func() error { return work(c.backend) })
	fault.Note("answer the window", err)
	return err
}

// get is do for a call with a result.
func get[T any](c *Calls, work func(*backend.Backend) (T, error)) (T, error) {
	var result T
	err := do(c, func(b *backend.Backend) (err error) {
		result, err = work(b)
		return err
	})
	return result, err
}
