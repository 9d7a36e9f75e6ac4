package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func leaveBackup(t *testing.T, folder, name string) string {
	t.Helper()
	path := filepath.Join(folder, FileName+name)
	must(t, os.WriteFile(path, []byte("all that was said"), 0o600))
	return path
}

func TestBackupsGoOnceTheDatabaseIsFoundSound(t *testing.T) {
	s, folder := openFixture(t, "testdata/format-1.db")
	if left := filesIn(folder, "*backup*"); left != nil {
		t.Errorf("the upgrade left %q", left)
	}
	must(t, s.Close())
	leaveBackup(t, folder, ".format-1.backup")
	leaveBackup(t, folder, ".format-2.backup.partial")
	usersOwn := leaveBackup(t, folder, ".backup")
	s, err := Open(folder)
	must(t, err)
	defer s.Close()
	if left := filesIn(folder, "*backup*"); len(left) != 1 || left[0] != usersOwn {
		t.Errorf("of the older backups, %q are left", left)
	}
}

func TestBackupOutlivesADamagedDatabaseAndAFreshStart(t *testing.T) {
	s, folder := filled(t, "one")
	must(t, s.SaveFile("s", chat.File{Data: make([]byte, 3<<20)}))
	must(t, s.Close())
	scribble(t, filepath.Join(folder, FileName), "one")
	leaveBackup(t, folder, ".format-1.backup")
	_, err := Open(folder)
	wantRefusal(t, err, "damaged")

	must(t, os.Remove(filepath.Join(folder, FileName)))
	for range 2 {
		s, err = Open(folder)
		must(t, err)
		must(t, s.Close())
	}
	_, err = os.Stat(filepath.Join(folder, FileName+".format-1.kept"))
	must(t, err)
}

func TestUpgradeShowsItsStep(t *testing.T) {
	folder := t.TempDir()
	want := func(upgrade Upgrade) {
		t.Helper()
		if got := Upgrading(folder); got != upgrade {
			t.Errorf("got %+v, want %+v", got, upgrade)
		}
	}
	must(t, os.WriteFile(filepath.Join(folder, FileName), make([]byte, 68), 0o600))
	want(Upgrade{})
	partial := leaveBackup(t, folder, ".format-1.backup.partial")
	want(Upgrade{Step: "backup", Percent: 25})
	must(t, os.Rename(partial, filepath.Join(folder, FileName+".format-1.backup")))
	want(Upgrade{Step: "convert", Percent: 100})
}
