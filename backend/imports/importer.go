// Package imports brings in the conversations that an engine has stored by itself, and keeps
// sessions up to date with what a terminal adds. Importing only reads the engine's files.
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
	calls sync.WaitGroup

	mu sync.Mutex
	// running holds the way to stop each import, by conversation.
	running map[string]context.CancelFunc
}

// Open makes an Importer. Before Close, ctx must end.
func Open(ctx context.Context, config Config) *Importer {
	return &Importer{Config: config, ctx: ctx, running: map[string]context.CancelFunc{}}
}

// Close waits for the imports to stop.
func (im *Importer) Close() {
	im.mu.Lock()
	im.running = nil
	im.mu.Unlock()
	im.calls.Wait()
}

func (im *Importer) openHistory() (account.Account, engine.Historian, error) {
	ready, err := im.Accounts.Open(provider.SharedWithTerminal().ID)
	if err != nil {
		return ready, nil, err
	}
	return ready, ready.Engine.(engine.Historian), nil
}

// List returns the conversations that did not begin in Asides, the newest first.
func (im *Importer) List() ([]chat.Conversation, error) {
	_, historian, err := im.openHistory()
	if err != nil {
		return nil, err
	}
	found, err := historian.Conversations(im.ctx)
	if err != nil {
		return nil, err
	}
	ids, err := im.Store.OwnConversations()
	own := map[string]bool{}
	sessions := im.sessionIDs()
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
	if err := im.register(conversationID, cancel); err != nil {
		return chat.Session{}, err
	}
	defer im.unregister(conversationID)
	if id := im.sessionIDs()[conversationID]; id != "" {
		return im.Feed.Session(id)
	}
	ready, historian, err := im.openHistory()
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
		ID: uuid.NewString(), Title: found.Title, Project: cmp.Or(folder, found.Folder), Provider: ready.ID,
		ConversationID: found.ID, CreatedAt: chat.Now(),
	}
	if err := im.Store.SaveHidden(session); err != nil {
		return chat.Session{}, err
	}
	mark := store.Bookmark{ConversationID: found.ID, Path: historian.Transcript(found.Folder, found.ID)}
	rows := newCopier(im.Config, session.ID)
	result, err := rows.copy(ctx, historian, engine.Reading{Path: mark.Path, Folder: session.Project, Progress: im.progress(found.ID)})
	mark.Size = result.Size
	if err == nil {
		err = errors.Join(rows.save(), im.Store.SaveBookmark(session.ID, mark), ctx.Err())
	}
	if err == nil {
		im.followTranscript(ready, result)(&session)
		session.CreatedAt = cmp.Or(rows.firstAt, session.CreatedAt)
		session.UpdatedAt = cmp.Or(session.UpdatedAt, found.UpdatedAt)
		session, err = im.Feed.AddSession(session)
	}
	if err == nil {
		return session, nil
	}
	im.Store.EraseSessionSoon(session.ID)
	if ctx.Err() != nil {
		err = ErrStopped
	}
	return chat.Session{}, err
}

func (im *Importer) register(conversationID string, cancel context.CancelFunc) error {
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

func (im *Importer) unregister(conversationID string) {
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
