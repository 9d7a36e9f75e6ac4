package store

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// FTS5 lists each segment's deleted rows on tombstone pages, whose ids begin at 2^53.
const hasTombstones = `SELECT EXISTS (SELECT 1 FROM message_search_data WHERE id >= 1 << 53)`

// purge removes from the disk what deleted rows have left there: their words in the search index,
// which stay until their segment is merged, and the write-ahead log. FTS5's secure-delete would
// spare the merge, but takes minutes over a long session.
func (s *Store) purge(ctx context.Context) error {
	const action = "erase deleted text"
	err := s.inSteps(ctx, action, func(tx *sqlx.Tx, pages int) (more bool, err error) {
		if err := tx.Get(&more, hasTombstones); err != nil || !more {
			return false, err
		}
		more, err = merge(tx, pages)
		if more || err != nil {
			return more, err
		}
		return merge(tx, -pages)
	})
	if err != nil {
		return err
	}
	return s.exec(action, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

// merge writes some pages of a merge that is due or under way. A negative number begins a merge of the whole index.
func merge(tx *sqlx.Tx, pages int) (worked bool, err error) {
	var before int64
	if err := tx.Get(&before, `SELECT total_changes()`); err != nil {
		return false, err
	}
	if _, err := tx.Exec(`INSERT INTO message_search (message_search, rank) VALUES ('merge', ?)`, pages); err != nil {
		return false, err
	}
	// The command itself counts as one change.
	err = tx.Get(&worked, `SELECT total_changes() - ? > 1`, before)
	return worked, err
}
