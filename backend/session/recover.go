package session

import (
	"slices"

	"github.com/asides-app/asides/backend/chat"
)

// markUnfinished marks what the last run left unfinished. A failure to write is reported and tried again
// at the next start, so that a full disk does not keep the user from reading.
func (all *Threads) markUnfinished() error {
	unfinished, err := all.Store.Unfinished()
	if err != nil {
		return err
	}
	for _, row := range unfinished {
		// An aside's question says that it was interrupted, so its steps need not.
		if row.IsStep() {
			row.End(chat.Stopped)
		} else {
			row.End(chat.Interrupted)
		}
		all.Feed.Put(&row)
	}
	for _, session := range all.Feed.Sessions() {
		if session.Status == chat.Idle {
			continue
		}
		last, err := all.Store.MainThread(session.ID, 1)
		if err != nil {
			return err
		}
		t := thread{Threads: all, id: session.ID}
		if len(last) > 0 && last[0].Text != interrupted {
			t.turnID = last[0].TurnID
			t.addSystemRow(chat.Notice, chat.Interrupted, interrupted)
		}
		// The newest entry may never have reached the engine's transcript.
		t.track(func(s *chat.Session) {
			s.Status = chat.Idle
			if canFork(*s) {
				s.Tip = ""
			}
		})
	}
	return all.holdOverdue()
}

// holdOverdue leaves what fell due while the app was closed for the user to send or drop.
func (all *Threads) holdOverdue() error {
	ids, err := all.Store.SessionsWithQueues()
	if err != nil {
		return err
	}
	for _, id := range ids {
		// The error is that of a session that is being erased.
		_ = all.with(id, func(t *thread) error {
			waiting, err := t.queue()
			t.Feed.Report("read the queue", err)
			overdue := func(message chat.Queued) bool { return !message.Held && message.DueAt <= chat.Now() }
			if slices.ContainsFunc(waiting, overdue) {
				t.track(func(s *chat.Session) { s.Unread = true })
			}
			t.holdQueue()
			return nil
		})
	}
	return nil
}
