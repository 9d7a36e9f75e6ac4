package session

import (
	"github.com/asides-app/asides/backend/chat"
)

// recover marks what the last run left unfinished. A failure to write is reported and tried again
// at the next start, so that a full disk does not keep the user from reading.
func (all *Threads) recover() error {
	unfinished, err := all.Store.Unfinished()
	if err != nil {
		return err
	}
	for _, row := range unfinished {
		row.End(chat.Interrupted)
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
			t.remark(chat.Notice, chat.Interrupted, interrupted)
		}
		// The newest entry may never have reached the engine's transcript.
		t.track(func(s *chat.Session) {
			if s.Status = chat.Idle; canFork(*s) {
				s.Tip = ""
			}
		})
	}
	// What fell due while the app was closed is the user's to send or drop.
	held, err := all.Store.HoldDue("")
	all.Feed.Report("hold the queue", err)
	for _, id := range held {
		all.Feed.Track(id, func(s *chat.Session) { s.Unread = true })
	}
	return nil
}
