package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/provider"
)

// turn is the state of the turn that is running. chat.Turn is what is stored of it.
type turn struct {
	// message is the user's row. It is nil for a turn that the agent began by itself.
	message *chat.Message
	command bool
	// tipBefore is the session's Tip, for a message that never reaches the agent.
	tipBefore string
	// cancel gives up on starting a process. It is nil once the message has been sent.
	cancel context.CancelFunc
	// sentTo is the process that has been handed the message.
	sentTo *agentProcess
	// requested says that the agent has asked the model, and replied that it has written a row.
	requested, replied bool
	stopped            bool
	// force ends a process that ignores Stop.
	force *time.Timer
}

// beginTurn stores a message and starts its turn. The caller has caught up with the terminal.
func (t *thread) beginTurn(message chat.Queued) error {
	before, err := t.Feed.Session(t.id)
	if err != nil {
		return err
	}
	files, err := t.Store.Files(chat.IDs(message.Attachments))
	if err != nil {
		return err
	}
	input := engine.Input{ID: message.ID, Text: message.Text, Files: files, Verbatim: message.Verbatim()}
	command := !input.Verbatim && strings.HasPrefix(message.Text, "/")
	// The message becomes the entry with its own id. A command may never become one.
	anchor := ""
	if canFork(before) && !command {
		anchor = message.ID
	}
	// The status is stored first, so that a crash never leaves a message that looks answered.
	err = t.Feed.Update(t.id, func(s *chat.Session) {
		s.Status = chat.Working
		s.Archived = false
		s.UpdatedAt = chat.Now()
		s.RequestedAt = 0
		s.Context.Fresh += chat.Tokens(message.Text, message.Attachments...)
		// From now on a fork must see this message.
		s.Tip = cmp.Or(anchor, s.Tip)
		if s.Title == "" {
			s.Title = chat.TitleOf(message.Text, message.Attachments)
		}
	})
	if err != nil {
		return err
	}
	t.turnID = message.ID
	row := t.newRow(chat.Operator, chat.Text, chat.Done, message.Text)
	row.ID = message.ID
	row.TurnAnchor = anchor
	row.Attachments = message.Attachments
	row.FromPeer = message.FromPeer
	if err := t.Feed.Add(row); err != nil {
		t.track(func(s *chat.Session) {
			s.Status = before.Status
			s.Tip = before.Tip
			s.Context = before.Context
			s.Title = before.Title
		})
		return err
	}
	ctx, cancel := context.WithCancel(t.ctx)
	current := &turn{message: row, command: command, cancel: cancel, tipBefore: before.Tip}
	t.turn = current
	t.work.Go("send a message", func() {
		defer cancel()
		t.deliver(ctx, current, input)
	})
	return nil
}

// noteTurnConversation records a conversation that the running turn has opened, such as a session's first.
func (t *thread) noteTurnConversation(conversationID string) {
	session, err := t.Feed.Session(t.id)
	if err == nil && t.turn != nil && session.ConversationID != conversationID {
		t.Feed.Report("save the turn", t.Store.SetTurnConversation(t.id, t.turnID, conversationID))
	}
}

func canFork(session chat.Session) bool {
	offered, _ := provider.Find(session.Provider) // An unknown provider cannot.
	return offered.CanFork
}

// deliver gets a message to the process, starting one if need be. It takes the locks itself.
func (t *thread) deliver(ctx context.Context, current *turn, input engine.Input) {
	t.launching.Lock()
	defer t.launching.Unlock()
	var running *agentProcess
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
		err = running.send(input)
	}
	switch {
	case t.ctx.Err() != nil:
		t.endTurn(chat.Interrupted, "")
	case ctx.Err() != nil:
		t.endTurn(chat.Stopped, "")
	case err != nil:
		fault.Note("start an agent", err)
		t.endTurn(chat.Failed, chat.Explain(err))
	default:
		current.cancel = nil
		current.sentTo = running
	}
}

