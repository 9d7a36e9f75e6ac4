package store

import (
	"reflect"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

const (
	queuedColumns = `id, session_id, content, attachments, from_peer, due_at, held, editing, as_command`
	deleteQueued  = `DELETE FROM queued_messages WHERE id = ?`
)

var insertQueued = `INSERT INTO queued_messages (` + queuedColumns + `) VALUES (` + marks(queuedColumns) + `)`

func queuedFields(q *chat.Queued) []any {
	return []any{&q.ID, &q.SessionID, &q.Text, asJSON{&q.Attachments}, &q.FromPeer, &q.DueAt, &q.Held, &q.Editing, &q.AsCommand}
}

// Queue lists a session's waiting messages in the order in which they will go.
func (s *Store) Queue(sessionID string) ([]chat.Queued, error) {
	return list(s, "read the queue", queuedFields,
		`SELECT `+queuedColumns+` FROM queued_messages WHERE session_id = ? ORDER BY seq`, sessionID)
}

// SessionsWithQueues lists the ids of the sessions that have a waiting message.
func (s *Store) SessionsWithQueues() ([]string, error) {
	return list(s, "read the queues", oneText, `SELECT DISTINCT session_id FROM queued_messages`)
}

// Scheduled lists the Send Later messages of all sessions that will go by themselves, soonest first.
func (s *Store) Scheduled() ([]chat.Queued, error) {
	return list(s, "read the schedule", queuedFields,
		`SELECT `+queuedColumns+` FROM queued_messages WHERE due_at > 0 AND NOT held ORDER BY due_at, seq`)
}

// SaveQueued adds a message at the end of its session's queue.
func (s *Store) SaveQueued(queued chat.Queued) error {
	return s.ReplaceQueue(nil, []chat.Queued{queued})
}

// ReplaceQueue changes a session's queue from one state to another. It writes only from the first difference on.
func (s *Store) ReplaceQueue(before, after []chat.Queued) error {
	same := 0
	for same < min(len(before), len(after)) && reflect.DeepEqual(before[same], after[same]) {
		same++
	}
	return s.write("save the queue", func(tx *sqlx.Tx) error {
		for _, queued := range before[same:] {
			if _, err := tx.Exec(deleteQueued, queued.ID); err != nil {
				return err
			}
		}
		for _, queued := range after[same:] {
			if _, err := tx.Exec(insertQueued, queuedFields(&queued)...); err != nil {
				return err
			}
		}
		return nil
	})
}
