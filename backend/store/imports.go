package store

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// SaveUnindexed is SaveMessages for rows that come in bulk. Indexing text takes many times longer
// than storing it, so it is done in the background.
func (s *Store) SaveUnindexed(messages ...*chat.Message) error {
	defer s.indexSoon()
	return s.saveMessages(messages, func(tx *sqlx.Tx, messages []*chat.Message) error {
		seqs := []int64{}
		for _, m := range messages {
			if searchable(m) {
				seqs = append(seqs, m.Seq)
			}
		}
		_, err := tx.Exec(`INSERT OR IGNORE INTO search_backlog SELECT value FROM json_each(?)`, asJSON{seqs})
		return err
	})
}

// indexBacklog makes the rows of SaveUnindexed searchable, the newest first.
func (s *Store) indexBacklog(ctx context.Context) error {
	if err := s.queueOldNames(); err != nil {
		return err
	}
	return s.inSteps(ctx, "index messages", func(tx *sqlx.Tx, limit int) (more bool, err error) {
		var messages []*chat.Message
		err = tx.Select(&messages, `SELECT seq, kind, state, content AS text FROM conversation_messages
			WHERE seq IN (SELECT seq FROM search_backlog ORDER BY seq DESC LIMIT ?) ORDER BY seq`, limit)
		if err != nil || len(messages) == 0 {
			return false, err
		}
		if _, err := tx.Exec(`DELETE FROM search_backlog WHERE seq >= ?`, messages[0].Seq); err != nil {
			return false, err
		}
		return true, index(tx, messages)
	})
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
