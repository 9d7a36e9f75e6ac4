package store

import (
	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// CopyThread gives a session the main thread that came before an aside's question, and then that
// aside's question and answer as a main turn.
func (s *Store) CopyThread(question chat.Message, sessionID string) error {
	renamed := func(id string) string {
		if id == "" {
			return ""
		}
		return uuid.NewSHA1(uuid.Nil, []byte(sessionID+id)).String()
	}
	return s.Walk(question.SessionID, func(batch []chat.Message) error {
		var copies []*chat.Message
		for _, row := range batch {
			if row.SidechainGroupID == question.SidechainGroupID && row.Role != chat.System {
				row.SidechainGroupID, row.Aside, row.TurnID, row.State = "", nil, question.ID, chat.Done
			} else if row.SidechainGroupID != "" || row.Seq > question.Seq {
				continue
			}
			if row.State == chat.Running {
				row.End(chat.Stopped)
			}
			row.SessionID, row.ID, row.TurnID, row.ParentID = sessionID, renamed(row.ID), renamed(row.TurnID), renamed(row.ParentID)
			for i, attachment := range row.Attachments {
				row.Attachments[i].ID = renamed(attachment.ID)
				err := s.exec("copy an attachment", `INSERT OR IGNORE INTO attachments (id, session_id, name, media_type, tokens, data)
					SELECT ?, ?, name, media_type, tokens, data FROM attachments WHERE id = ?`, row.Attachments[i].ID, sessionID, attachment.ID)
				if err != nil {
					return err
				}
			}
			copies = append(copies, &row)
		}
		return s.SaveMessages(copies...)
	})
}
