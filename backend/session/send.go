package session

import (
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// Send gives a message to the main thread: now if the agent is free and nothing waits ahead of it,
// else in its turn. With dueAt, in Unix milliseconds, it waits until then. It returns once the
// message is stored. A command that destroys context goes as plain text if words follow it.
func (all *Threads) Send(id, text string, attachmentIDs []string, dueAt int64) error {
	return all.acceptTyped(chat.Queued{SessionID: id, Text: text, DueAt: dueAt}, attachmentIDs)
}

// SendCommand is Send for such a command, once the user has said that it is meant as one.
func (all *Threads) SendCommand(id, text string, attachmentIDs []string, dueAt int64) error {
	return all.acceptTyped(chat.Queued{SessionID: id, Text: text, DueAt: dueAt, AsCommand: true}, attachmentIDs)
}

// SendPeer is Send for another agent's message.
func (all *Threads) SendPeer(id, text string) error {
	return all.accept(chat.Queued{SessionID: id, Text: text, FromPeer: true})
}

func (all *Threads) acceptTyped(message chat.Queued, attachmentIDs []string) error {
	attachments, err := all.Store.Attachments(attachmentIDs)
	if err != nil {
		return err
	}
	message.Attachments = attachments
	message.DueAt = max(0, message.DueAt)
	return all.accept(message)
}

func checkMain(message chat.Queued) error {
	if chat.IsBtw(message.Text) {
		return chat.Refuse("A message that starts with /btw is a side question, so it can't go to the main conversation.")
	}
	return chat.CheckMessage(message.Text, message.Attachments)
}

func (all *Threads) accept(message chat.Queued) error {
	if err := checkMain(message); err != nil {
		return err
	}
	if _, _, err := all.Accounts.For(all.Feed.Session(message.SessionID)); err != nil {
		return err
	}
	message.ID = uuid.NewString()
	return all.withCaughtUp(message.SessionID, func(t *thread) error {
		waiting, err := t.queue()
		if err != nil {
			return err
		}
		now := chat.Now()
		first := waiting.add(message, now)[0].ID == message.ID
		if t.turn == nil && first && message.DueAt <= now {
			return t.beginTurn(message)
		}
		return t.changeQueue(func(q queue) (queue, error) { return q.add(message, now), nil })
	})
}

// ChangeQueued makes a change to one waiting message.
func (all *Threads) ChangeQueued(id string, change chat.QueueChange) error {
	return all.with(id, func(t *thread) error {
		return t.changeQueue(func(q queue) (queue, error) { return q.apply(change, chat.Now()) })
	})
}

// cancelled is a message that the user took out of the queue, and may want back.
type cancelled struct {
	message chat.Queued
	// behind holds the ids of the messages that followed it, and during the turn that it was waiting for.
	behind []string
	during *turn
}

// mostCancelled is how many of a session's cancelled messages can be brought back.
const mostCancelled = 20

// CancelQueued drops a waiting message.
func (all *Threads) CancelQueued(id, queuedID string) error {
	return all.with(id, func(t *thread) error {
		gone := cancelled{during: t.turn}
		err := t.changeQueue(func(q queue) (queue, error) {
			at, err := q.find(queuedID)
			if err != nil {
				return nil, err
			}
			gone.message = q[at]
			for _, other := range q[at+1:] {
				gone.behind = append(gone.behind, other.ID)
			}
			return slices.Delete(q, at, at+1), nil
		})
		if err != nil {
			return err
		}
		kept := t.cancelled[max(0, len(t.cancelled)+1-mostCancelled):]
		t.cancelled = append(slices.Clone(kept), gone)
		return nil
	})
}

// RestoreQueued undoes CancelQueued. If the message has missed its moment, it comes back held.
func (all *Threads) RestoreQueued(id, queuedID string) error {
	return all.with(id, func(t *thread) error {
		at := slices.IndexFunc(t.cancelled, func(gone cancelled) bool { return gone.message.ID == queuedID })
		if at < 0 {
			return chat.Refuse("That message can no longer be brought back.")
		}
		gone := t.cancelled[at]
		now := chat.Now()
		sameTurn := t.turn != nil && t.turn == gone.during && !t.turn.stopped
		if gone.message.DueAt <= now && !sameTurn {
			gone.message.Held = true
		}
		err := t.changeQueue(func(q queue) (queue, error) { return q.restore(gone.message, gone.behind, now), nil })
		if err == nil {
			t.cancelled = slices.Delete(t.cancelled, at, at+1)
		}
		return err
	})
}

// queue reads the waiting messages, and stores a hold that could not be stored earlier.
func (t *thread) queue() (queue, error) {
	stored, err := t.Store.Queue(t.id)
	if err != nil || t.holdAt == 0 {
		return stored, err
	}
	held := queue(slices.Clone(stored)).hold(t.holdAt)
	if err := t.saveQueue(stored, held); err != nil {
		return nil, err
	}
	t.holdAt = 0
	return held, nil
}

func (t *thread) saveQueue(before, after []chat.Queued) error {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	if err := t.Store.ReplaceQueue(before, after); err != nil {
		return err
	}
	t.publishQueue()
	return nil
}

func (t *thread) publishQueue() { t.Feed.Report("read the queue", t.Feed.PublishQueue(t.id)) }

// changeQueue stores a change, and sends what it has made ready.
func (t *thread) changeQueue(change func(queue) (queue, error)) error {
	before, err := t.queue()
	if err != nil {
		return err
	}
	after, err := change(slices.Clone(before))
	if err != nil {
		return err
	}
	if err := t.saveQueue(before, after); err != nil {
		return err
	}
	select {
	case t.rescheduled <- struct{}{}:
	default:
	}
	t.sendNextQueued()
	return nil
}

// holdQueue keeps the messages that are due from going by themselves: they were written for a turn that
// did not finish. If it cannot be stored now, nothing goes until it has been.
func (t *thread) holdQueue() {
	t.holdAt = chat.Now()
	_, err := t.queue()
	t.Feed.Report("hold the queue", err)
}

// nextReady returns the message that can go now, if there is one.
func (t *thread) nextReady() (chat.Queued, bool) {
	if t.turn != nil || t.closed {
		return chat.Queued{}, false
	}
	waiting, err := t.queue()
	t.Feed.Report("read the queue", err)
	if !waiting.ready(chat.Now()) {
		return chat.Queued{}, false
	}
	return waiting[0], true
}

// sendNextQueued sends the first message if it can go. That happens in the background, after a catch-up,
// and the session counts as working meanwhile.
func (t *thread) sendNextQueued() {
	if _, ready := t.nextReady(); !ready || t.advancing {
		return
	}
	t.advancing = true
	t.showStatus()
	t.work.Go("send a queued message", func() {
		// The error is that of a thread that has closed.
		_ = t.afterCatchUp(func(err error) error {
			t.advancing = false
			if message, ready := t.nextReady(); ready && err == nil {
				err = t.beginTurn(message)
				t.publishQueue()
			}
			if err != nil && t.ctx.Err() == nil {
				t.Feed.Report("send a queued message", err)
				t.holdQueue()
			}
			t.showStatus()
			return nil
		})
	})
}

// sendScheduled sends the Send Later messages as they fall due.
func (all *Threads) sendScheduled() {
	// A timer stands still while the computer sleeps, so the wall clock is read this often.
	const longestWait = 15 * time.Second
	for {
		scheduled, err := all.Store.Scheduled()
		all.Feed.Report("read the schedule", err)
		var wake <-chan time.Time
		for _, message := range scheduled {
			if wait := time.Until(time.UnixMilli(message.DueAt)); wait > 0 {
				wake = time.After(min(wait, longestWait))
				break
			}
			// If the agent is busy, the end of its turn sends the message.
			_ = all.with(message.SessionID, func(t *thread) error { t.sendNextQueued(); return nil })
		}
		select {
		case <-wake:
		case <-all.rescheduled:
		case <-all.ctx.Done():
			return
		}
	}
}
