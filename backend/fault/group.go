package fault

import "sync"

// Group is a set of goroutines that their owner waits for. Each runs under Recover. Unlike with a
// sync.WaitGroup, work may be started at any moment, such as by an event that arrives during Wait.
type Group struct {
	mu      sync.Mutex
	running int
	// idle is closed when running falls to 0.
	idle chan struct{}
}

// Go starts work in the group.
func (g *Group) Go(action string, work func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running == 0 {
		g.idle = make(chan struct{})
	}
	g.running++
	go func() {
		defer g.leave()
		Recover(action, work)
	}()
}

func (g *Group) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running--
	if g.running == 0 {
		close(g.idle)
	}
}

// Wait returns when no work is running.
func (g *Group) Wait() {
	g.mu.Lock()
	idle := g.idle
	g.mu.Unlock()
	if idle != nil {
		<-idle
	}
}
