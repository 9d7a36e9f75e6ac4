package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/migrations"
)

func migrate(db *sql.DB, path string) error { return migrateWith(db, path, migrations.Files) }

// migrateWith applies each pending migration in a transaction of its own, after one backup.
func migrateWith(db *sql.DB, path string, files fs.FS) error {
	ctx := context.Background()
	migrator, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	current, target, err := migrator.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current >= target:
		return checkFormat(current, target)
	case current > 0:
		if err := backUp(db, fmt.Sprintf("%s.format-%d.backup", path, current)); err != nil {
			return fmt.Errorf("back up the database: %w", err)
		}
	}
	_, err = migrator.Up(ctx)
	return err
}

func checkFormat(current, target int64) error {
	if current > target {
		return chat.Refuse("This database was written by a newer version of Asides (format %d; this version reads up to %d). "+
			"Update Asides to open it. Nothing was changed.", current, target)
	}
	return nil
}
