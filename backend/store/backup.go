package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/asides-app/asides/backend/fault"
)

// A backup is named asides.db.format-N.backup, and has the partial suffix until it is whole.
const (
	backupPattern = FileName + ".format-*.backup"
	partialSuffix = ".partial"
)

// backUp writes a private copy, which gets its name only once it is whole.
func backUp(db *sql.DB, path string) error {
	partial := path + partialSuffix
	if err := os.WriteFile(partial, nil, 0o600); err != nil {
		return err
	}
	if _, err := db.Exec(`VACUUM INTO ?`, partial); err != nil {
		_ = os.Remove(partial)
		return err
	}
	return os.Rename(partial, path)
}

func filesIn(folder, pattern string) (paths []string) {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // Only a malformed pattern fails.
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// removeBackups deletes the copies that upgrades have left, once the database has been read whole
// and found sound. They hold all that the user deletes later.
func (s *Store) removeBackups(folder string) error {
	backups := append(filesIn(folder, backupPattern), filesIn(folder, backupPattern+partialSuffix)...)
	if len(backups) == 0 {
		return nil
	}
	if err := checkPages(s.reader); err != nil {
		return err
	}
	for _, path := range backups {
		// One that another program holds open goes at the next start.
		fault.Note("remove a backup", os.Remove(path))
	}
	return nil
}

// setBackupsAside renames the backups in a folder whose database has been taken away. They may be
// all that is left of it, and must not pass for copies of the new one.
func setBackupsAside(folder string) error {
	var errs []error
	for _, path := range filesIn(folder, backupPattern) {
		errs = append(errs, os.Rename(path, strings.TrimSuffix(path, ".backup")+".kept"))
	}
	return errors.Join(errs...)
}

// Upgrade says how far Open has come with a database of an older format.
type Upgrade struct {
	// Step is empty if no upgrade is under way.
	Step string `json:"step" ts_type:"'' | 'backup' | 'convert'"`
	// Percent is how much of the backup has been written.
	Percent int `json:"percent"`
}

// Upgrading looks at a data folder, so it can be asked while Open is at work there.
func Upgrading(folder string) Upgrade {
	for _, partial := range filesIn(folder, backupPattern+partialSuffix) {
		percent := 100 * sizeOf(partial) / max(1, sizeOf(filepath.Join(folder, FileName)))
		return Upgrade{Step: "backup", Percent: int(min(100, percent))}
	}
	if len(filesIn(folder, backupPattern)) > 0 {
		return Upgrade{Step: "convert", Percent: 100}
	}
	return Upgrade{}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
