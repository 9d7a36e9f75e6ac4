package aside

import (
	"context"
	"sync"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// spare is a fork that has not been asked yet, and may still be starting.
type spare struct {
	// key is that of the plan it was started for, and limit its bound on output.
	key   string
	limit int
	// close ends the fork and waits until it is gone. It may be called again.
	close func()
	// ready closes once fork or err is set.
	ready chan struct{}
	fork  engine.Fork

	mu   sync.Mutex
	err  error
	sink engine.Sink
}

// spawn starts a fork in the background. It makes no model request.
func (r *Runner) spawn(p plan, key string, limit int) *spare {
	ctx, cancel := context.WithCancel(r.ctx)
	s := &spare{key: key, limit: limit, ready: make(chan struct{})}
	s.close = sync.OnceFunc(func() {
		cancel()
		if <-s.ready; s.fork != nil {
			s.fork.Close(true)
		}
	})
	forkPlan := p.forkPlan()
	forkPlan.MaxOutput = limit
	go func() {
		defer close(s.ready)
		err := fault.Catch(func() (err error) {
			s.fork, err = p.forker.Fork(ctx, forkPlan, s.hear)
			return err
		})
		if err != nil {
			s.hear(engine.Exited{Err: err})
		}
	}()
	return s
}

func (s *spare) hear(event engine.Event) {
	s.mu.Lock()
	sink := s.sink
	if exited, ok := event.(engine.Exited); ok {
		s.err = exited.Err
	}
	s.mu.Unlock()
	if sink != nil {
		sink(event)
	}
}

func (s *spare) failed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err != nil
}

// claim waits for the fork to start, and from then on passes its events to the sink.
func (s *spare) claim(ctx context.Context, sink engine.Sink) (engine.Fork, error) {
	select {
	case <-s.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sink = sink
	return s.fork, s.err
}
