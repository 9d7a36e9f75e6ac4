package session

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// Send gives a message to the main thread: now if the agent is free, else when it is. With dueAt, in
// Unix milliseconds, it waits until then. It returns once the message is stored.
func (all *Threads) Send(id, text string, attachmentIDs []string, dueAt int64) error {
	attachments, err := all.Store.Attachments(attachmentIDs)
	if err != nil {
		return err
	}
	return all.accept(chat.Queued{SessionID: id, Text: text, Attachments: attachments, DueAt: max(0, dueAt)})
}

// SendPeer is Send for another agent's message.
func (all *Threads) SendPeer(id, text string) error {
	return all.accept(chat.Queued{SessionID: id, Text: text, FromPeer: true})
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
	return all.with(message.SessionID, func(t *thread) error {
		if t.turn == nil && message.DueAt <= chat.Now() {
			return t.begin(message)
		}
		return t.enqueue(message)
	})
}

func (t *thread) enqueue(message chat.Queued) error {
	if err := t.Store.SaveQueued(message); err != nil {
		return err
	}
	select {
	case t.rescheduled <- struct{}{}:
	default:
	}
	t.publishQueue()
	return nil
}

func (t *thread) publishQueue() { t.Feed.Report("read the queue", t.Feed.PublishQueue(t.id)) }

var errLeftQueue = chat.Refuse("That message has already been sent or cancelled.")

func (t *thread) queued(id string) (chat.Queued, error) {
	queue, err := t.Store.Queue(t.id)
	if err != nil {
		return chat.Queued{}, err
	}
	at := slices.IndexFunc(queue, func(q chat.Queued) bool { return q.ID == id })
	if at < 0 {
		return chat.Queued{}, errLeftQueue
	}
	return queue[at], nil
}

// UpdateQueued sets a waiting message's text, time and hold.
func (all *Threads) UpdateQueued(change chat.Queued) error {
	return all.with(change.SessionID, func(t *thread) error {
		message, err := t.queued(change.ID)
		if err != nil {
			return err
		}
		message.Text, message.DueAt, message.Held = change.Text, max(0, change.DueAt), change.Held
		if err := checkMain(message); err != nil {
			return err
		}
		if err = t.enqueue(message); err == nil {
			t.next()
		}
		return err
	})
}

// CancelQueued drops a waiting message.
func (all *Threads) CancelQueued(id, queuedID string) error {
	return all.with(id, func(t *thread) error {
		if _, err := t.queued(queuedID); err != nil {
			return err
		}
		defer t.publishQueue()
		return t.Store.DeleteQueued(queuedID)
	})
}

// next begins the first message that is due, if the agent is free, and reports whether it did.
func (t *thread) next() bool {
	if t.turn != nil || t.closed {
		return false
	}
	queue, err := t.Store.Queue(t.id)
	at := slices.IndexFunc(queue, func(q chat.Queued) bool { return !q.Held && q.DueAt <= chat.Now() })
	if at >= 0 {
		if err = t.begin(queue[at]); err != nil {
			t.hold()
		}
		t.publishQueue()
	}
	t.Feed.Report("send a queued message", err)
	return at >= 0 && err == nil
}

// hold keeps the messages that are due from going by themselves: they were written for a turn that did not finish.
func (t *thread) hold() {
	held, err := t.Store.HoldDue(t.id)
	if t.Feed.Report("hold the queue", err); len(held) > 0 {
		t.publishQueue()
	}
}

// keepTime sends the Send Later messages as they fall due.
func (all *Threads) keepTime() {
	// A timer stands still while the computer sleeps, so the wall clock is read this often.
	const glance = 15 * time.Second
	for {
		scheduled, err := all.Store.Scheduled()
		all.Feed.Report("read the schedule", err)
		var wake <-chan time.Time
		for _, message := range scheduled {
			if wait := time.Until(time.UnixMilli(message.DueAt)); wait > 0 {
				wake = time.After(min(wait, glance))
				break
			}
			// If the agent is busy, the end of its turn sends the message.
			_ = all.with(message.SessionID, func(t *thread) error { t.next(); return nil })
		}
		select {
		case <-wake:
		case <-all.rescheduled:
		case <-all.ctx.Done():
			return
		}
	}
}
