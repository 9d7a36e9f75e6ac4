package session

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/provider"
)

// thread is one session's main thread. Its methods expect mu to be held unless they say otherwise.
type thread struct {
	*Threads
	id string
	// launching is held while a process starts, ends or is configured, so that a conversation never
	// has two. It is taken before mu, which the process's events need.
	launching sync.Mutex
	// leaving holds the processes that have been dropped and have not ended yet.
	leaving fault.Group

	mu   sync.Mutex
	link *link
	turn *turn
	// turnID is that of the newest turn. Background work goes on writing under it.
	turnID string
	idle   *time.Timer
	closed bool
}

// turn is the time from a message to the end of the agent's work on it.
type turn struct {
	// cancel gives up on starting a process. It is nil once the message has been sent.
	cancel context.CancelFunc
	// force ends a process that ignores Stop.
	force *time.Timer
	// tipBefore is the session's Tip, for a message that never reaches the engine.
	tipBefore string
	replied   bool
}

func (t *thread) track(change func(*chat.Session)) { t.Feed.Track(t.id, change) }

func (t *thread) newRow(role chat.Role, kind chat.Kind, state chat.State, text string) *chat.Message {
	return &chat.Message{
		ID: uuid.NewString(), SessionID: t.id, TurnID: t.turnID, Role: role, Kind: kind, State: state, Text: text, CreatedAt: chat.Now(),
	}
}

// remark adds a row that is neither the user's nor the model's.
func (t *thread) remark(kind chat.Kind, state chat.State, text string) {
	t.Feed.Put(t.newRow(chat.System, kind, state, text))
}

// begin stores a message and starts its turn.
func (t *thread) begin(message chat.Queued) error {
	if err := t.catchUp(); err != nil {
		return err
	}
	before, err := t.Feed.Session(t.id)
	if err != nil {
		return err
	}
	files, err := t.Store.Files(chat.IDs(message.Attachments))
	if err != nil {
		return err
	}
	// The status is stored first, so that a crash never leaves a message that looks answered.
	err = t.Feed.Update(t.id, func(s *chat.Session) {
		s.Status, s.Archived, s.UpdatedAt, s.RequestedAt = chat.Working, false, chat.Now(), 0
		s.Context.Fresh += chat.Tokens(message.Text, message.Attachments...)
		// From now on a fork must see this message. A command may never become an entry, though.
		if canFork(before) && !strings.HasPrefix(message.Text, "/") {
			s.Tip = message.ID
		}
		if s.Title == "" {
			s.Title = chat.TitleOf(message.Text, message.Attachments)
		}
	})
	if err != nil {
		return err
	}
	t.turnID = message.ID
	row := t.newRow(chat.Operator, chat.Text, chat.Done, message.Text)
	row.ID, row.Attachments, row.FromPeer = message.ID, message.Attachments, message.FromPeer
	if err := t.Feed.Add(row); err != nil {
		t.track(func(s *chat.Session) {
			s.Status, s.Tip, s.Context, s.Title = before.Status, before.Tip, before.Context, before.Title
		})
		return err
	}
	ctx, cancel := context.WithCancel(t.ctx)
	current := &turn{cancel: cancel, tipBefore: before.Tip}
	t.turn = current
	t.work.Go("send a message", func() {
		defer cancel()
		t.deliver(ctx, current, engine.Input{ID: message.ID, Text: message.Text, Files: files, Verbatim: message.FromPeer})
	})
	return nil
}

func canFork(session chat.Session) bool {
	offered, _ := provider.Find(session.Provider) // An unknown provider cannot.
	return offered.CanFork
}

