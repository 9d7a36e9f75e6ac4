package child

import (
	"io"
	"sync"
)

// outbox writes to a pipe in order without making the caller wait for the reader.
type outbox struct {
	pipe    io.Writer
	writing sync.WaitGroup

	mu              sync.Mutex
	pending         []byte
	flushing, ended bool
}

func newOutbox(pipe io.Writer) *outbox { return &outbox{pipe: pipe} }

func (o *outbox) put(data []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ended {
		return false
	}
	o.pending = append(o.pending, data...)
	if !o.flushing {
		o.flushing = true
		o.writing.Go(o.flush)
	}
	return true
}

func (o *outbox) flush() {
	for {
		o.mu.Lock()
		data := o.pending
		o.pending = nil
		o.flushing = len(data) > 0
		o.mu.Unlock()
		if len(data) == 0 {
			return
		}
		// A write fails only when the program has gone, which its reader reports.
		_, _ = o.pipe.Write(data)
	}
}

// close is called once the pipe is closed.
func (o *outbox) close() {
	o.mu.Lock()
	o.ended = true
	o.mu.Unlock()
	o.writing.Wait()
}
