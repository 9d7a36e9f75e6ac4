package feed

import "github.com/asides-app/asides/backend/chat"

// SaveDraft stores what a page's composer holds. A draft whose Revision is not the stored one was
// written without sight of newer typing, so it is kept beside that typing and not in its place.
func (f *Feed) SaveDraft(sessionID string, draft chat.Draft) (chat.SavedDraft, error) {
	f.draftMu.Lock()
	defer f.draftMu.Unlock()
	stored, err := f.store.Draft(sessionID)
	if err != nil {
		return chat.SavedDraft{}, err
	}
	saved := chat.SavedDraft{Revision: stored.Revision + 1}
	if draft.Revision != stored.Revision {
		draft = stored.WithStale(draft)
		saved.Merged = &draft
	}
	draft.Revision = saved.Revision
	if err := f.store.SaveDraft(sessionID, draft); err != nil {
		return chat.SavedDraft{}, err
	}
	f.Announce(chat.DraftEvent, chat.Event{SessionID: sessionID, DraftRevision: saved.Revision})
	return saved, nil
}

// SetAsideMode stores a draft's mode. It changes no typing, so the revision stays as it is.
func (f *Feed) SetAsideMode(sessionID string, on bool) error {
	f.draftMu.Lock()
	defer f.draftMu.Unlock()
	return f.store.SetAsideMode(sessionID, on)
}