// deliver gets a message to the process, starting one if need be. It takes the locks itself.
func (t *thread) deliver(ctx context.Context, current *turn, input engine.Input) {
	t.launching.Lock()
	defer t.launching.Unlock()
	var running *link
	err := fault.Catch(func() (err error) {
		running, err = t.connect(ctx, input.ID)
		return err
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.turn != current {
		return
	}
	if err == nil && ctx.Err() == nil {
		session, _ := t.Feed.Session(t.id) // A deleted session's turn has ended.
		running.chosen = session.Choices
		if err = running.process.Send(input); err == nil {
			current.cancel = nil
			return
		}
	}
	t.track(func(s *chat.Session) {
		s.Tip, s.Context.Fresh = current.tipBefore, max(0, s.Context.Fresh-chat.Tokens(input.Text, attachmentsOf(input.Files)...))
	})
	switch {
	case t.ctx.Err() != nil:
		t.end(chat.Interrupted, "")
	case ctx.Err() != nil:
		t.end(chat.Stopped, "")
	default:
		fault.Note("start an agent", err)
		t.end(chat.Failed, chat.Explain(err))
	}
}

func attachmentsOf(files []chat.File) (attachments []chat.Attachment) {
	for _, file := range files {
		attachments = append(attachments, file.Attachment)
	}
	return attachments
}

const interrupted = "Asides closed before this turn finished."

// end closes the turn in a state, and goes on to the queue if all went well.
func (t *thread) end(state chat.State, reason string) {
	ended := t.turn
	if ended == nil {
		return
	}
	if t.turn = nil; ended.force != nil {
		ended.force.Stop()
	}
	if t.link != nil {
		t.link.endRows(state, t.link.jobs == 0)
	}
	switch {
	case state == chat.Failed:
		t.remark(chat.Failure, state, reason)
	case state == chat.Stopped:
		t.remark(chat.Notice, state, strings.TrimSpace("You stopped this turn. "+reason))
	case state == chat.Interrupted:
		t.remark(chat.Notice, state, interrupted)
	case !ended.replied:
		t.remark(chat.Notice, state, "The agent finished without a reply.")
	}
	if state != chat.Done {
		t.hold()
	} else if t.next() {
		return
	}
	t.track(func(s *chat.Session) { s.Status, s.Activity, s.UpdatedAt = t.status(), "", chat.Now() })
	if news := map[chat.State]string{chat.Done: "The agent has finished.", chat.Failed: "The turn failed."}[state]; news != "" {
		t.Feed.Alert(t.id, news)
	}
	t.rest()
}

func (t *thread) status() chat.Status {
	switch {
	case t.link != nil && t.link.prompted():
		return chat.NeedsYou
	case t.turn != nil:
		return chat.Working
	}
	return chat.Idle
}

// stopping reports whether the process has been asked to end the turn.
func (t *thread) stopping() bool { return t.turn != nil && t.turn.force != nil }

func (t *thread) showStatus() { t.track(func(s *chat.Session) { s.Status = t.status() }) }

// stopPatience is how long a process gets to obey Stop.
const stopPatience = 5 * time.Second

// Stop ends the turn. Between turns it ends the agent's background work.
func (all *Threads) Stop(id string) error {
	return all.with(id, func(t *thread) error {
		current, running := t.turn, t.link
		switch {
		case current == nil:
			if running != nil && running.jobs > 0 {
				t.remark(chat.Notice, chat.Stopped, "You stopped the background work.")
				t.drop(running, true)
			}
		case current.cancel != nil:
			current.cancel()
		case current.force == nil:
			current.force = t.after(stopPatience, func() {
				if t.turn == current {
					t.end(chat.Stopped, running.account.Name+" didn't respond, so Asides ended its process.")
					t.drop(running, true)
				}
			})
			return running.process.Interrupt()
		}
		return nil
	})
}

// after runs work under the lock after a while, unless the thread has closed.
func (t *thread) after(wait time.Duration, work func()) *time.Timer {
	return time.AfterFunc(wait, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if !t.closed {
			t.guard(work)
		}
	})
}

// Answer settles a prompt.
func (all *Threads) Answer(id string, decision chat.Decision) error {
	return all.with(id, func(t *thread) error {
		if t.link == nil || t.link.process == nil {
			return engine.ErrAnswered
		}
		if err := t.link.process.Answer(decision); err != nil {
			return err
		}
		t.link.answered(decision)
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
	t.end(chat.Interrupted, "")
	if t.idle != nil {
		t.idle.Stop()
	}
	t.mu.Unlock()
	t.launching.Lock()
	defer t.launching.Unlock()
	t.disconnect(true)
}
