package store

import (
	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// Aside reads the question of one aside, and then its answer and any remark.
func (s *Store) Aside(sessionID, groupID string) ([]chat.Message, error) {
	rows, err := s.messages(`WHERE session_id = ? AND sidechain_group_id = ? AND kind != 'tool' ORDER BY seq`, sessionID, groupID)
	if err == nil && len(rows) == 0 {
		return nil, chat.Refuse("That aside has been deleted.")
	}
	return rows, err
}

// Steps reads the tool calls of one aside, in order.
func (s *Store) Steps(sessionID, groupID string) ([]chat.Message, error) {
	return s.messages(`WHERE session_id = ? AND sidechain_group_id = ? AND kind = 'tool' ORDER BY seq`, sessionID, groupID)
}

// RecentAsides reads the rows of the asides asked since the user's last main message, oldest first.
// It is on a question's way to the model, so it uses an index that holds no steps.
func (s *Store) RecentAsides(sessionID string) ([]chat.Message, error) {
	return s.messages(`INDEXED BY aside_texts WHERE session_id = ?1 AND sidechain_group_id IS NOT NULL AND kind != 'tool' AND seq > coalesce((
		SELECT seq FROM conversation_messages INDEXED BY messages_by_group
		WHERE session_id = ?1 AND sidechain_group_id IS NULL AND role = 'operator' AND NOT from_peer
		ORDER BY seq DESC LIMIT 1), 0) ORDER BY seq`, sessionID)
}

// Asides lists a session's side questions, newest first.
func (s *Store) Asides(sessionID string) ([]chat.Hit, error) {
	hits, err := list(s, "list asides", hitFields, `SELECT `+hitColumns+` FROM conversation_messages INDEXED BY aside_texts
		WHERE session_id = ? AND sidechain_group_id IS NOT NULL AND kind != 'tool' AND role = 'operator' ORDER BY seq DESC`, sessionID)
	for i := range hits {
		hits[i].Excerpt = chat.Headline(hits[i].Excerpt, excerptLength)
	}
	return hits, err
}

// EraseAside removes an aside's rows, and the attachments that only it used. It calls deleted as soon as
// they can no longer be read, and returns once they have left the disk too.
func (s *Store) EraseAside(sessionID, groupID string, deleted func()) error {
	if err := s.deleteAside(sessionID, groupID); err != nil {
		return err
	}
	deleted()
	return s.purge(s.upkeep.ctx)
}

func (s *Store) deleteAside(sessionID, groupID string) error {
	rows, err := s.Aside(sessionID, groupID)
	if err != nil {
		return err
	}
	return s.write("delete the aside", func(tx *sqlx.Tx) error {
		_, err := tx.Exec(`DELETE FROM conversation_messages WHERE session_id = ? AND sidechain_group_id = ?`, sessionID, groupID)
		if err != nil {
			return err
		}
		_, err = tx.Exec(deleteUnusedAttachments+` AND id IN (SELECT value ->> 'id' FROM json_each(?))`, asJSON{rows[0].Attachments})
		return err
	})
}
