package feed

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/asides-app/asides/backend/chat"
)

// ErrNoSession is the refusal for an id that names no session.
var ErrNoSession = chat.Refuse("That session no longer exists.")

// Sessions lists every session, the most recently active first.
func (f *Feed) Sessions() []chat.Session {
	f.mu.Lock()
	defer f.mu.Unlock()
	sessions := slices.AppendSeq([]chat.Session{}, maps.Values(f.sessions))
	slices.SortFunc(sessions, func(a, b chat.Session) int {
		return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(a.ID, b.ID))
	})
	return sessions
}

// Session returns one session as it now stands.
func (f *Feed) Session(id string) (chat.Session, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	session, ok := f.sessions[id]
	if !ok {
		return session, ErrNoSession
	}
	return session, nil
}

// AddSession stores a new, idle session.
func (f *Feed) AddSession(session chat.Session) (chat.Session, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	session.Status = chat.Idle
	var err error
	if session.Trusted, err = f.store.Trusted(session.Project); err != nil {
		return session, err
	}
	if err := f.store.SaveSession(session); err != nil {
		return session, err
	}
	return f.publishSession(session), nil
}

// Update changes a session at the user's request. If it cannot be stored, nothing changes.
func (f *Feed) Update(id string, change func(*chat.Session)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.update(id, change, false)
}

// Track records something that has already happened to a session. The window learns of it even
// if the write fails, which is reported and tried again.
func (f *Feed) Track(id string, change func(*chat.Session)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.report("save a session", f.update(id, change, true))
}

func (f *Feed) update(id string, change func(*chat.Session), happened bool) (err error) {
	before, ok := f.sessions[id]
	if !ok {
		return ErrNoSession
	}
	after := before
	change(&after)
	if reflect.DeepEqual(before, after) {
		return nil
	}
	before.Live = after.Live
	switch {
	case reflect.DeepEqual(before, after):
	case !happened:
		if err := f.flush(); err != nil {
			return err
		}
		if err := f.store.SaveSession(after); err != nil {
			return err
		}
	case len(f.unsaved.rows) > 0:
		f.keepSession(id)
	default:
		err = f.store.SaveSession(after)
		if err != nil {
			f.keepSession(id)
		}
	}
	f.publishSession(after)
	return err
}

func (f *Feed) publishSession(session chat.Session) chat.Session {
	session.Revision = f.number + 1
	f.sessions[session.ID] = session
	f.emit(chat.SessionEvent, chat.Event{SessionID: session.ID, Session: &session})
	return session
}

// DeleteSession removes a session and all that belongs to it. The session is gone at once, though a
// long one takes a while to erase. If ctx ends first, the next start erases the rest.
func (f *Feed) DeleteSession(ctx context.Context, id string) error {
	if err := f.hide(id); err != nil {
		return err
	}
	return f.store.EraseSession(ctx, id)
}

func (f *Feed) hide(id string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	session, ok := f.sessions[id]
	if !ok {
		return ErrNoSession
	}
	if err := f.store.SaveHidden(session); err != nil {
		return err
	}
	delete(f.sessions, id)
	delete(f.unsaved.sessions, id)
	f.forgetRows(func(row chat.Message) bool { return row.SessionID == id })
	f.emit(chat.DeletedEvent, chat.Event{SessionID: id})
	return nil
}

// Trust lets agents run in a folder.
func (f *Feed) Trust(folder string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.store.Trust(folder); err != nil {
		return err
	}
	for _, session := range f.sessions {
		if session.Project == folder {
			session.Trusted = true
			f.publishSession(session)
		}
	}
	return nil
}

// LastViewedPreference names the id of the session that was on screen last.
const LastViewedPreference = "lastViewed"

// View records which session is on screen and whether the window has the focus.
func (f *Feed) View(id string, focused bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if id != f.viewing {
		f.report("remember the open session", f.store.SavePreference(LastViewedPreference, id))
	}
	f.viewing, f.focused = id, focused
	f.report("mark a session read", f.update(id, func(s *chat.Session) { s.Unread = false }, true))
}

// Alert draws attention to a session, unless the user is looking at it.
func (f *Feed) Alert(id, news string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	session, ok := f.sessions[id]
	if !ok || (f.viewing == id && f.focused) {
		return
	}
	f.report("mark a session unread", f.update(id, func(s *chat.Session) { s.Unread = f.viewing != id }, true))
	if f.settings.NotificationsEnabled {
		f.outlet.Notify(chat.Alert{SessionID: id, Title: cmp.Or(session.Title, "New session"), Body: news})
	}
}
