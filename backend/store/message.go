package store

import (
	"math"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

const messageColumns = `id, session_id, sidechain_group_id, turn_id, parent_id, role, kind, state, from_peer, created_at,
	attachments, content, aside, tool`

// notStep leaves out the steps of asides. Those are read with their aside, and have no place of their own in a session.
const notStep = `(sidechain_group_id IS NULL OR kind != 'tool')`

func messageFields(m *chat.Message) []any {
	return []any{
		&m.ID, &m.SessionID, nullable{&m.SidechainGroupID}, &m.TurnID, &m.ParentID, &m.Role, &m.Kind, &m.State,
		&m.FromPeer, &m.CreatedAt, asJSON{&m.Attachments}, &m.Text, asJSON{&m.Aside}, asJSON{&m.Tool},
	}
}

func (s *Store) messages(clauses string, args ...any) ([]chat.Message, error) {
	return list(s, "read messages", func(m *chat.Message) []any { return append(messageFields(m), &m.Seq) },
		`SELECT `+messageColumns+`, seq FROM conversation_messages `+clauses, args...)
}

var saveMessage = `INSERT INTO conversation_messages (` + messageColumns + `) VALUES (` + marks(messageColumns) + `)
	ON CONFLICT (id) DO UPDATE SET ` + fromExcluded("state, content, aside, tool") + ` RETURNING seq`

// SaveMessages adds or updates rows in one transaction, sets their Seq, and stores any turn that they begin.
// A queued message with the same id leaves the queue in that transaction, so it is never lost or sent twice.
func (s *Store) SaveMessages(messages ...*chat.Message) error { return s.saveMessages(messages, index) }

func (s *Store) saveMessages(messages []*chat.Message, then func(*sqlx.Tx, []*chat.Message) error) error {
	return s.write("save the message", func(tx *sqlx.Tx) error {
		save, err := tx.Preparex(saveMessage)
		if err != nil {
			return err
		}
		defer save.Close()
		for _, m := range messages {
			if err := save.Get(&m.Seq, messageFields(m)...); err != nil {
				return err
			}
			if m.Role == chat.Operator && m.SidechainGroupID == "" {
				if _, err := tx.Exec(deleteQueued, m.ID); err != nil {
					return err
				}
			}
		}
		if err := addTurns(tx, messages); err != nil {
			return err
		}
		return then(tx, messages)
	})
}

// DeleteMessage removes one row.
func (s *Store) DeleteMessage(id string) error {
	return s.exec("remove the message", `DELETE FROM conversation_messages WHERE id = ?`, id)
}

// Message reads one whole row.
func (s *Store) Message(id string) (chat.Message, error) {
	found, err := s.messages(`WHERE id = ?`, id)
	if err != nil {
		return chat.Message{}, err
	}
	if len(found) == 0 {
		return chat.Message{}, chat.Refuse("That message has been deleted.")
	}
	return found[0], nil
}

// Page reads up to older rows before a seq and up to newer rows from it on. A seq of 0 is the end.
// After those come the other rows of the asides among them, and all their steps.
func (s *Store) Page(sessionID string, seq int64, older, newer int) (chat.Page, error) {
	if seq == 0 {
		seq = math.MaxInt64
	}
	before, err := s.messages(`WHERE session_id = ? AND seq < ? AND `+notStep+` ORDER BY seq DESC LIMIT ?`, sessionID, seq, older+1)
	if err != nil {
		return chat.Page{}, err
	}
	after, err := s.messages(`WHERE session_id = ? AND seq >= ? AND `+notStep+` ORDER BY seq LIMIT ?`, sessionID, seq, newer+1)
	if err != nil {
		return chat.Page{}, err
	}
	page := chat.Page{HasOlder: len(before) > older, HasNewer: len(after) > newer}
	before = before[:min(older, len(before))]
	slices.Reverse(before)
	page.Messages = append(append([]chat.Message{}, before...), after[:min(newer, len(after))]...)
	if len(page.Messages) == 0 {
		return page, nil
	}
	page.First = page.Messages[0].Seq
	page.Last = page.Messages[len(page.Messages)-1].Seq
	rest, err := s.messages(`INDEXED BY messages_by_group WHERE session_id = ?1 AND (seq NOT BETWEEN ?2 AND ?3 OR kind = 'tool')
		AND sidechain_group_id IN (
			SELECT sidechain_group_id FROM conversation_messages INDEXED BY messages_by_session
			WHERE session_id = ?1 AND seq BETWEEN ?2 AND ?3 AND `+notStep+`)`, sessionID, page.First, page.Last)
	page.Messages = append(page.Messages, rest...)
	return page, err
}

// Walk hands over all of a session's rows but the steps of asides, oldest first, a batch at a time.
func (s *Store) Walk(sessionID string, visit func([]chat.Message) error) error {
	for seq := int64(0); ; {
		batch, err := s.messages(`WHERE session_id = ? AND seq > ? AND `+notStep+` ORDER BY seq LIMIT 500`, sessionID, seq)
		if err != nil || len(batch) == 0 {
			return err
		}
		seq = batch[len(batch)-1].Seq
		if err := visit(batch); err != nil {
			return err
		}
	}
}

// MainThread reads the newest rows of the main thread, oldest first. No aside is among them.
func (s *Store) MainThread(sessionID string, limit int) ([]chat.Message, error) {
	rows, err := s.messages(`WHERE session_id = ? AND sidechain_group_id IS NULL ORDER BY seq DESC LIMIT ?`, sessionID, limit)
	slices.Reverse(rows)
	return rows, err
}

// Unfinished lists the rows that are still marked as running.
func (s *Store) Unfinished() ([]chat.Message, error) {
	return s.messages(`WHERE state = 'running' ORDER BY seq`)
}
