package store

import "github.com/asides-app/asides/backend/chat"

const attachmentColumns = `id, name, media_type, length(data), tokens`

func attachmentFields(a *chat.Attachment) []any {
	return []any{&a.ID, &a.Name, &a.MediaType, &a.Size, &a.Tokens}
}

const saveFile = `INSERT INTO attachments (id, session_id, name, media_type, tokens, data) VALUES (?, ?, ?, ?, ?, ?)`

// SaveFile stores an attachment for a session.
func (s *Store) SaveFile(sessionID string, file chat.File) error {
	return s.exec("save the attachment", saveFile, file.ID, sessionID, file.Name, file.MediaType, file.Tokens, file.Data)
}

// Files reads attachments with their content, in the order asked for.
func (s *Store) Files(ids []string) ([]chat.File, error) {
	return byID(s, ids, attachmentColumns+", data", func(f *chat.File) []any {
		return append(attachmentFields(&f.Attachment), &f.Data)
	})
}

// Attachments describes attachments, in the order asked for.
func (s *Store) Attachments(ids []string) ([]chat.Attachment, error) {
	return byID(s, ids, attachmentColumns, attachmentFields)
}

func byID[T any](s *Store, ids []string, columns string, fields func(*T) []any) ([]T, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := list(s, "read attachments", fields, `SELECT `+columns+`
		FROM (SELECT key, value FROM json_each(?)) JOIN attachments ON id = value ORDER BY key`, asJSON{ids})
	if err == nil && len(found) < len(ids) {
		return nil, chat.Refuse("An attachment is no longer stored. Remove it and attach the file again.")
	}
	return found, err
}

const deleteUnusedAttachments = `DELETE FROM attachments WHERE id NOT IN (
	SELECT value ->> 'id' FROM conversation_messages INDEXED BY messages_with_attachments, json_each(attachments)
		WHERE attachments IS NOT NULL
	UNION SELECT value ->> 'id' FROM queued_messages, json_each(attachments)
	UNION SELECT atom FROM drafts, json_tree(draft) WHERE key = 'id')`

// DeleteUnusedAttachments removes those that no message, queue or draft holds.
func (s *Store) DeleteUnusedAttachments() error {
	return s.exec("remove unused attachments", deleteUnusedAttachments)
}
