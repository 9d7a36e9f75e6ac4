package child

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asides-app/asides/backend/engine/seal/launcher"
)

// Launcher is a process in namespaces of its own, which makes a private view and runs one program in it.
type Launcher struct {
	*launcher.Control
	host    *Host
	process *Process
}

// TakeLauncher returns the launcher that was started ahead, or else starts one. The caller closes it.
func (h *Host) TakeLauncher() (*Launcher, error) {
	if waiting := h.spare.claim(); waiting != nil {
		return waiting, nil
	}
	if known := h.spare.failure.Load(); known != nil && time.Since(known.at) < failureMemory {
		return nil, known.err
	}
	return h.startLauncher()
}

// launcherFailure is why a launcher could mount nothing. Where AppArmor is the reason, each one would
// fail in the same way, and hold up its fork meanwhile.
type launcherFailure struct {
	err error
	at  time.Time
}

const failureMemory = 10 * time.Minute

// Mount is Control.Mount, and remembers a failure.
func (l *Launcher) Mount(mounts launcher.Mounts) ([]string, error) {
	failures, err := l.Control.Mount(mounts)
	if err != nil && !errors.Is(err, launcher.ErrEnded) {
		l.host.spare.failure.Store(&launcherFailure{err, time.Now()})
	}
	return failures, err
}

func (h *Host) startLauncher() (*Launcher, error) {
	tag := h.newTag()
	cmd := h.prepare(context.Background(), Command{Path: launcher.Path, Folder: "/"}, tag)
	control, err := launcher.Prepare(cmd)
	if err != nil {
		return nil, err
	}
	defer cmd.ExtraFiles[0].Close()
	process, err := h.start("The launcher", tag, cmd)
	if err != nil {
		control.Close()
		return nil, err
	}
	return &Launcher{Control: control, host: h, process: process}, nil
}

// PID is the launcher's process id. Its program has the same id inside the view.
func (l *Launcher) PID() int { return l.process.PID() }

// Start is Host.Start for the one program that a launcher runs.
func (l *Launcher) Start(command Command) (*Process, error) {
	if err := command.checkFolder(); err != nil {
		return nil, err
	}
	l.process.name = command.Name
	l.process.inLauncher = true
	err := l.Run(launcher.Program{
		Path: command.Path, Args: append([]string{command.Path}, command.Args...), Folder: command.Folder,
		Env: l.host.environment(command, l.process.tag), PID: l.PID(),
	})
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", command.Name, err)
	}
	return l.process, nil
}

// Close ends the launcher and everything in its view, and waits until all are gone.
func (l *Launcher) Close() {
	l.Control.Close()
	l.process.Kill()
	<-l.process.exited
	_ = l.process.stdout.Close()
}

// spareLauncher is a launcher that is started ahead. The app's binary takes about 50 ms to load the
// window's libraries, which a question should not wait for.
type spareLauncher struct {
	failure atomic.Pointer[launcherFailure]

	mu      sync.Mutex
	waiting *Launcher
	// timer starts the launcher, and later ends it.
	timer  *time.Timer
	closed bool
}

// ExpectLauncher has a launcher ready after a delay, and keeps it for a while.
func (h *Host) ExpectLauncher(delay, keep time.Duration) {
	s := &h.spare
	s.mu.Lock()
	defer s.mu.Unlock()
	s.schedule(delay, func() {
		if s.waiting == nil {
			s.waiting, _ = h.startLauncher() // TakeLauncher meets the same failure, and reports it.
		}
		s.schedule(keep, s.drop)
	})
}

// schedule replaces what was planned. The caller holds the lock, and so does the action.
func (s *spareLauncher) schedule(delay time.Duration, action func()) {
	if s.timer != nil {
		s.timer.Stop()
	}
	s.timer = time.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.closed {
			action()
		}
	})
}

func (s *spareLauncher) drop() {
	if s.waiting != nil {
		s.waiting.Close()
		s.waiting = nil
	}
}

func (s *spareLauncher) claim() *Launcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting != nil && s.waiting.process.hasExited() {
		s.drop()
	}
	taken := s.waiting
	s.waiting = nil
	return taken
}

func (s *spareLauncher) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.drop()
}
