package session

import (
	"slices"

	"github.com/asides-app/asides/backend/chat"
)

// queue is a session's waiting messages in the order in which they go: those that are due, and then
// the scheduled ones by their time. Only the first can go, so one that is held or being edited
// holds back the rest. Its methods may change it in place. Times are Unix milliseconds.
type queue []chat.Queued

func blocks(message chat.Queued) bool { return message.Held || message.Editing }

// ready reports whether the first message goes once the agent is free.
func (q queue) ready(now int64) bool { return len(q) > 0 && q[0].DueAt <= now && !blocks(q[0]) }

// add puts a message behind all that is due by its time.
func (q queue) add(message chat.Queued, now int64) queue {
	due := max(message.DueAt, now)
	return q.insertBefore(message, func(other chat.Queued) bool { return other.DueAt > due })
}

func (q queue) insertBefore(message chat.Queued, test func(chat.Queued) bool) queue {
	at := slices.IndexFunc(q, test)
	if at < 0 {
		at = len(q)
	}
	return slices.Insert(q, at, message)
}

// hold makes the messages that are due wait for the user.
func (q queue) hold(now int64) queue {
	for i := range q {
		if q[i].DueAt <= now {
			q[i].Held = true
		}
	}
	return q
}

var errLeftQueue = chat.Refuse("That message has already been sent or cancelled.")

func (q queue) find(id string) (int, error) {
	at := slices.IndexFunc(q, func(message chat.Queued) bool { return message.ID == id })
	if at < 0 {
		return 0, errLeftQueue
	}
	return at, nil
}

// apply makes a change that the user asked for. Editing never changes whether a message is held.
func (q queue) apply(change chat.QueueChange, now int64) (queue, error) {
	at, err := q.find(change.ID)
	if err != nil {
		return nil, err
	}
	message := q[at]
	switch change.Action {
	case chat.BeginEdit:
		q[at].Editing = true
	case chat.CancelEdit:
		q[at].Editing = false
	case chat.SaveEdit:
		q[at].Editing = false
		q[at].Text = change.Text
		q[at].AsCommand = change.AsCommand
		return q, checkMain(q[at])
	case chat.Reschedule:
		message.Held = false
		message.DueAt = max(0, change.DueAt)
		return slices.Delete(q, at, at+1).add(message, now), nil
	case chat.SendNow:
		// The user's word takes it past the messages that cannot go, and no others.
		message.Held = false
		message.DueAt = 0
		cannotGo := func(other chat.Queued) bool { return blocks(other) || other.DueAt > now }
		if !slices.ContainsFunc(q[:at], cannotGo) {
			q[at] = message
			return q, nil
		}
		return slices.Delete(q, at, at+1).insertBefore(message, cannotGo), nil
	default:
		return nil, chat.Refuse("A waiting message can't be changed in that way.")
	}
	return q, nil
}

// restore puts a cancelled message back, ahead of those that were behind it.
func (q queue) restore(message chat.Queued, behind []string, now int64) queue {
	if message.DueAt > now {
		return q.add(message, now)
	}
	return q.insertBefore(message, func(other chat.Queued) bool { return other.DueAt > now || slices.Contains(behind, other.ID) })
}
