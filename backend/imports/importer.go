// Package imports brings in the conversations that Claude Code has stored by itself, and keeps
// sessions up to date with what a terminal adds. Importing only reads the CLI's files.
package imports

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/store"
)

// Config is what an Importer works with.
type Config struct {
	Store    *store.Store
	Feed     *feed.Feed
	Accounts *account.Registry
}

// Importer lists and imports conversations.
type Importer struct {
	Config
	ctx   context.Context
	work  fault.Group
	calls sync.WaitGroup
	// backlog wakes the indexing.
	backlog chan struct{}

	mu sync.Mutex
	// running holds the way to stop each import, by conversation.
	running map[string]context.CancelFunc
}

// Open takes up, in the background, the erasing and indexing that the last run left undone. Before
// Close, ctx must end.
func Open(ctx context.Context, config Config) *Importer {
	im := &Importer{Config: config, ctx: ctx, running: map[string]context.CancelFunc{}, backlog: make(chan struct{}, 1)}
	unfinished, err := im.Store.HiddenSessions()
	im.Feed.Report("list hidden sessions", err)
	for _, id := range unfinished {
		im.discard(id)
	}
	im.erase(im.Store.Purge)
	im.work.Go("index imported messages", im.index)
	return im
}

// Close waits for the imports to stop.
func (im *Importer) Close() {
	im.mu.Lock()
	im.running = nil
	im.mu.Unlock()
	im.calls.Wait()
	im.work.Wait()
}

func (im *Importer) discard(sessionID string) {
	im.erase(func(ctx context.Context) error { return im.Store.EraseSession(ctx, sessionID) })
}

// erase leaves what it cannot finish for the next start.
func (im *Importer) erase(job func(context.Context) error) {
	const action = "erase what was deleted"
	im.work.Go(action, func() {
		if err := job(im.ctx); im.ctx.Err() == nil {
			fault.Note(action, err)
		}
	})
}

func (im *Importer) index() {
	for {
		if err := im.Store.IndexBacklog(im.ctx); im.ctx.Err() == nil {
			im.Feed.Report("index imported messages", err)
		}
		select {
		case <-im.backlog:
		case <-im.ctx.Done():
			return
		}
	}
}

// IndexSoon makes the rows that were stored in bulk searchable, in the background.
func (im *Importer) IndexSoon() {
	select {
	case im.backlog <- struct{}{}:
	default:
	}
}

func (im *Importer) open() (account.Account, engine.Historian, error) {
	ready, err := im.Accounts.Open(provider.Claude)
	if err != nil {
		return ready, nil, err
	}
	return ready, ready.Engine.(engine.Historian), nil
}

// List returns the conversations that did not begin in Asides, the newest first.
func (im *Importer) List() ([]chat.Conversation, error) {
	_, historian, err := im.open()
	if err != nil {
		return nil, err
	}
	found, err := historian.Conversations(im.ctx)
	if err != nil {
		return nil, err
	}
	ids, err := im.Store.OwnConversations()
	own, sessions := map[string]bool{}, im.sessionIDs()
	for _, id := range ids {
		own[id] = true
	}
	for i := range found {
		found[i].SessionID = sessions[found[i].ID]
	}
	return slices.DeleteFunc(found, func(c chat.Conversation) bool { return own[c.ID] }), err
}

// sessionIDs maps conversations to the sessions that carry them on.
func (im *Importer) sessionIDs() map[string]string {
	ids := map[string]string{}
	for _, session := range im.Feed.Sessions() {
		ids[session.ConversationID] = session.ID
	}
	delete(ids, "")
	return ids
}

// ErrStopped is Import's error after a Stop.
var ErrStopped = chat.Refuse("The import was stopped, and nothing of it was kept.")

// Import makes a session of a conversation, or returns the one that it already has. The session
// exists only once it is whole.
func (im *Importer) Import(conversationID string) (chat.Session, error) {
	ctx, cancel := context.WithCancel(im.ctx)
	defer cancel()
	if err := im.enter(conversationID, cancel); err != nil {
		return chat.Session{}, err
	}
	defer im.leave(conversationID)
	if id := im.sessionIDs()[conversationID]; id != "" {
		return im.Feed.Session(id)
	}
	ready, historian, err := im.open()
	if err != nil {
		return chat.Session{}, err
	}
	found, err := historian.Conversation(conversationID)
	if err != nil {
		return chat.Session{}, err
	}
	// Trust goes by a folder's real name. One that is gone keeps the name it had.
	folder, _ := filepath.EvalSymlinks(found.Folder)
	session := chat.Session{
		ID: uuid.NewString(), Title: found.Title, Project: cmp.Or(folder, found.Folder), Provider: provider.Claude,
		ConversationID: found.ID, CreatedAt: chat.Now(),
	}
	if err := im.Store.SaveHidden(session); err != nil {
		return chat.Session{}, err
	}
	mark := store.Bookmark{ConversationID: found.ID, Path: historian.Transcript(found.Folder, found.ID)}
	rows := newCopier(im.Config, session.ID)
	result, err := rows.copy(ctx, historian, engine.Reading{Path: mark.Path, Folder: session.Project, Progress: im.progress(found.ID)})
	if mark.Size = result.Size; err == nil {
		err = errors.Join(rows.save(), im.Store.SaveBookmark(session.ID, mark), ctx.Err())
	}
	if err == nil {
		im.adopter(ready, result)(&session)
		session.CreatedAt, session.UpdatedAt = cmp.Or(rows.firstAt, session.CreatedAt), cmp.Or(session.UpdatedAt, found.UpdatedAt)
		session, err = im.Feed.AddSession(session)
	}
	if err == nil {
		im.IndexSoon()
		return session, nil
	}
	if im.discard(session.ID); ctx.Err() != nil {
		err = ErrStopped
	}
	return chat.Session{}, err
}

func (im *Importer) enter(conversationID string, cancel context.CancelFunc) error {
	im.mu.Lock()
	defer im.mu.Unlock()
	switch {
	case im.running == nil:
		return ErrStopped
	case im.running[conversationID] != nil:
		return chat.Refuse("That session is already being imported.")
	}
	im.running[conversationID] = cancel
	im.calls.Add(1)
	return nil
}

func (im *Importer) leave(conversationID string) {
	im.mu.Lock()
	defer im.mu.Unlock()
	delete(im.running, conversationID)
	im.calls.Done()
}

// Stop ends the import of a conversation.
func (im *Importer) Stop(conversationID string) {
	im.mu.Lock()
	defer im.mu.Unlock()
	if cancel := im.running[conversationID]; cancel != nil {
		cancel()
	}
}

func (im *Importer) progress(conversationID string) func(float64) {
	shown := 0
	return func(part float64) {
		if percent := int(100 * part); percent > shown {
			shown = percent
			im.Feed.Announce(chat.ProgressEvent, chat.Event{Progress: &chat.Progress{ConversationID: conversationID, Percent: percent}})
		}
	}
}
