package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// A copy's ids are the original's with a prefix, so that rows and attachments still refer to each other.
const (
	copyRows = `INSERT INTO conversation_messages (` + messageColumns + `)
	SELECT :prefix || id, :to, NULL, :prefix || turn_id, iif(parent_id = '', '', :prefix || parent_id), role, kind,
		iif(unfinished, 'stopped', state), from_peer, created_at, replace(attachments, '"id":"', '"id":"' || :prefix), content, NULL,
		iif(unfinished, json_remove(tool, '$.prompt', '$.output'), tool)
	FROM (SELECT *, state = 'running' OR id IN (SELECT value FROM json_each(:unfinished)) AS unfinished
		FROM conversation_messages INDEXED BY messages_by_session
		WHERE session_id = :from AND seq > :after AND seq <= :until AND seq < :asked AND sidechain_group_id IS NULL)
	WHERE NOT unfinished OR kind = 'tool' ORDER BY seq`

	copyTurns = `INSERT OR IGNORE INTO turns (session_id, ` + turnColumns + `)
	SELECT ?2, ?1 || id, cli_session_id, anchor, checkpoint, superseded FROM turns WHERE session_id = ?3 AND id IN (
		SELECT substr(turn_id, length(?1) + 1) FROM conversation_messages WHERE seq > ?4) ORDER BY seq`

	copyAttachments = `INSERT INTO attachments (id, session_id, name, media_type, tokens, data)
	SELECT ?1 || id, ?2, name, media_type, tokens, data FROM attachments WHERE id IN (
		SELECT substr(value ->> 'id', length(?1) + 1) FROM conversation_messages INDEXED BY messages_with_attachments, json_each(attachments)
		WHERE session_id = ?2 AND attachments IS NOT NULL)`
)

// CopyThread gives a session the main thread as it stood at an aside's question, and then copies of
// further rows. Text that was still being written is left out, and so are the results of running calls.
// The copied turns keep their conversations and anchors.
func (s *Store) CopyThread(ctx context.Context, question chat.Message, further []chat.Message, sessionID string) error {
	const action = "copy the conversation"
	prefix := sessionID[:8] + "-"
	defer s.indexSoon()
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
			sql.Named("after", after), sql.Named("until", until),
			sql.Named("asked", question.Seq), sql.Named("unfinished", asJSON{question.Aside.Unfinished}))
		if err != nil {
			return false, err
		}
		after = until
		if _, err := tx.Exec(copyTurns, prefix, sessionID, question.SessionID, before); err != nil {
			return false, err
		}
		_, err = tx.Exec(`INSERT INTO search_backlog SELECT seq FROM conversation_messages WHERE seq > ? AND kind = 'text'`, before)
		return true, err
	})
	if err != nil {
		return err
	}
	var copies []*chat.Message
	for _, row := range further {
		row.ID = prefix + row.ID
		row.TurnID = prefix + row.TurnID
		row.SessionID = sessionID
		row.Attachments = slices.Clone(row.Attachments)
		for i := range row.Attachments {
			row.Attachments[i].ID = prefix + row.Attachments[i].ID
		}
		copies = append(copies, &row)
	}
	if err := s.SaveMessages(copies...); err != nil {
		return err
	}
	return s.exec(action, copyAttachments, prefix, sessionID)
}
