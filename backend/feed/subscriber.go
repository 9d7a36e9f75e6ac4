package feed

import (
	"slices"
	"sync"

	"github.com/asides-app/asides/backend/chat"
)

// MaxQueuedEvents is how far a page can fall behind before it is told to load afresh.
const MaxQueuedEvents = 4096

// Subscriber is one page's queue of events, and what that page has in view. The feed only adds to
// the queue. Its reader writes to the page, holding no lock, so a slow page holds up nobody else.
type Subscriber struct {
	feed  *Feed
	ready chan struct{}
	// The feed's lock guards viewing and focused.
	viewing string
	focused bool

	mu    sync.Mutex
	queue []chat.Event
	// behind is set from when events are dropped until the page has been told.
	behind bool
}

// Subscribe starts a queue of every later event. The caller must Close it.
func (f *Feed) Subscribe() *Subscriber {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &Subscriber{feed: f, ready: make(chan struct{}, 1)}
	f.subscribers[s] = true
	return s
}

// Close ends the subscription. The page no longer counts as having anything in view.
func (s *Subscriber) Close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	if s.feed.subscribers[s] {
		delete(s.feed.subscribers, s)
		close(s.ready)
	}
}

// Ready signals when there may be events to Drain. It is closed when the subscription ends.
func (s *Subscriber) Ready() <-chan struct{} { return s.ready }

// Drain empties the queue, and returns what it held, oldest first.
func (s *Subscriber) Drain() []chat.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.queue
	s.queue = nil
	s.behind = false
	return events
}

// Tell sends an event to this page alone.
func (s *Subscriber) Tell(name chat.EventName, event chat.Event) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	if s.feed.subscribers[s] {
		s.add(s.feed.numbered(name, event))
	}
}

// add queues an event. The caller holds the feed's lock.
func (s *Subscriber) add(event chat.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) >= MaxQueuedEvents && !s.behind {
		s.queue = slices.DeleteFunc(s.queue, replacedByReload)
		s.queue = append(s.queue, chat.Event{Name: chat.BehindEvent, Epoch: event.Epoch, Number: event.Number})
		s.behind = true
	}
	switch {
	case !s.behind:
		s.queue = append(s.queue, event)
	case !replacedByReload(event):
		// The page reloads at the last event, so this one goes before it.
		s.queue = slices.Insert(s.queue, len(s.queue)-1, event)
	}
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// replacedByReload reports whether a page that loads afresh can do without an event. It can't do
// without the end of its own aside, which may give the question back to its composer.
func replacedByReload(event chat.Event) bool { return event.Name != chat.AsideEndedEvent }

// LastViewedPreference names the id of the session that was on screen last.
const LastViewedPreference = "lastViewed"

// View records which session the page has on screen, and whether the page has the focus.
func (s *Subscriber) View(sessionID string, focused bool) {
	f := s.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if sessionID != s.viewing {
		f.report("remember the open session", f.store.SavePreference(LastViewedPreference, sessionID))
	}
	s.viewing = sessionID
	s.focused = focused
	f.track("mark a session read", sessionID, func(session *chat.Session) { session.Unread = false })
}

// attention reports whether any page has a session on screen, and whether such a page has the focus.
// The caller holds the lock.
func (f *Feed) attention(sessionID string) (onScreen, focused bool) {
	for s := range f.subscribers {
		if s.viewing == sessionID {
			onScreen = true
			focused = focused || s.focused
		}
	}
	return onScreen, focused
}
