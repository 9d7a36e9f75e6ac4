package session

import (
	"context"
	"errors"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
)

// CatchUp brings a session up to date with what a terminal has added. During a turn it does nothing.
func (all *Threads) CatchUp(id string) error {
	return all.withCaughtUp(id, func(*thread) error { return nil })
}

// withCaughtUp is with for work that needs the session to be up to date.
func (all *Threads) withCaughtUp(id string, work func(*thread) error) error {
	t, err := all.thread(id)
	if err != nil {
		return err
	}
	return t.afterCatchUp(func(err error) error {
		if err != nil {
			return err
		}
		return work(t)
	})
}

// catchUpSoon looks for what a terminal did during the turn that has just ended.
func (t *thread) catchUpSoon() {
	t.work.Go("catch up with a terminal", func() {
		err := t.CatchUp(t.id)
		if t.ctx.Err() == nil {
			t.Feed.Report("catch up with a terminal", err)
		}
	})
}

// afterCatchUp catches up unless a turn is running, and then runs work under mu with the outcome.
// It takes the locks itself, and lets go of mu for the catch-up, which can be slow.
func (t *thread) afterCatchUp(work func(error) error) error {
	t.catchingUp.Lock()
	defer t.catchingUp.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	var err error
	if t.turn == nil && !t.closed {
		failed := t.lastTurnFailed
		t.lastTurnFailed = false
		t.mu.Unlock()
		err = fault.Catch(func() error { return t.catchUp(failed) })
		t.mu.Lock()
	}
	if t.closed {
		return feed.ErrNoSession
	}
	return work(err)
}

// catchUp expects catchingUp to be held, and not mu.
func (t *thread) catchUp(lastTurnFailed bool) error {
	// A process rewrites where the conversation resumes as it exits.
	t.awaitDropped()
	moved, err := t.Config.CatchUp(t.id, t.keepMissed)
	if moved {
		t.markProcessStale()
	}
	if err == nil && !moved && lastTurnFailed {
		return t.dropRejectedFile()
	}
	return err
}

// markProcessStale lets go of a process that read the conversation before a terminal changed it. One with
// background work is kept until the next message. It takes mu itself.
func (t *thread) markProcessStale() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.agent == nil {
		return
	}
	t.agent.stale = true
	if t.agent.jobs == 0 && t.turn == nil {
		t.drop(t.agent, false)
	}
}

func openElsewhere(ready account.Account, session chat.Session) bool {
	historian, ok := ready.Engine.(engine.Historian)
	return ok && session.ConversationID != "" && historian.OpenElsewhere(session.ConversationID)
}

// leaveTerminal carries on in a copy of a conversation that a terminal has open: two writers would each
// grow a branch of their own, and one would be lost. The caller holds launching, and not mu.
func (t *thread) leaveTerminal(ctx context.Context, ready account.Account, session chat.Session, messageID string) (*agentProcess, error) {
	t.disconnect(false)
	launch := launchOf(session)
	launch.Branch = true
	running, err := t.start(ctx, ready, launch)
	if errors.Is(err, engine.ErrConversationGone) {
		return t.reseed(ctx, ready, session, messageID)
	} else if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.addSystemRow(chat.Notice, chat.Done, "This conversation is open in a terminal, so Asides carries on in a copy of it. "+
		"From here on, neither sees the other's messages.")
	return running, nil
}
