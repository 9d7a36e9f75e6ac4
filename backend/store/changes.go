package store

import (
	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

const changeColumns = `folder, path, raced, base_exists, base_mode, new_exists, new_mode, base_content, new_content`

func changeFields(c *chat.FileChange) []any {
	return []any{&c.Folder, &c.Path, &c.Raced, &c.Base.Exists, &c.Base.Mode, &c.New.Exists, &c.New.Mode, &c.Base.Content, &c.New.Content}
}

// SaveChanges stores what an aside changed. The rows are deleted with its question.
func (s *Store) SaveChanges(questionID string, changes []chat.FileChange) error {
	return s.write("save the aside's changes", func(tx *sqlx.Tx) error {
		for _, change := range changes {
			_, err := tx.Exec(`INSERT INTO aside_changes (`+changeColumns+`, question_id) VALUES (`+marks(changeColumns)+`, ?)`,
				append(changeFields(&change), questionID)...)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Changes reads what an aside changed, in the order in which it was stored.
func (s *Store) Changes(questionID string) ([]chat.FileChange, error) {
	return list(s, "read the aside's changes", changeFields,
		`SELECT `+changeColumns+` FROM aside_changes WHERE question_id = ? ORDER BY rowid`, questionID)
}

// EraseChanges removes what an aside changed, from the disk too.
func (s *Store) EraseChanges(questionID string) error {
	err := s.exec("discard the aside's changes", `DELETE FROM aside_changes WHERE question_id = ?`, questionID)
	if err != nil {
		return err
	}
	// The changes are gone whatever comes of this, and the next start purges again.
	fault.Note("erase the aside's changes", s.purge(s.upkeep.ctx))
	return nil
}
