package session

import (
	"context"
	"errors"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// CatchUp brings a session up to date with what a terminal has added. During a turn it does nothing.
func (all *Threads) CatchUp(id string) error { return all.with(id, (*thread).catchUp) }

func (t *thread) catchUp() error {
	if t.turn != nil {
		return nil
	}
	moved, err := t.Config.CatchUp(t.id)
	if moved && t.link != nil {
		// The process read the conversation when it started.
		t.link.stale = true
	}
	return err
}

func openElsewhere(ready account.Account, session chat.Session) bool {
	historian, ok := ready.Engine.(engine.Historian)
	return ok && session.ConversationID != "" && historian.OpenElsewhere(session.ConversationID)
}

// sidestep carries on in a copy of a conversation that a terminal has open: two writers would each
// grow a branch of their own, and one would be lost. The caller holds launching, and not mu.
func (t *thread) sidestep(ctx context.Context, ready account.Account, session chat.Session, messageID string) (*link, error) {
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
	t.remark(chat.Notice, chat.Done, "This conversation is open in a terminal, so Asides carries on in a copy of it. "+
		"From here on, neither sees the other's messages.")
	return running, nil
}
