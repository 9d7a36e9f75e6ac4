// Package backend wires the packages together, for the app and for its tests alike.
package backend

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/aside"
	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/control"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/export"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/git"
	"github.com/asides-app/asides/backend/imports"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/session"
	"github.com/asides-app/asides/backend/store"
)

// Options say where the backend runs.
type Options struct {
	// Folder is the data folder. The caller holds its lock.
	Folder string
	// Environ is the user's environment, which the agents inherit.
	Environ []string
	// Notify shows a desktop notification. It may be nil, and must not block.
	Notify func(chat.Alert)
	// IdleAfter is how long a process with nothing to do is kept: three minutes if unset.
	IdleAfter time.Duration
}

// Backend is the whole app but for its window.
type Backend struct {
	Host     *child.Host
	Store    *store.Store
	Feed     *feed.Feed
	Accounts *account.Registry
	Imports  *imports.Importer
	Sessions *session.Threads
	Asides   *aside.Runner

	control *control.Server
	cancel  context.CancelFunc
	// closers run in reverse.
	closers []func()

	// settingsMu makes one step of changing the settings and applying them.
	settingsMu sync.Mutex
}

// Open starts the backend. It starts no agent.
func Open(options Options) (_ *Backend, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	b := &Backend{Host: child.NewHost(options.Environ), cancel: cancel}
	defer func() {
		if err != nil {
			b.Close()
		}
	}()
	// It is emptied at each start, so its name is one that no folder of the user's has.
	scratch := filepath.Join(options.Folder, "asides.tmp")
	claude.New(claude.Config{Host: b.Host, Scratch: scratch}).RemoveOrphans()
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
		return nil, chat.Refuse("Asides can't write to its data folder: %v.", err)
	}
	b.Store, err = store.Open(options.Folder)
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, func() { _ = b.Store.Close() }, b.Host.Close)
	b.Feed, err = feed.New(b.Store, options.Notify)
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, b.Feed.Close)
	fault.SetReports(b.Feed.Settings().ReportsTo())
	b.Store.StartUpkeep(b.Feed.Report)
	b.Feed.Report("remove unused attachments", b.Store.DeleteUnusedAttachments())
	b.Accounts = account.New(ctx, b.Store, b.Host, scratch)
	b.closers = append(b.closers, b.Accounts.Close)
	idle := cmp.Or(options.IdleAfter, 3*time.Minute)
	b.Imports = imports.Open(ctx, imports.Config{Store: b.Store, Feed: b.Feed, Accounts: b.Accounts})
	b.closers = append(b.closers, b.Imports.Close)
	b.Sessions, err = session.Open(ctx, session.Config{
		Store: b.Store, Feed: b.Feed, Accounts: b.Accounts, CatchUp: b.Imports.CatchUp,
		Home: b.Host.Home(), IdleAfter: idle,
	})
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, b.Sessions.Close)
	b.Feed.Report("move sessions off retired models", b.leaveRetiredModels())
	b.Asides, err = aside.Open(ctx, aside.Config{
		Store: b.Store, Feed: b.Feed, Accounts: b.Accounts, Git: git.Git{Host: b.Host},
		CatchUp: b.Sessions.CatchUp, Home: b.Host.Home(), IdleAfter: idle,
	})
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, b.Asides.Close)
	b.control = &control.Server{Folder: options.Folder, Sessions: b.Feed.Sessions, Send: b.Sessions.SendPeer}
	b.closers = append(b.closers, func() { fault.Note("stop the control server", b.control.Set(false)) })
	b.Feed.Report("start the control server", b.control.Set(b.Feed.Settings().ControlServerEnabled))
	return b, nil
}

// Close ends every process and goroutine, and then the database.
func (b *Backend) Close() {
	b.cancel()
	for _, closer := range slices.Backward(b.closers) {
		closer()
	}
	b.closers = nil
}

// Launch starts a Claude session in a folder named on the command line, and shows it.
func (b *Backend) Launch(folder string) {
	created, err := b.Sessions.Create(folder, provider.Claude, chat.Choices{})
	if err == nil {
		err = b.Store.SavePreference(feed.LastViewedPreference, created.ID)
	}
	if err != nil {
		b.Feed.Report("open a folder", err)
		return
	}
	b.Feed.Announce(chat.OpenEvent, chat.Event{SessionID: created.ID})
}

// FirstSession is the id of the session that a new page shows. It is empty if there is none.
func (b *Backend) FirstSession() string {
	var id string
	b.Feed.Report("recall the open session", b.Store.Preference(feed.LastViewedPreference, &id))
	if _, err := b.Feed.Session(id); err != nil {
		return ""
	}
	return id
}

// UpdateSettings changes the settings that the patch names, and applies them at once.
func (b *Backend) UpdateSettings(patch map[string]any) (chat.Settings, error) {
	b.settingsMu.Lock()
	defer b.settingsMu.Unlock()
	settings, err := b.Feed.UpdateSettings(patch)
	if err != nil {
		return settings, err
	}
	fault.SetReports(settings.ReportsTo())
	// The switch must not show a server that isn't there.
	err = b.control.Set(settings.ControlServerEnabled)
	if err != nil {
		settings, _ = b.Feed.UpdateSettings(map[string]any{"controlServerEnabled": false})
	}
	return settings, err
}

// DeleteSession stops a session's work and removes all that is stored of it.
func (b *Backend) DeleteSession(id string) error {
	b.Asides.StopSession(id)
	return b.Sessions.Delete(id)
}

// Export writes a session to a file, with all that a terminal has added to it.
func (b *Backend) Export(id string, options export.Options, path string) error {
	b.Feed.Report("catch up with a terminal", b.Sessions.CatchUp(id))
	current, err := b.Feed.Session(id)
	if err != nil {
		return err
	}
	return export.Write(b.Store, current, options, path)
}

// Attach stores a file for a session's next message.
func (b *Backend) Attach(sessionID string, read func() (chat.File, error)) (chat.Attachment, error) {
	current, err := b.Feed.Session(sessionID)
	if err != nil {
		return chat.Attachment{}, err
	}
	file, err := read()
	if err != nil {
		return chat.Attachment{}, err
	}
	if err := attach.CheckFits(file.Attachment, current.Context.Window); err != nil {
		return chat.Attachment{}, err
	}
	return file.Attachment, b.Store.SaveFile(sessionID, file)
}
