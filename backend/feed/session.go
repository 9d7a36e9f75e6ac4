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
	trusted, err := f.store.Trusted(session.Project)
	if err != nil {
		return session, err
	}
	session.Trusted = trusted
	if err := f.store.SaveSession(session); err != nil {
		return session, err
	}
	return f.publishSession(session), nil
}

// Update changes a session at the user's request. If it cannot be stored, nothing changes.
func (f *Feed) Update(id string, change func(*chat.Session)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.changeSession(id, change, func(changed chat.Session) error {
		if err := f.flush(); err != nil {
			return err
		}
		return f.store.SaveSession(changed)
	})
}

// Track records something that has already happened to a session. Pages learn of it even if the
// write fails, which is reported and tried again.
func (f *Feed) Track(id string, change func(*chat.Session)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.track("save a session", id, change)
}

func (f *Feed) track(action, id string, change func(*chat.Session)) {
	// It fails only if the session has been deleted.
	_ = f.changeSession(id, change, func(changed chat.Session) error {
		f.report(action, f.saveSession(changed))
		return nil
	})
}

// changeSession saves a change if it needs saving, and publishes it unless that fails.
func (f *Feed) changeSession(id string, change func(*chat.Session), save func(chat.Session) error) error {
	before, exists := f.sessions[id]
	if !exists {
		return ErrNoSession
	}
	after := before
	change(&after)
	if reflect.DeepEqual(before, after) {
		return nil
	}
	if needsSaving(before, after) {
		if err := save(after); err != nil {
			return err
		}
	}
	f.publishSession(after)
	return nil
}

// needsSaving reports whether a change touches more than Live, which is never stored.
func needsSaving(before, after chat.Session) bool {
	before.Live = after.Live
	return !reflect.DeepEqual(before, after)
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

// Alert draws attention to a session, unless the user is looking at it.
func (f *Feed) Alert(id, news string) {
	session, notify := f.markUnread(id)
	if notify && f.notify != nil {
		f.notify(chat.Alert{SessionID: id, Title: cmp.Or(session.Title, "New session"), Body: news})
	}
}

// markUnread marks a session that no page shows, and reports whether a notification is due.
func (f *Feed) markUnread(id string) (session chat.Session, notify bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	session, exists := f.sessions[id]
	onScreen, focused := f.attention(id)
	if !exists || focused {
		return session, false
	}
	f.track("mark a session unread", id, func(s *chat.Session) { s.Unread = !onScreen })
	return session, f.settings.NotificationsEnabled
}