const interrupted = "Asides closed before this turn finished, so the agent may not remember all of it."

// endTurn closes the turn in a state, and goes on to the queue.
func (t *thread) endTurn(state chat.State, reason string) {
	ended := t.turn
	if ended == nil {
		return
	}
	t.turn = nil
	if ended.force != nil {
		ended.force.Stop()
	}
	switch {
	case t.agent == nil:
	case t.agent.jobs > 0:
		t.agent.rows.EndOwn(state)
	default:
		t.agent.rows.End(state)
	}
	if !t.reachedAgent(ended, state) {
		t.markUndelivered(*ended.message)
		t.track(func(s *chat.Session) { s.Tip = ended.tipBefore })
	}
	switch {
	case state == chat.Failed:
		t.addSystemRow(chat.Failure, state, reason)
	case state == chat.Stopped:
		t.addSystemRow(chat.Notice, state, strings.TrimSpace("You stopped this turn. "+reason))
	case state == chat.Interrupted:
		t.addSystemRow(chat.Notice, state, interrupted)
	case !ended.replied:
		t.addSystemRow(chat.Notice, state, "The agent finished without a reply.")
	}
	// Stop has already held the queue. A message sent after Stop should still go.
	heldAlready := state == chat.Stopped && ended.stopped
	if state != chat.Done && !heldAlready {
		t.holdQueue()
	}
	t.lastTurnFailed = state == chat.Failed
	t.sendNextQueued()
	t.track(func(s *chat.Session) {
		s.Status = t.status()
		s.Activity = ""
		s.UpdatedAt = chat.Now()
	})
	t.restartIdleTimer()
	if t.advancing || t.closed {
		return
	}
	switch state {
	case chat.Done:
		t.Feed.Alert(t.id, "The agent has finished.")
	case chat.Failed:
		t.Feed.Alert(t.id, "The turn failed.")
	default:
	}
	t.catchUpSoon()
}

// reachedAgent reports whether a turn's message is in the agent's conversation. Stop, a crash or a
// hook can keep it out even after it has been handed to the process.
func (t *thread) reachedAgent(ended *turn, state chat.State) bool {
	switch {
	case ended.message == nil:
		return true
	case ended.sentTo == nil:
		return false
	case ended.requested, ended.command && state == chat.Done:
		return true
	}
	historian, ok := ended.sentTo.account.Engine.(engine.Historian)
	if !ok {
		return true
	}
	session, _ := t.Feed.Session(t.id) // A deleted session's rows are not stored anyway.
	return historian.Holds(session.Project, session.ConversationID, ended.message.ID)
}

// markUndelivered shows that the agent does not have one of the user's messages.
func (t *thread) markUndelivered(row chat.Message) {
	row.End(chat.Undelivered)
	t.Feed.Put(&row)
	t.track(func(s *chat.Session) {
		s.Context.Fresh = max(0, s.Context.Fresh-chat.Tokens(row.Text, row.Attachments...))
	})
}

// stopPatience is how long a process gets to obey Stop.
const stopPatience = 5 * time.Second

// Stop ends the turn and holds the queue. Between turns it ends the agent's background work.
func (all *Threads) Stop(id string) error {
	return all.with(id, func(t *thread) error {
		// The turn may finish by itself before the agent hears of this.
		t.holdQueue()
		current := t.turn
		running := t.agent
		if current == nil {
			if running != nil && running.jobs > 0 && !t.advancing {
				t.addSystemRow(chat.Notice, chat.Stopped, "You stopped the background work.")
				t.drop(running, true)
			}
			return nil
		}
		current.stopped = true
		switch {
		case current.cancel != nil:
			current.cancel()
		case current.force == nil:
			current.force = t.after(stopPatience, func() {
				if t.turn == current {
					current.requested = current.replied
					t.endTurn(chat.Stopped, running.account.Name+" didn't respond, so Asides ended its process.")
					t.drop(running, true)
				}
			})
			return running.process.Interrupt()
		}
		return nil
	})
}
