package seal

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/git"
)

// tracker finds what a program changes in its view. It reads each real file as soon as the program has
// its own copy. Read at the end, the file could hold a later edit by someone else, which the program
// would then seem to have undone.
type tracker struct {
	stop     chan struct{}
	watching fault.Group
	result   func() chat.ChangeSet

	mu       sync.Mutex
	begun    bool
	projects []*project
	// refreshed is when the view last forgot its lookups. It may not show what has changed since.
	refreshed time.Time
	// baseBytes is the size of all the files that have been read.
	baseBytes int
}

// file is a path that the program has written or deleted.
type file struct {
	chat.FileChange
	// lost means that the base could not be read.
	lost bool
}

func newTracker(v *View, plan Plan) *tracker {
	t := &tracker{stop: make(chan struct{})}
	t.result = sync.OnceValue(t.collect)
	folders := slices.DeleteFunc(plan.projects(), func(folder string) bool { return !v.coversResolved(folder) })
	// A project inside another is scanned by itself.
	skipped := slices.Concat(folders, existingFolders(plan.Unkept))
	for _, folder := range folders {
		t.projects = append(t.projects, newProject(v, folder, skipped))
	}
	return t
}

// begin takes what is in the layers already as the starting point, and then watches them.
func (t *tracker) begin(refreshed time.Time) {
	// The question need not wait for the first scan, but the first step must, and it takes the lock.
	t.mu.Lock()
	t.begun = true
	t.refreshed = refreshed
	t.watching.Go("track an aside's changes", func() {
		func() {
			defer t.mu.Unlock()
			t.scan(true)
		}()
		t.watch()
	})
}

// watch looks at the layers often while they are small. A watch by the kernel would need a handle on
// every folder, of which a user has few, and would be no surer: see chat.FileChange.Raced.
func (t *tracker) watch() {
	const shortest, restFactor = 20 * time.Millisecond, 5
	for pause := shortest; ; {
		select {
		case <-t.stop:
			return
		case <-time.After(pause):
		}
		started := time.Now()
		t.sync(nil)
		pause = max(shortest, restFactor*time.Since(started))
	}
}

// sync scans the layers, and then refreshes the view if it is given the way to.
func (t *tracker) sync(refresh func() error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.begun {
		return
	}
	t.scan(false)
	now := time.Now()
	if refresh != nil && refresh() == nil {
		t.refreshed = now
	}
}

// scan reads the base of each file that is new to the layers. In the first scan, that is the layer's own copy.
func (t *tracker) scan(first bool) {
	for _, p := range t.projects {
		p.scan(func(found entry) {
			f := &file{FileChange: chat.FileChange{Folder: p.folder, Path: found.path}}
			p.files[found.path] = f
			switch {
			case first && found.upper == plainFile:
				t.readBase(f, p.upper)
			case !first && found.real == plainFile:
				t.readBase(f, p.folder)
				f.Raced = changedSince(f.FullPath(), t.refreshed)
			}
		})
	}
}

func (t *tracker) readBase(f *file, folder string) {
	// Many copies turn out to be unchanged, so there is more room for bases than for changes.
	const room = 4 * chat.MaxChangesBytes
	if t.baseBytes > room {
		f.lost = true
		return
	}
	var err error
	f.Base, err = readVersion(folder, f.Path)
	f.lost = err != nil
	t.baseBytes += len(f.Base.Content)
}

func readVersion(folder, path string) (chat.FileVersion, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return chat.FileVersion{}, err
	}
	defer root.Close()
	return git.ReadVersion(root, path)
}

// collect ends the tracking, and compares each file with its base.
func (t *tracker) collect() (changes chat.ChangeSet) {
	close(t.stop)
	t.watching.Wait()
	t.sync(nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	room := chat.MaxChangesBytes
	for _, p := range t.projects {
		p.forgetNewlyIgnored()
		changes.Omitted = append(changes.Omitted, p.unreadable...)
		for _, f := range slices.SortedFunc(maps.Values(p.files), byImportance) {
			var err error
			if p.written[f.Path] {
				f.New, err = readVersion(p.upper, f.Path)
			}
			size := len(f.Base.Content) + len(f.New.Content)
			switch {
			case anyContains(p.unreadable, f.FullPath()):
			case f.lost, err != nil:
				changes.Omitted = append(changes.Omitted, f.FullPath())
			case f.New.Equal(f.Base):
			case size > room, len(changes.Files) == chat.MaxChangedFiles:
				changes.Omitted = append(changes.Omitted, f.FullPath())
			default:
				changes.Files = append(changes.Files, f.FileChange)
				room -= size
			}
			f.FileChange = chat.FileChange{} // Only what is kept stays in memory.
		}
	}
	t.begun = false
	slices.SortFunc(changes.Files, func(a, b chat.FileChange) int { return strings.Compare(a.FullPath(), b.FullPath()) })
	return changes
}

// byImportance puts first what should be kept when not all can be: changes to files that were there
// before, and then the new files that are nearest to the top.
func byImportance(a, b *file) int {
	depth := func(f *file) int {
		if f.Base.Exists {
			return -1
		}
		return strings.Count(f.Path, "/")
	}
	return cmp.Or(cmp.Compare(depth(a), depth(b)), strings.Compare(a.Path, b.Path))
}
