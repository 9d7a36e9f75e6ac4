package aside

import (
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
)

const (
	// tick is how often a waiting fork is checked against its transcript and settings.
	tick = 200 * time.Millisecond
	// grace keeps a fork for a Send that the end of its intent has overtaken.
	grace = 400 * time.Millisecond
	// breath keeps the next fork's start-up from slowing the question that has just been asked.
	breath = 400 * time.Millisecond
	// While the main thread works, a new fork waits for a lull, and for a while after the last one.
	lull, respawnGap = time.Second, 5 * time.Second
)

// prewarm hides a fork's start-up behind the user's typing. At most one fork waits, in all sessions.
type prewarm struct {
	nudge chan struct{}

	mu        sync.Mutex
	sessionID string
	// until is when the intent lapses. Once ending, it has only its grace left.
	until   time.Time
	ending  bool
	waiting *waitingFork
	takenAt time.Time

	// The rest belongs to keepForkWaiting's goroutine.
	lastKey              string
	changedAt, spawnedAt time.Time
}

// Intend says whether the user is about to ask in a session. Saying so again renews the intent.
func (r *Runner) Intend(sessionID string, intends bool) {
	s := &r.prewarm
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case intends:
		s.sessionID, s.until, s.ending = sessionID, time.Now().Add(r.IdleAfter), false
	case s.sessionID == sessionID && !s.ending:
		s.until, s.ending = time.Now().Add(grace), true
	}
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

// take hands over the waiting fork if it was started for this very plan. A stale answer is worse than a slow one.
func (s *prewarm) take(key string) (taken *waitingFork) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.takenAt = time.Now(); s.waiting != nil && s.waiting.key == key && !s.waiting.failed() {
		taken, s.waiting = s.waiting, nil
	}
	return taken
}

func (r *Runner) keepForkWaiting() {
	defer r.prewarm.keep("")
	for {
		var next <-chan time.Time
		if r.reconcile() {
			next = time.After(tick)
		}
		select {
		case <-next:
		case <-r.prewarm.nudge:
		case <-r.ctx.Done():
			return
		}
	}
}

// reconcile keeps the waiting fork right for the intent, and reports whether there still is one.
func (r *Runner) reconcile() bool {
	s := &r.prewarm
	s.mu.Lock()
	sessionID, intended, ending, takenAt := s.sessionID, time.Now().Before(s.until), s.ending, s.takenAt
	s.mu.Unlock()
	if !intended {
		s.keep("")
		s.spawnedAt = time.Time{}
		return false
	}
	if time.Since(takenAt) < breath {
		return true
	}
	p, err := r.plan(chat.SideQuestion{SessionID: sessionID})
	if err != nil || p.estimate.OverCap {
		s.keep("")
		return true
	}
	// The key is taken before the transcript is checked or read, so a write in between makes the fork stale.
	key := p.key()
	if key != s.lastKey {
		s.lastKey, s.changedAt = key, time.Now()
	}
	busy := p.session.Status == chat.Working && !s.spawnedAt.IsZero() && takenAt.Before(s.spawnedAt) &&
		(time.Since(s.changedAt) < lull || time.Since(s.spawnedAt) < respawnGap)
	if s.keep(key) || ending || busy || !p.ready() {
		return true
	}
	started := r.spawn(p, key, p.newMeter().limit)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting, s.spawnedAt = started, time.Now()
	return true
}

// keep ends the waiting fork unless it has the key, and reports whether one still waits. One that
// failed to start is kept, so that it is not tried over and over.
func (s *prewarm) keep(key string) bool {
	s.mu.Lock()
	waiting := s.waiting
	right := waiting != nil && waiting.key == key
	if !right {
		s.waiting = nil
	}
	s.mu.Unlock()
	if waiting != nil && !right {
		waiting.close()
	}
	return right
}
