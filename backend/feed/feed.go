// Package feed stores each change and then tells the window of it. Events are numbered under the
// lock that orders the writes, so a higher number always carries the newer state.
package feed

import (
	"encoding/json"
	"sync"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/store"
)

// Outlet is the way to the user. Neither function may call back into the Feed.
type Outlet struct {
	Emit   func(name string, event chat.Event)
	Notify func(chat.Alert)
}

// Feed is the one way by which sessions, rows and settings change.
type Feed struct {
	store  *store.Store
	outlet Outlet

	mu       sync.Mutex
	number   int64
	sessions map[string]chat.Session
	streams  map[string]*stream
	unsaved  unsaved
	settings chat.Settings
	viewing  string
	focused  bool
}

const settingsPreference = "settings"

// New loads the sessions and settings.
func New(db *store.Store, outlet Outlet) (*Feed, error) {
	f := &Feed{
		store: db, outlet: outlet, settings: chat.DefaultSettings(),
		sessions: map[string]chat.Session{}, streams: map[string]*stream{}, unsaved: unsaved{sessions: map[string]bool{}},
	}
	sessions, err := db.Sessions()
	if err != nil {
		return nil, err
	}
	for _, session := range sessions {
		session.WriteSpend()
		f.sessions[session.ID] = session
	}
	return f, db.Preference(settingsPreference, &f.settings)
}

// emit numbers and sends an event. The caller holds the lock.
func (f *Feed) emit(name string, event chat.Event) {
	f.number++
	event.Number = f.number
	f.outlet.Emit(name, event)
}

// Announce sends an event that needs no write.
func (f *Feed) Announce(name string, event chat.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.emit(name, event)
}

// Report tells the user of an error that no call is waiting for.
func (f *Feed) Report(action string, err error) {
	if err == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.report(action, err)
}

func (f *Feed) report(action string, err error) {
	if err == nil || chat.AsRefusal(err) == ErrNoSession {
		return
	}
	fault.Note(action, err)
	f.emit(chat.ProblemEvent, chat.Event{Problem: chat.Explain(err)})
}

// Settings returns the current settings.
func (f *Feed) Settings() chat.Settings {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.settings
}

// UpdateSettings changes the settings that the patch names, and leaves the others alone.
func (f *Feed) UpdateSettings(patch map[string]any) (chat.Settings, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	next := f.settings
	data, err := json.Marshal(patch)
	if err != nil || json.Unmarshal(data, &next) != nil {
		return f.settings, chat.Refuse("A setting has the wrong kind of value, so nothing was changed.")
	}
	if err := next.Check(); err != nil {
		return f.settings, err
	}
	if err := f.store.SavePreference(settingsPreference, next); err != nil {
		return f.settings, err
	}
	f.settings = next
	f.emit(chat.SettingsEvent, chat.Event{Settings: &next})
	return next, nil
}

// PublishQueue sends a session's waiting messages as they now stand.
func (f *Feed) PublishQueue(sessionID string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	queue, err := f.store.Queue(sessionID)
	if err == nil {
		f.emit(chat.QueueEvent, chat.Event{SessionID: sessionID, Queue: queue})
	}
	return err
}
