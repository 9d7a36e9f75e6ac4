package store

import "github.com/asides-app/asides/backend/chat"

// Draft reads what a session's composer holds.
func (s *Store) Draft(sessionID string) (draft chat.Draft, err error) {
	err = s.optional("read the draft", asJSON{&draft}, `SELECT draft FROM drafts WHERE session_id = ?`, sessionID)
	return draft, err
}

// SaveDraft stores text and mode together. A draft for a deleted session is dropped.
func (s *Store) SaveDraft(sessionID string, draft chat.Draft) error {
	return s.exec("save the draft", `INSERT OR REPLACE INTO drafts SELECT id, ? FROM sessions WHERE id = ?`,
		asJSON{draft}, sessionID)
}

// SetAsideMode changes the mode of a draft and nothing else.
func (s *Store) SetAsideMode(sessionID string, on bool) error {
	return s.exec("save aside mode", `INSERT INTO drafts SELECT id, ? FROM sessions WHERE id = ?
		ON CONFLICT DO UPDATE SET draft = json_patch(draft, excluded.draft)`,
		asJSON{map[string]bool{"asideMode": on}}, sessionID)
}
