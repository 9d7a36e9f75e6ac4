package store

import (
	"context"
	"database/sql"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// A copy's ids are the original's with a prefix, so that rows and attachments still refer to each other.
const (
	copyRows = `INSERT INTO conversation_messages (` + messageColumns + `)
	SELECT :prefix || id, :to, NULL, :prefix || iif(sidechain_group_id IS NULL, turn_id, :question),
		iif(parent_id = '', '', :prefix || parent_id), role, kind,
		iif(sidechain_group_id IS NOT NULL, 'done', replace(state, 'running', 'stopped')), from_peer, created_at,
		replace(attachments, '"id":"', '"id":"' || :prefix), content, NULL, iif(state = 'running', json_remove(tool, '$.prompt'), tool)
	FROM conversation_messages INDEXED BY messages_by_session WHERE session_id = :from AND seq > :after AND seq <= :until
		AND iif(sidechain_group_id IS NULL, seq < :asked, sidechain_group_id = :group AND role != 'system') ORDER BY seq`

	copyAttachments = `INSERT INTO attachments (id, session_id, name, media_type, tokens, data)
	SELECT ?1 || id, ?2, name, media_type, tokens, data FROM attachments WHERE id IN (
		SELECT substr(value ->> 'id', length(?1) + 1) FROM conversation_messages INDEXED BY messages_with_attachments, json_each(attachments)
		WHERE session_id = ?2 AND attachments IS NOT NULL)`
)

// CopyThread gives a session the main thread that came before an aside's question, and then that
// aside's question and answer as a main turn. The copies wait for IndexBacklog.
func (s *Store) CopyThread(ctx context.Context, question chat.Message, sessionID string) error {
	const action = "copy the conversation"
	prefix := sessionID[:8] + "-"
	var after int64
	err := s.inSteps(ctx, action, func(tx *sqlx.Tx, limit int) (more bool, err error) {
		var until, before int64
		err = tx.QueryRow(`SELECT coalesce(max(seq), 0), (SELECT max(seq) FROM conversation_messages) FROM (
			SELECT seq FROM conversation_messages WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT ?)`,
			question.SessionID, after, limit).Scan(&until, &before)
		if err != nil || until == 0 {
			return false, err
		}
		_, err = tx.Exec(copyRows, sql.Named("prefix", prefix), sql.Named("from", question.SessionID), sql.Named("to", sessionID),
			sql.Named("after", after), sql.Named("until", until), sql.Named("question", question.ID),
			sql.Named("asked", question.Seq), sql.Named("group", question.SidechainGroupID))
		if after = until; err == nil {
			_, err = tx.Exec(`INSERT INTO search_backlog SELECT seq FROM conversation_messages WHERE seq > ? AND kind = 'text'`, before)
		}
		return true, err
	})
	if err != nil {
		return err
	}
	return s.exec(action, copyAttachments, prefix, sessionID)
}
