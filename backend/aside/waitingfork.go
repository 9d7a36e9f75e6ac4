package aside

import (
	"context"
	"sync"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// waitingFork is a fork that has not been asked yet, and may still be starting.
type waitingFork struct {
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

// findFork takes the waiting fork if it is still right, and otherwise starts one.
func (a *aside) findFork() *waitingFork {
	if waiting := a.runner.prewarm.claimFork(a.plan.key()); waiting != nil {
		return waiting
	}
	a.updateCounts()
	return a.runner.spawn(a.plan, "", a.meter.limit)
}

// spawn starts a fork in the background. It makes no model request.
func (r *Runner) spawn(p plan, key string, limit int) *waitingFork {
	ctx, cancel := context.WithCancel(r.ctx)
	w := &waitingFork{key: key, limit: limit, ready: make(chan struct{})}
	w.close = sync.OnceFunc(func() {
		cancel()
		<-w.ready
		if w.fork != nil {
			w.fork.Close(true)
		}
	})
	forkPlan := p.forkPlan()
	forkPlan.MaxOutput = limit
	forkPlan.Refresh = func() (engine.Launch, engine.Parent, error) {
		session, err := r.Feed.Session(p.session.ID)
		latest := p
		latest.session = session
		return latest.launch(), latest.parent(), err
	}
	go func() {
		defer close(w.ready)
		err := fault.Catch(func() (err error) {
			w.fork, err = p.forker.Fork(ctx, forkPlan, w.hear)
			return err
		})
		if err != nil {
			w.hear(engine.Exited{Err: err})
		}
	}()
	return w
}

func (w *waitingFork) hear(event engine.Event) {
	w.mu.Lock()
	sink := w.sink
	if exited, ok := event.(engine.Exited); ok {
		w.err = exited.Err
	}
	w.mu.Unlock()
	if sink != nil {
		sink(event)
	}
}

func (w *waitingFork) failed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err != nil
}

// claim waits for the fork to start, and from then on passes its events to the sink.
func (w *waitingFork) claim(ctx context.Context, sink engine.Sink) (engine.Fork, error) {
	select {
	case <-w.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sink = sink
	return w.fork, w.err
}
