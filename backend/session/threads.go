// Package session runs the main threads: one long-lived process for each active session, its turns
// and its queue. It knows nothing of how asides are answered.
package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/store"
)

// Config is what the threads work with.
type Config struct {
	Store    *store.Store
	Feed     *feed.Feed
	Accounts *account.Registry
	// CatchUp adds what a terminal has added to a session's conversation, and reports whether there was any.
	// It passes to retell the rows that the session shows and the conversation now lacks.
	CatchUp func(id string, retell func([]chat.Message) error) (moved bool, err error)
	// Home is what ~ stands for.
	Home string
	// IdleAfter is how long a process with nothing to do is kept.
	IdleAfter time.Duration
}

// Threads holds every session's main thread.
type Threads struct {
	Config
	ctx  context.Context
	work fault.Group
	// rescheduled wakes the Send Later clock.
	rescheduled chan struct{}
	files       fileSearch

	mu      sync.Mutex
	threads map[string]*thread
}

// Open marks what the last run left unfinished, and starts the Send Later clock. Before Close, ctx must end.
func Open(ctx context.Context, config Config) (*Threads, error) {
	all := &Threads{Config: config, ctx: ctx, threads: map[string]*thread{}, rescheduled: make(chan struct{}, 1)}
	if err := all.markUnfinished(); err != nil {
		return nil, err
	}
	all.work.Go("send scheduled messages", all.sendScheduled)
	return all, nil
}

// Close ends every process. A turn in progress is marked as interrupted.
func (all *Threads) Close() {
	all.mu.Lock()
	for _, t := range all.threads {
		all.work.Go("close a session", t.close)
	}
	all.mu.Unlock()
	all.files.close()
	all.work.Wait()
}

var errClosing = chat.Refuse("Asides is closing.")

func (all *Threads) thread(id string) (*thread, error) {
	if _, err := all.Feed.Session(id); err != nil {
		return nil, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.ctx.Err() != nil {
		return nil, errClosing
	}
	if all.threads[id] == nil {
		all.threads[id] = &thread{Threads: all, id: id}
	}
	return all.threads[id], nil
}

// with runs work under the lock of a session's thread.
func (all *Threads) with(id string, work func(*thread) error) error {
	t, err := all.thread(id)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return feed.ErrNoSession
	}
	return work(t)
}

// Create adds a session. It starts no process.
func (all *Threads) Create(folder, providerID string, choices chat.Choices) (chat.Session, error) {
	if _, err := all.Accounts.Provider(providerID); err != nil {
		return chat.Session{}, err
	}
	folder, err := all.realFolder(folder)
	if err != nil {
		return chat.Session{}, err
	}
	return all.Feed.AddSession(chat.Session{
		ID: uuid.NewString(), Project: folder, Provider: providerID, Choices: choices, CreatedAt: chat.Now(), UpdatedAt: chat.Now(),
	})
}

// realFolder gives a folder one name, so that trust cannot be borrowed through a link.
func (all *Threads) realFolder(typed string) (string, error) {
	folder := typed
	if rest, ok := strings.CutPrefix(folder, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		folder = all.Home + rest
	}
	if !filepath.IsAbs(folder) {
		return "", chat.Refuse("Choose a folder, or type its full path.")
	}
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", chat.Refuse("There is no folder at %s.", typed)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", chat.Refuse("%s is a file. Choose the folder that holds it.", typed)
	}
	return folder, nil
}

// Trust lets agents run in a session's folder.
func (all *Threads) Trust(id string) error {
	session, err := all.Feed.Session(id)
	if err != nil {
		return err
	}
	return all.Feed.Trust(session.Project)
}

// Rename sets a session's title.
func (all *Threads) Rename(id, title string) error {
	title = chat.Headline(title, 200)
	if title == "" {
		return chat.Refuse("A session's name can't be empty.")
	}
	return all.Feed.Update(id, func(s *chat.Session) { s.Title = title })
}

// Archive puts a session away, or brings it back.
func (all *Threads) Archive(id string, archived bool) error {
	return all.Feed.Update(id, func(s *chat.Session) { s.Archived = archived })
}

// Delete ends a session's process and removes what Asides stores of it. The engine's own transcript stays.
func (all *Threads) Delete(id string) error {
	t, err := all.thread(id)
	if err != nil {
		return err
	}
	t.close()
	err = all.Feed.DeleteSession(all.ctx, id)
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.threads, id)
	return err
}

// Configure sets a session's choices, and applies them to its process.
func (all *Threads) Configure(id string, choices chat.Choices) error {
	t, err := all.thread(id)
	if err != nil {
		return err
	}
	t.launching.Lock()
	defer t.launching.Unlock()
	session, err := all.Feed.Session(id)
	if err != nil {
		return err
	}
	// A conversation remembers its model, so going back to the default has to name it.
	if choices.Model == "" && session.Model != "" {
		catalog, err := all.Accounts.Catalog(session.Provider, session.Project)
		if err != nil {
			return err
		}
		choices.Model = catalog.Defaults.Model
	}
	choices.PermissionMode = cmp.Or(choices.PermissionMode, session.PermissionMode)
	if err := all.Feed.Update(id, func(s *chat.Session) { s.Choices = choices }); err != nil {
		return err
	}
	t.mu.Lock()
	running := t.agent
	t.mu.Unlock()
	if running == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(all.ctx, 10*time.Second)
	defer cancel()
	if err := running.process.Configure(ctx, choices); err != nil {
		if !errors.Is(err, engine.ErrNeedsRestart) {
			fault.Note("configure an engine", err)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		running.stale = true
	}
	return nil
}
