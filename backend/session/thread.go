package session

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// thread is one session's main thread. Its methods expect mu to be held unless they say otherwise.
//
// docs/architecture.md gives the order in which its locks are taken.
type thread struct {
	*Threads
	id string
	// catchingUp is held from a look at the conversation's transcript to the start of the turn that
	// relies on it.
	catchingUp sync.Mutex
	// launching is held while a process starts, ends or is configured, so that a conversation never
	// has two. The process's events need only mu, so they flow meanwhile.
	launching sync.Mutex

	mu    sync.Mutex
	agent *agentProcess
	// leaving closes once the processes that have been dropped have ended. It is nil until one has been.
	leaving chan struct{}
	turn    *turn
	// turnID is that of the newest turn. Background work goes on writing under it.
	turnID string
	// advancing is set while the queue's first message is on its way to a turn.
	advancing bool
	// holdAt is the time of a hold on the queue that has not been stored yet, or 0.
	holdAt    int64
	cancelled []cancelled
	// lastTurnFailed is set until a catch-up has looked for a file that caused the failure.
	lastTurnFailed bool
	// advised holds the standing notices that have been shown since the app started.
	advised []string
	idle    *time.Timer
	closed  bool
}

func (t *thread) track(change func(*chat.Session)) { t.Feed.Track(t.id, change) }

func (t *thread) newRow(role chat.Role, kind chat.Kind, state chat.State, text string) *chat.Message {
	return &chat.Message{
		ID: uuid.NewString(), SessionID: t.id, TurnID: t.turnID, Role: role, Kind: kind, State: state, Text: text, CreatedAt: chat.Now(),
	}
}

// newAgentRow is the transcript.NewRow of the thread's processes.
func (t *thread) newAgentRow(string) *chat.Message {
	t.noteReply()
	return t.newRow(chat.Agent, chat.Text, chat.Running, "")
}

// reply adds something that the engine itself says. A block that is being written stays open, since the rest of it may follow.
func (t *thread) reply(kind chat.Kind, text string) {
	t.noteReply()
	t.addSystemRow(kind, chat.Done, text)
}

func (t *thread) noteReply() {
	if t.turn != nil {
		t.turn.replied = true
	}
}

// addSystemRow adds a row that is neither the user's nor the model's.
func (t *thread) addSystemRow(kind chat.Kind, state chat.State, text string) {
	t.Feed.Put(t.newRow(chat.System, kind, state, text))
}

// advise shows a notice that is for the user alone.
func (t *thread) advise(notice engine.Advised) {
	if notice.Standing {
		if slices.Contains(t.advised, notice.Text) {
			return
		}
		t.advised = append(t.advised, notice.Text)
	}
	t.addSystemRow(chat.Notice, chat.Done, notice.Text)
}

// renamed takes the engine's title if the user has just asked for it. Any other would replace a name given here.
func (t *thread) renamed(event engine.Renamed) {
	asked := t.turn != nil && t.turn.command && strings.HasPrefix(t.turn.message.Text, event.Command)
	if asked && strings.TrimSpace(event.Title) != "" {
		t.Feed.Report("rename the session", t.Rename(t.id, event.Title))
	}
}

func (t *thread) status() chat.Status {
	switch {
	case t.agent != nil && t.agent.rows.AwaitsUser():
		return chat.NeedsYou
	case t.turn != nil, t.advancing:
		return chat.Working
	}
	return chat.Idle
}

// stopping reports whether the process has been asked to end the turn.
func (t *thread) stopping() bool { return t.turn != nil && t.turn.stopped }

func (t *thread) showStatus() { t.track(func(s *chat.Session) { s.Status = t.status() }) }

// after runs work under the lock after a while, unless the thread has closed.
func (t *thread) after(wait time.Duration, work func()) *time.Timer {
	return time.AfterFunc(wait, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if !t.closed {
			t.reportPanic(work)
		}
	})
}

// Answer settles a prompt.
func (all *Threads) Answer(id string, decision chat.Decision) error {
	return all.with(id, func(t *thread) error {
		if t.agent == nil || t.agent.process == nil {
			return engine.ErrAnswered
		}
		if err := t.agent.process.Answer(decision); err != nil {
			return err
		}
		t.agent.rows.Decide(decision)
		t.showStatus()
		return nil
	})
}

// close ends the thread for good. It takes the locks itself.
func (t *thread) close() {
	t.mu.Lock()
	if t.turn != nil && t.turn.cancel != nil {
		t.turn.cancel()
	}
	t.closed = true
	t.advancing = false
	t.endTurn(chat.Interrupted, "")
	t.showStatus()
	if t.idle != nil {
		t.idle.Stop()
	}
	t.mu.Unlock()
	t.catchingUp.Lock()
	defer t.catchingUp.Unlock()
	t.launching.Lock()
	defer t.launching.Unlock()
	t.disconnect(true)
}
