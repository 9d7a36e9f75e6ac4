// Package feed stores each change and then queues it for every page. Events are numbered under the
// lock that orders the writes, so a higher number always carries the newer state.
package feed

import (
	"crypto/rand"
	"encoding/json"
	"sync"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/store"
)

// Feed is the one way by which sessions, rows, drafts and settings change.
type Feed struct {
	store  *store.Store
	epoch  string
	notify func(chat.Alert)

	// draftMu orders the saves of drafts, which come with every key and must not hold up streaming text.
	draftMu sync.Mutex

	mu          sync.Mutex
	number      int64
	subscribers map[*Subscriber]bool
	// unheardProblem is the last that was reported while no page was subscribed, as at start-up.
	unheardProblem string
	sessions       map[string]chat.Session
	streams        map[string]*stream
	unsaved        unsaved
	settings       chat.Settings
}

const settingsPreference = "settings"

// New loads the sessions and settings. notify shows a desktop notification. It may be nil, and must not block.
func New(db *store.Store, notify func(chat.Alert)) (*Feed, error) {
	f := &Feed{
		store:       db,
		epoch:       rand.Text(),
		notify:      notify,
		subscribers: map[*Subscriber]bool{},
		sessions:    map[string]chat.Session{},
		streams:     map[string]*stream{},
		unsaved:     unsaved{sessions: map[string]bool{}},
		settings:    chat.DefaultSettings(),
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

// Epoch names this run of the app. A page that meets another epoch has outlived a restart.
func (f *Feed) Epoch() string { return f.epoch }

// numbered makes an event the next one. The caller holds the lock.
func (f *Feed) numbered(name chat.EventName, event chat.Event) chat.Event {
	f.number++
	event.Name = name
	event.Epoch = f.epoch
	event.Number = f.number
	return event
}

// emit queues an event for every page. The caller holds the lock.
func (f *Feed) emit(name chat.EventName, event chat.Event) {
	event = f.numbered(name, event)
	for s := range f.subscribers {
		s.add(event)
	}
}

// Announce sends an event that needs no write.
func (f *Feed) Announce(name chat.EventName, event chat.Event) {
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
	if len(f.subscribers) == 0 {
		f.unheardProblem = chat.Explain(err)
		return
	}
	f.emit(chat.ProblemEvent, chat.Event{Problem: chat.Explain(err)})
}

// UnheardProblem returns, once, the last problem that was reported while no page was there to show it.
func (f *Feed) UnheardProblem() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	problem := f.unheardProblem
	f.unheardProblem = ""
	return problem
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
	if err != nil {
		return err
	}
	f.emit(chat.QueueEvent, chat.Event{SessionID: sessionID, Queue: queue})
	return nil
}
