package claude

import (
	"fmt"
	"time"
)

// Silence is how long a CLI may say nothing during a turn before it is asked whether it is alive.
// One that leaves two such questions unanswered has hung. Tests shorten it.
var Silence = 20 * time.Second

// watchdog tells a hung CLI from one that waits for a slow model or tool, which still answers control requests.
type watchdog struct {
	timer  *time.Timer
	missed int
	hung   error
}

// startWatchdog starts the watch, for a turn.
func (p *process) startWatchdog() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.watchdog.timer == nil && !p.closing.Load() {
		p.watchdog.timer = time.AfterFunc(Silence, p.checkAlive)
	}
}

// resetWatchdog records that the CLI has said something.
func (p *process) resetWatchdog() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchdog.missed = 0
	if p.watchdog.timer != nil {
		p.watchdog.timer.Reset(Silence)
	}
}

// checkAlive pings a silent CLI, or kills it if it has ignored two pings.
func (p *process) checkAlive() {
	p.mu.Lock()
	if p.watchdog.timer == nil {
		p.mu.Unlock()
		return
	}
	p.watchdog.missed++
	hung := p.watchdog.missed > 2
	if hung {
		p.watchdog.hung = fmt.Errorf("%s stopped responding, so Asides ended it", name)
	} else {
		p.watchdog.timer.Reset(Silence)
	}
	p.mu.Unlock()
	if hung {
		p.child.Kill()
	} else {
		_ = p.send("get_binary_version", nil, nil)
	}
}

// stopWatchdog ends the watch.
func (p *process) stopWatchdog() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.watchdog.timer != nil {
		p.watchdog.timer.Stop()
		p.watchdog.timer = nil
	}
}

// hangError is the reason why the watchdog killed the CLI, and nil if it did not.
func (p *process) hangError() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.watchdog.hung
}
