package store

import "github.com/asides-app/asides/backend/chat"

const (
	queuedColumns = `id, session_id, content, attachments, from_peer, due_at, held`
	deleteQueued  = `DELETE FROM queued_messages WHERE id = ?`
)

func queuedFields(q *chat.Queued) []any {
	return []any{&q.ID, &q.SessionID, &q.Text, asJSON{&q.Attachments}, &q.FromPeer, &q.DueAt, &q.Held}
}

// Queue lists a session's waiting messages in the order in which they will go.
func (s *Store) Queue(sessionID string) ([]chat.Queued, error) {
	return list(s, "read the queue", queuedFields,
		`SELECT `+queuedColumns+` FROM queued_messages WHERE session_id = ? ORDER BY due_at, seq`, sessionID)
}

// Scheduled lists the Send Later messages of all sessions that will go by themselves, soonest first.
func (s *Store) Scheduled() ([]chat.Queued, error) {
	return list(s, "read the schedule", queuedFields,
		`SELECT `+queuedColumns+` FROM queued_messages WHERE due_at > 0 AND NOT held ORDER BY due_at, seq`)
}

// SaveQueued adds or updates a waiting message.
func (s *Store) SaveQueued(queued chat.Queued) error {
	return s.exec("queue the message", `INSERT INTO queued_messages (`+queuedColumns+`) VALUES (`+marks(queuedColumns)+`)
		ON CONFLICT (id) DO UPDATE SET `+fromExcluded(queuedColumns), queuedFields(&queued)...)
}

// DeleteQueued cancels a waiting message.
func (s *Store) DeleteQueued(id string) error { return s.exec("cancel the message", deleteQueued, id) }

// HoldDue makes the messages that are due wait for the user. With no session id it holds those of
// every session. It returns the sessions in which it held something.
func (s *Store) HoldDue(sessionID string) (sessionIDs []string, err error) {
	err = s.writer.Select(&sessionIDs, `UPDATE queued_messages SET held = 1
		WHERE NOT held AND due_at <= ?1 AND ?2 IN ('', session_id) RETURNING session_id`, chat.Now(), sessionID)
	return sessionIDs, s.failed("hold the queue", err)
}
