package aside

import (
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
)

const (
	// checkEvery is how often a waiting fork is checked against its transcript and settings.
	checkEvery = 200 * time.Millisecond
	// intentGrace keeps a fork for a Send that arrives just after its intent has ended.
	intentGrace = 400 * time.Millisecond
	// pauseAfterSend keeps the next fork's start-up from slowing the question that has just been asked.
	pauseAfterSend = 400 * time.Millisecond
	// While the main thread works, a stale fork is replaced only once the transcript has been still
	// for quietFor, and at most once in respawnGap.
	quietFor   = time.Second
	respawnGap = 5 * time.Second
)

// intent says that the user of one page is about to ask a side question.
type intent struct {
	sessionID string
	began     time.Time
	expires   time.Time
	// ending is set for the grace after its end, during which a fork is kept but none is started.
	ending bool
}

// prewarm hides a fork's start-up behind the user's typing. At most one fork waits, for all pages and sessions.
type prewarm struct {
	nudge chan struct{}

	mu sync.Mutex
	// intents are by page id.
	intents map[string]intent
	waiting *waitingFork
	askedAt time.Time

	// The rest belongs to keepForkWaiting's goroutine.
	lastKey   string
	changedAt time.Time
	spawnedAt time.Time
}

// Intend says whether the user of a page is about to ask in a session. Saying so again renews the intent.
func (r *Runner) Intend(pageID, sessionID string, intends bool) {
	if intends {
		r.prewarm.renewIntent(pageID, sessionID, r.IdleAfter)
		return
	}
	r.prewarm.endIntents(func(id string, each intent) bool { return id == pageID && each.sessionID == sessionID })
}

// ForgetPage ends the intent of a page that has gone. Its asides run on.
func (r *Runner) ForgetPage(pageID string) {
	r.prewarm.endIntents(func(id string, _ intent) bool { return id == pageID })
}

func (w *prewarm) renewIntent(pageID, sessionID string, lasting time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	renewed := intent{sessionID: sessionID, began: now, expires: now.Add(lasting)}
	old := w.intents[pageID]
	if old.sessionID == sessionID && !old.ending {
		renewed.began = old.began
	}
	w.intents[pageID] = renewed
	select {
	case w.nudge <- struct{}{}:
	default:
	}
}

func (w *prewarm) endIntents(matches func(pageID string, each intent) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for pageID, each := range w.intents {
		if matches(pageID, each) && !each.ending {
			each.ending = true
			each.expires = time.Now().Add(intentGrace)
			w.intents[pageID] = each
		}
	}
}

// newestIntent is the one that the fork waits for. It goes by when each began, so that two pages
// that both keep typing do not take the fork from each other.
func (w *prewarm) newestIntent() (newest intent, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for pageID, each := range w.intents {
		if time.Now().After(each.expires) {
			delete(w.intents, pageID)
		} else if each.began.After(newest.began) {
			newest = each
		}
	}
	return newest, len(w.intents) > 0
}

// claimFork hands over the waiting fork if it was started for this very plan, and otherwise returns nil.
func (w *prewarm) claimFork(key string) *waitingFork {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.askedAt = time.Now()
	waiting := w.waiting
	if waiting == nil || waiting.key != key || waiting.failed() {
		return nil
	}
	w.waiting = nil
	return waiting
}

func (w *prewarm) lastAsked() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.askedAt
}

func (r *Runner) keepForkWaiting() {
	defer r.prewarm.dropFork()
	for {
		var nextCheck <-chan time.Time
		wanted, found := r.prewarm.newestIntent()
		if found {
			r.reconcile(wanted)
			nextCheck = time.After(checkEvery)
		} else {
			r.prewarm.dropFork()
			r.prewarm.spawnedAt = time.Time{}
		}
		select {
		case <-nextCheck:
		case <-r.prewarm.nudge:
		case <-r.ctx.Done():
			return
		}
	}
}

// reconcile drops the waiting fork if it is wrong for the intent, and starts one if it is time to.
func (r *Runner) reconcile(wanted intent) {
	w := &r.prewarm
	if time.Since(w.lastAsked()) < pauseAfterSend {
		return
	}
	p, err := r.plan(chat.SideQuestion{SessionID: wanted.sessionID})
	if err != nil || p.estimate.OverCap {
		w.dropFork()
		return
	}
	// The key is taken before the transcript is checked or read, so a write in between makes the fork stale.
	key := p.key()
	if key != w.lastKey {
		w.lastKey = key
		w.changedAt = time.Now()
	}
	if w.hasFork(key) {
		return
	}
	w.dropFork()
	if p.session.Status == chat.Working && w.tooSoonToRespawn() {
		return
	}
	if wanted.ending || !p.ready() {
		return
	}
	started := r.spawn(p, key, p.newMeter().limit)
	w.spawnedAt = time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = started
}

// tooSoonToRespawn keeps a busy main thread from starting a fork with every step. The first fork of
// an intent, and the first after a question, do not wait.
func (w *prewarm) tooSoonToRespawn() bool {
	lastWentUnused := w.lastAsked().Before(w.spawnedAt)
	if !lastWentUnused {
		return false
	}
	return time.Since(w.changedAt) < quietFor || time.Since(w.spawnedAt) < respawnGap
}

// hasFork reports whether a fork waits for this key. One that failed to start counts, so that it is
// not tried over and over.
func (w *prewarm) hasFork(key string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.waiting != nil && w.waiting.key == key
}

// dropFork ends the waiting fork, if there is one.
func (w *prewarm) dropFork() {
	w.mu.Lock()
	waiting := w.waiting
	w.waiting = nil
	w.mu.Unlock()
	if waiting != nil {
		waiting.close()
	}
}
