package store

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/migrations"
)

// Check reads the whole database in a folder, without changing it, and reports any damage.
func Check(folder string) (err error) {
	db := connect(filepath.Join(folder, FileName), "mode=ro")
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := checkPages(db); err != nil {
		return err
	}
	var current int64
	if err := db.Get(&current, `SELECT max(version_id) FROM goose_db_version`); err != nil {
		return explain(err)
	}
	known, err := fs.Glob(migrations.Files, "*.sql")
	return errors.Join(err, checkFormat(current, int64(len(known))))
}

func checkPages(db *sqlx.DB) error {
	var verdict string
	err := db.Get(&verdict, `PRAGMA quick_check(1)`)
	if err == nil && verdict != "ok" {
		return errDamaged
	}
	return explain(err)
}

var errDamaged = chat.Refuse("The database is damaged, and Asides has left it as it is. "+
	"Restore %s from a backup, or move it out of the data folder to start afresh.", FileName)

// explain turns the failures that a user can act on into sentences.
func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL:
		return chat.Refuse("The disk is full, so Asides can't save. Free some space and try again.")
	case sqlite3.SQLITE_IOERR:
		return chat.Refuse("Asides can't write to its database. The disk may be full or failing.")
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return errDamaged
	}
	return err
}

func (s *Store) failed(action string, err error) error {
	err = explain(err)
	if errors.Is(err, errDamaged) {
		s.damaged.Store(true)
	}
	return fault.During(action, err)
}
