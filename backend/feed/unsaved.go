package feed

import (
	"slices"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

// retryEvery is how often writes are tried again while the disk refuses them.
const retryEvery = time.Second

// unsaved is what pages have been shown and the store has refused, as on a full disk.
type unsaved struct {
	// rows keep their order, since a row's place is fixed when it is first stored.
	rows     []chat.Message
	sessions map[string]bool
	retry    *time.Timer
	closed   bool
}

// save stores a row that an engine has produced, or keeps it until the store takes it.
func (f *Feed) save(message *chat.Message) {
	if _, ok := f.sessions[message.SessionID]; !ok {
		return
	}
	at := slices.IndexFunc(f.unsaved.rows, func(row chat.Message) bool { return row.ID == message.ID })
	if at >= 0 {
		message.Seq = max(message.Seq, f.unsaved.rows[at].Seq)
		f.unsaved.rows[at] = *message
		return
	}
	// While older rows wait, this one takes its place behind them.
	if len(f.unsaved.rows) == 0 {
		err := f.write(message)
		f.report("save a message", err)
		if err == nil {
			return
		}
	}
	f.unsaved.rows = append(f.unsaved.rows, *message)
	f.retrySoon()
}

// write stores a row. The Seq that a failed transaction gave it is not kept.
func (f *Feed) write(message *chat.Message) error {
	stored := *message
	if err := f.store.SaveMessages(&stored); err != nil {
		return err
	}
	message.Seq = stored.Seq
	return nil
}

// saveSession stores a session, or notes that it is still to be stored. It waits behind any unsaved rows.
func (f *Feed) saveSession(session chat.Session) error {
	var err error
	if len(f.unsaved.rows) == 0 {
		err = f.store.SaveSession(session)
		if err == nil {
			return nil
		}
	}
	f.unsaved.sessions[session.ID] = true
	f.retrySoon()
	return err
}

func (f *Feed) retrySoon() {
	if f.unsaved.retry != nil || f.unsaved.closed {
		return
	}
	f.unsaved.retry = time.AfterFunc(retryEvery, func() {
		fault.Recover("save what the disk refused", func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.unsaved.retry = nil
			if f.unsaved.closed {
				return
			}
			// The user heard of the first failure.
			if f.flush() != nil {
				f.retrySoon()
				return
			}
			f.emit(chat.ProblemEvent, chat.Event{})
		})
	})
}

// flush stores what is waiting. Rows go first, so that a session never looks finished without them.
func (f *Feed) flush() error {
	for len(f.unsaved.rows) > 0 {
		row := f.unsaved.rows[0]
		err := f.write(&row)
		if err != nil && f.storeIsFailing(err, row.SessionID) {
			return err
		}
		// A row that a working store will never accept is dropped, so as not to hold up the rest.
		fault.Note("save a message", err)
		f.unsaved.rows = f.unsaved.rows[1:]
		// Pages learn the row's place.
		if s := f.streams[row.ID]; s != nil {
			s.message.Seq = row.Seq
			row = s.message
		}
		f.publish(row)
	}
	for id := range f.unsaved.sessions {
		if err := f.store.SaveSession(f.sessions[id]); err != nil {
			return err
		}
		delete(f.unsaved.sessions, id)
	}
	return nil
}

// storeIsFailing reports whether a row's write failed because of the store, and not because of the row.
func (f *Feed) storeIsFailing(writeErr error, sessionID string) bool {
	if chat.AsRefusal(writeErr) != nil {
		return true
	}
	return f.store.SaveSession(f.sessions[sessionID]) != nil
}

// forgetRows drops waiting rows that have been deleted.
func (f *Feed) forgetRows(deleted func(chat.Message) bool) {
	f.unsaved.rows = slices.DeleteFunc(f.unsaved.rows, deleted)
}

// withUnsaved lays the waiting rows over a page of stored ones.
func (f *Feed) withUnsaved(sessionID string, page chat.Page) chat.Page {
	for _, row := range f.unsaved.rows {
		at := slices.IndexFunc(page.Messages, func(stored chat.Message) bool { return stored.ID == row.ID })
		switch {
		case at >= 0:
			row.Seq = page.Messages[at].Seq
			page.Messages[at] = row
		case row.SessionID == sessionID && row.Seq == 0 && !page.HasNewer:
			page.Messages = append(page.Messages, row)
		}
	}
	return page
}

// Close makes a last attempt to store what is waiting.
func (f *Feed) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unsaved.closed = true
	stop(f.unsaved.retry)
	fault.Note("save what the disk refused", f.flush())
}
