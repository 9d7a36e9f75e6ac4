// Package store keeps everything in one SQLite file.
package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

// FileName is the database's name in the data folder.
const FileName = "asides.db"

// Store is the database. Writes take turns on one connection, and reads never wait for them.
type Store struct {
	writer, reader *sqlx.DB
	// damaged is set once a query has met damage. Nothing is written from then on.
	damaged atomic.Bool
	upkeep  *upkeep
}

// Open opens the database in a folder, creating or migrating it as needed.
func Open(folder string) (*Store, error) {
	path := filepath.Join(folder, FileName)
	// SQLite gives its journal files the mode of the database, so that is created first.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, chat.Refuse("Asides can't open its database: %v.", err)
	}
	info, err := file.Stat()
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, err
	}
	s := &Store{
		writer: connect(path, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"+
			"&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=journal_size_limit(8388608)"),
		reader: connect(path, "_pragma=query_only(1)"),
		upkeep: newUpkeep(),
	}
	s.writer.SetMaxOpenConns(1)
	// Reading a larger one whole would slow the start. Its damage is found when a query meets it.
	const checkedUpTo = 2 << 20
	if info.Size() > 0 && info.Size() <= checkedUpTo {
		err = checkPages(s.reader)
	}
	if info.Size() == 0 {
		err = setBackupsAside(folder)
	}
	if err == nil {
		err = migrate(s.writer.DB, path)
	}
	if err == nil {
		err = s.removeBackups(folder)
	}
	if err != nil {
		return nil, errors.Join(explain(err), s.Close())
	}
	return s, nil
}

func connect(path, options string) *sqlx.DB {
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// Opening is lazy and fails only for an unknown driver.
	return sqlx.MustOpen("sqlite", location.String()+"?_pragma=busy_timeout(5000)&"+options)
}

// Close stops the background work, and ends both connections.
func (s *Store) Close() error {
	s.upkeep.stop()
	s.upkeep.work.Wait()
	return errors.Join(s.reader.Close(), s.writer.Close())
}

func (s *Store) exec(action, query string, args ...any) error {
	if s.damaged.Load() {
		return errDamaged
	}
	_, err := s.writer.Exec(query, args...)
	return s.failed(action, err)
}

// write runs change in one transaction.
func (s *Store) write(action string, change func(*sqlx.Tx) error) error {
	if s.damaged.Load() {
		return errDamaged
	}
	tx, err := s.writer.BeginTxx(context.Background(), nil)
	if err != nil {
		return s.failed(action, err)
	}
	defer tx.Rollback() //nolint:errcheck // It has nothing to undo after a commit.
	if err := change(tx); err != nil {
		return s.failed(action, err)
	}
	return s.failed(action, tx.Commit())
}

// list reads every row of a query. fields gives the destinations of one row's columns.
func list[T any](s *Store, action string, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.reader.Query(query, args...)
	if err != nil {
		return nil, s.failed(action, err)
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, s.failed(action, err)
		}
		items = append(items, item)
	}
	return items, s.failed(action, rows.Err())
}

// optional reads one value, and leaves the destination alone when there is no row.
func (s *Store) optional(action string, into any, query string, args ...any) error {
	err := s.reader.QueryRow(query, args...).Scan(into)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return s.failed(action, err)
}

// marks returns one placeholder for each of a list of columns.
func marks(columns string) string { return "?" + strings.Repeat(", ?", strings.Count(columns, ",")) }

// fromExcluded returns the assignments of an upsert. It leaves out the id: assigning a key makes
// SQLite check every row that refers to it.
func fromExcluded(columns string) string {
	var assignments []string
	for column := range strings.SplitSeq(columns, ",") {
		column = strings.TrimSpace(column)
		if column != "id" {
			assignments = append(assignments, column+" = excluded."+column)
		}
	}
	return strings.Join(assignments, ", ")
}
