package store

import "github.com/asides-app/asides/backend/chat"

const sessionColumns = `title, folder, working_folder, provider, model, effort, permission_mode, cli_session_id, tip, grants, context,
	spend_usd, aside_spend_usd, status, archived, unread, created_at, updated_at, id`

func sessionFields(s *chat.Session) []any {
	return []any{
		&s.Title, &s.Project, &s.WorkingFolder, &s.Provider, &s.Model, &s.Effort, &s.PermissionMode, &s.ConversationID, &s.Tip,
		asJSON{&s.Grants}, asJSON{&s.Context}, &s.SpendUSD, &s.AsideSpendUSD, &s.Status, &s.Archived, &s.Unread,
		&s.CreatedAt, &s.UpdatedAt, &s.ID,
	}
}

// Sessions lists every session.
func (s *Store) Sessions() ([]chat.Session, error) {
	return list(s, "list sessions", func(session *chat.Session) []any {
		return append(sessionFields(session), &session.Trusted)
	}, `SELECT `+sessionColumns+`, folder IN trusted_folders FROM sessions WHERE status != ?`, hidden)
}

var saveSession = `INSERT INTO sessions (` + sessionColumns + `) VALUES (` + marks(sessionColumns) + `)
	ON CONFLICT (id) DO UPDATE SET ` + fromExcluded(sessionColumns)

// SaveSession adds or replaces a session.
func (s *Store) SaveSession(session chat.Session) error {
	return s.exec("save the session", saveSession, sessionFields(&session)...)
}

// Trust records that agents may run in a folder.
func (s *Store) Trust(folder string) error {
	return s.exec("trust the folder", `INSERT OR IGNORE INTO trusted_folders VALUES (?)`, folder)
}

// Trusted reports whether agents may run in a folder.
func (s *Store) Trusted(folder string) (trusted bool, err error) {
	err = s.optional("check the folder's trust", &trusted, `SELECT ? IN trusted_folders`, folder)
	return trusted, err
}
