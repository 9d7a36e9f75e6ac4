package claude

import (
	"fmt"
	"time"
)

// Silence is how long a CLI may say nothing during a turn before it is asked whether it is alive.
// One that leaves two such questions unanswered has hung. Tests shorten it.
var Silence = 20 * time.Second

// pulse tells a hung CLI from one that waits for a slow model or tool, which still answers control requests.
type pulse struct {
	timer  *time.Timer
	missed int
	hung   error
}

// busy starts the watch, for a turn.
func (p *process) busy() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pulse.timer == nil && !p.closing.Load() {
		p.pulse.timer = time.AfterFunc(Silence, p.check)
	}
}

// beat records that the CLI has said something.
func (p *process) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pulse.missed = 0; p.pulse.timer != nil {
		p.pulse.timer.Reset(Silence)
	}
}

func (p *process) check() {
	p.mu.Lock()
	if p.pulse.timer == nil {
		p.mu.Unlock()
		return
	}
	p.pulse.missed++
	hung := p.pulse.missed > 2
	if hung {
		p.pulse.hung = fmt.Errorf("%s stopped responding, so Asides ended it", name)
	} else {
		p.pulse.timer.Reset(Silence)
	}
	p.mu.Unlock()
	if hung {
		p.child.Kill()
	} else {
		_ = p.send("get_binary_version", nil, nil)
	}
}

// idle ends the watch.
func (p *process) idle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pulse.timer != nil {
		p.pulse.timer.Stop()
		p.pulse.timer = nil
	}
}

// rest ends the watch for good, and returns an error if it found the CLI hung.
func (p *process) rest() error {
	p.idle()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pulse.hung
}
