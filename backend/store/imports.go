package store

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// importing is the status of a session whose rows are not all there yet. It is neither listed nor searched.
const importing chat.Status = "importing"

// BeginImport adds a session that stays hidden until it is saved again.
func (s *Store) BeginImport(session chat.Session) error {
	session.Status = importing
	return s.SaveSession(session)
}

func oneText(text *string) []any { return []any{text} }

// UnfinishedImports lists the ids of the hidden sessions.
func (s *Store) UnfinishedImports() ([]string, error) {
	return list(s, "list unfinished imports", oneText, `SELECT id FROM sessions WHERE status = ?`, importing)
}

// DiscardImport removes a hidden session a little at a time, so that other writes are not kept waiting.
func (s *Store) DiscardImport(ctx context.Context, id string) error {
	for removed := int64(1); removed > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := s.writer.Exec(`DELETE FROM conversation_messages WHERE seq IN (
			SELECT seq FROM conversation_messages WHERE session_id = ? LIMIT 50)`, id)
		if err != nil {
			return failed("discard an import", err)
		}
		removed, _ = result.RowsAffected() // SQLite always knows.
	}
	return s.DeleteSession(id)
}

// RestoreFiles stores those of the attachments that are not stored yet.
func (s *Store) RestoreFiles(sessionID string, files []chat.File) error {
	return s.write("save the attachments", func(tx *sqlx.Tx) error {
		for _, file := range files {
			if _, err := tx.Exec(saveFile+` ON CONFLICT DO NOTHING`, file.ID, sessionID, file.Name, file.MediaType, file.Tokens, file.Data); err != nil {
				return err
			}
		}
		return nil
	})
}

// HasMessage reports whether a session has a row.
func (s *Store) HasMessage(sessionID, id string) (has bool, err error) {
	err = s.optional("look for a message", &has, `SELECT true FROM conversation_messages WHERE id = ? AND session_id = ?`, id, sessionID)
	return has, err
}

// OwnConversations lists the engines' ids of the conversations that began in Asides.
func (s *Store) OwnConversations() ([]string, error) {
	return list(s, "list conversations", oneText, `SELECT cli_session_id FROM own_conversations`)
}

// Bookmark says how much of a conversation's transcript a session has accounted for.
type Bookmark struct {
	ConversationID, Path string
	Size                 int64
}

// Bookmark reads a session's bookmark, which is empty if it has none.
func (s *Store) Bookmark(sessionID string) (Bookmark, error) {
	found, err := list(s, "read a bookmark", func(b *Bookmark) []any { return []any{&b.ConversationID, &b.Path, &b.Size} },
		`SELECT cli_session_id, path, size FROM bookmarks WHERE session_id = ?`, sessionID)
	return append(found, Bookmark{})[0], err
}

// SaveBookmark stores a session's bookmark.
func (s *Store) SaveBookmark(sessionID string, mark Bookmark) error {
	return s.exec("save a bookmark", `INSERT OR REPLACE INTO bookmarks SELECT id, ?, ?, ? FROM sessions WHERE id = ?`,
		mark.ConversationID, mark.Path, mark.Size, sessionID)
}
