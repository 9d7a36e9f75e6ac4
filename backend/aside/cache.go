package aside

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/store"
)

// cachedPrefix is the start of a request that an aside has left in its provider's cache: the
// conversation, and then a preamble.
type cachedPrefix struct {
	Key string `json:"key"`
	// Blocks holds the ids of the asides in each block of the preamble.
	Blocks [][]string `json:"blocks"`
	Tokens int        `json:"tokens"`
	// Rest is the part of the conversation and the note that comes after it, if it ends early.
	Rest int       `json:"rest"`
	Ends time.Time `json:"ends"`
}

// prefixKey is equal for two requests only if they begin alike. setup describes all that comes before the preamble.
func prefixKey(setup string, p preamble) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", setup, p.texts())))
}

// cacheNotes is what asides have learnt about the providers' caches. It is kept across restarts.
type cacheNotes struct {
	store *store.Store
	feed  *feed.Feed

	mu sync.Mutex
	// misses maps a provider whose last fork missed a warm cache to its account's stamp at the time.
	misses map[string]string
	// rejectedMarks does the same for a provider and a lifetime for which a cache mark was rejected.
	rejectedMarks map[string]string
	prefixes      []cachedPrefix
}

// The names under which the notes are stored.
const (
	missesPreference        = "cacheMisses"
	rejectedMarksPreference = "rejectedCacheMarks"
	prefixesPreference      = "cachedPrefixes"
)

func loadCacheNotes(db *store.Store, out *feed.Feed) (*cacheNotes, error) {
	n := &cacheNotes{store: db, feed: out, misses: map[string]string{}, rejectedMarks: map[string]string{}}
	for name, target := range map[string]any{missesPreference: &n.misses, rejectedMarksPreference: &n.rejectedMarks, prefixesPreference: &n.prefixes} {
		if err := db.Preference(name, target); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n *cacheNotes) save(name string, value any) {
	n.feed.Report("remember what is cached", n.store.SavePreference(name, value))
}

// lastForkMissed reports whether a provider's last fork missed the cache. An upgrade changes the stamp, which clears the record.
func (n *cacheNotes) lastForkMissed(ready account.Account) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.misses[ready.ID] == ready.Stamp
}

func (n *cacheNotes) noteHitOrMiss(ready account.Account, missed bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	before := maps.Clone(n.misses)
	delete(n.misses, ready.ID)
	if missed {
		n.misses[ready.ID] = ready.Stamp
	}
	if !maps.Equal(before, n.misses) {
		n.save(missesPreference, n.misses)
	}
}

func markName(ready account.Account, life time.Duration) string {
	return ready.ID + " " + life.String()
}

func (n *cacheNotes) rejectsMark(ready account.Account, life time.Duration) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.rejectedMarks[markName(ready, life)] == ready.Stamp
}

func (n *cacheNotes) noteRejectedMark(ready account.Account, life time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.rejectedMarks[markName(ready, life)] = ready.Stamp
	n.save(rejectedMarksPreference, n.rejectedMarks)
}

// prefixesAt lists the prefixes that will still be cached at a time.
func (n *cacheNotes) prefixesAt(when time.Time) []cachedPrefix {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.prefixes), func(prefix cachedPrefix) bool { return !prefix.Ends.After(when) })
}

// notePrefixes records prefixes that have just been written or renewed.
func (n *cacheNotes) notePrefixes(fresh []cachedPrefix) {
	const most = 100
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, prefix := range fresh {
		n.prefixes = slices.DeleteFunc(n.prefixes, func(old cachedPrefix) bool { return old.Key == prefix.Key || old.Ends.Before(time.Now()) })
		n.prefixes = append(n.prefixes, prefix)
	}
	n.prefixes = n.prefixes[max(0, len(n.prefixes)-most):]
	n.save(prefixesPreference, n.prefixes)
}

// forgetPrefix drops a prefix that turned out not to be cached.
func (n *cacheNotes) forgetPrefix(key string) { n.notePrefixes([]cachedPrefix{{Key: key}}) }
