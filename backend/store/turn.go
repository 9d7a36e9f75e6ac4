package store

import (
	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

const turnColumns = `id, cli_session_id, anchor, checkpoint, superseded`

func (s *Store) turns(clauses string, args ...any) ([]chat.Turn, error) {
	fields := func(t *chat.Turn) []any {
		return []any{&t.ID, &t.ConversationID, &t.Anchor, &t.Checkpoint, &t.Superseded}
	}
	return list(s, "read turns", fields, `SELECT `+turnColumns+` FROM turns `+clauses, args...)
}

// addTurns stores the turns that some rows begin, in their sessions' present conversations. It
// shares the rows' transaction, so that no row is ever stored without its turn.
func addTurns(tx *sqlx.Tx, rows []*chat.Message) error {
	var previous *chat.Message
	for _, row := range rows {
		sameTurn := previous != nil && row.TurnID == previous.TurnID && row.SessionID == previous.SessionID
		if row.TurnID == "" || sameTurn {
			continue
		}
		previous = row
		_, err := tx.Exec(`INSERT OR IGNORE INTO turns (session_id, id, cli_session_id, anchor)
			SELECT id, ?, cli_session_id, ? FROM sessions WHERE id = ?`, row.TurnID, row.TurnAnchor, row.SessionID)
		if err != nil {
			return err
		}
	}
	return nil
}

// Turns lists a session's turns, oldest first.
func (s *Store) Turns(sessionID string) ([]chat.Turn, error) {
	return s.turns(`WHERE session_id = ? ORDER BY seq`, sessionID)
}

// HasTurn reports whether a session has a turn.
func (s *Store) HasTurn(sessionID, turnID string) (has bool, err error) {
	err = s.optional("look for a turn", &has, `SELECT true FROM turns WHERE session_id = ? AND id = ?`, sessionID, turnID)
	return has, err
}

// SetTurnConversation records the conversation of a turn that began before the engine had named it.
func (s *Store) SetTurnConversation(sessionID, turnID, conversationID string) error {
	return s.exec("save the turn", `UPDATE turns SET cli_session_id = ? WHERE session_id = ? AND id = ?`, conversationID, sessionID, turnID)
}

// MoveTurns gives all of a session's turns in one conversation to another.
func (s *Store) MoveTurns(sessionID, from, to string) error {
	return s.exec("save the turns", `UPDATE turns SET cli_session_id = ? WHERE session_id = ? AND cli_session_id = ?`, to, sessionID, from)
}

// SupersedeTurns marks turns that a rewind has taken out of the conversation. Ids that the session lacks are ignored.
func (s *Store) SupersedeTurns(sessionID string, turnIDs []string) error {
	return s.exec("mark the rewound turns", `UPDATE turns SET superseded = true
		WHERE session_id = ? AND id IN (SELECT value FROM json_each(?))`, sessionID, asJSON{turnIDs})
}
