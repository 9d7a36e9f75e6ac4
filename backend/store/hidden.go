package store

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// hidden is the status of a session that has only some of its rows, because it is being imported or
// erased. It is neither listed nor searched.
const hidden chat.Status = "hidden"

// SaveHidden stores a session that stays hidden until it is saved again.
func (s *Store) SaveHidden(session chat.Session) error {
	session.Status = hidden
	return s.SaveSession(session)
}

func oneText(text *string) []any { return []any{text} }

// HiddenSessions lists the ids of the hidden sessions.
func (s *Store) HiddenSessions() ([]string, error) {
	return list(s, "list hidden sessions", oneText, `SELECT id FROM sessions WHERE status = ?`, hidden)
}

// EraseSession removes a session and all that belongs to it, from the disk too.
func (s *Store) EraseSession(ctx context.Context, id string) error {
	const action = "delete the session"
	for _, table := range []string{"conversation_messages", "turns"} {
		err := s.inSteps(ctx, action, func(tx *sqlx.Tx, limit int) (more bool, err error) {
			result, err := tx.Exec(`DELETE FROM `+table+` WHERE seq IN (SELECT seq FROM `+table+` WHERE session_id = ? LIMIT ?)`, id, limit)
			if err != nil {
				return false, err
			}
			removed, err := result.RowsAffected()
			return removed > 0, err
		})
		if err != nil {
			return err
		}
	}
	if err := s.exec(action, `DELETE FROM sessions WHERE id = ?`, id); err != nil {
		return err
	}
	return s.purge(ctx)
}

// inSteps does a long job as many transactions, each given as many rows as take about a frame or
// two, so that no other write waits for longer.
func (s *Store) inSteps(ctx context.Context, action string, step func(tx *sqlx.Tx, limit int) (more bool, err error)) error {
	const aim, most = 25 * time.Millisecond, 500
	for limit, more := 16, true; more; {
		if err := ctx.Err(); err != nil {
			return err
		}
		var began time.Time
		err := s.write(action, func(tx *sqlx.Tx) (err error) {
			began = time.Now()
			more, err = step(tx, limit)
			return err
		})
		if err != nil {
			return err
		}
		limit = min(most, 2*limit, 1+int(time.Duration(limit)*aim/(1+time.Since(began))))
	}
	return nil
}
