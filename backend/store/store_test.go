package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/migrations"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled is a database with one session, whose rows have the given texts. One that starts with ~ is an aside.
func filled(t *testing.T, texts ...string) (*Store, string) {
	folder := t.TempDir()
	s, err := Open(folder)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	must(t, s.SaveSession(chat.Session{ID: "s"}))
	for _, text := range texts {
		row := chat.Message{ID: text, SessionID: "s", Role: chat.Operator, Kind: chat.Text, State: chat.Done, Text: text}
		if strings.HasPrefix(text, "~") {
			row.SidechainGroupID = "group"
		}
		must(t, s.SaveMessages(&row))
	}
	return s, folder
}

func joined(rows []chat.Message) string {
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.Text)
	}
	return strings.Join(texts, " ")
}

func wantRefusal(t *testing.T, err error, part string) {
	t.Helper()
	if refusal := chat.AsRefusal(err); refusal == nil || !strings.Contains(refusal.Message, part) {
		t.Errorf("want a refusal with %q, got %v", part, err)
	}
}

func TestMainThreadQueryLeavesOutAsides(t *testing.T) {
	s, _ := filled(t, "one", "~question", "two", "~answer", "three")
	if rows, err := s.MainThread("s", 10); err != nil || joined(rows) != "one two three" {
		t.Errorf("got %q, %v", joined(rows), err)
	}
}

func TestPageCompletesAnAsideThatItCuts(t *testing.T) {
	s, _ := filled(t, "one", "~question", "two", "~answer", "three")
	if page, err := s.Page("s", 0, 2, 0); err != nil || joined(page.Messages) != "~answer three ~question" || !page.HasOlder {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestSearch(t *testing.T) {
	s, _ := filled(t, "call buildRows in Go", "東京タワーへ行く", "Café AND crème", "~go aside", `say "hi" NEAR(x)`)
	for query, want := range map[string]int{
		"go": 2, "rows": 1, "bui": 1, "東京": 1, "タワー": 1, "京": 1, "東行": 0, "cafe creme": 1, "AND": 1, `"hi`: 1, "NEAR(x": 1, "*": 0, "\x00": 0, "go cafe": 0,
	} {
		if hits, err := s.Search(query, 10); err != nil || len(hits) != want {
			t.Errorf("%q: got %+v, %v", query, hits, err)
		}
	}
}

func TestFilesArePrivate(t *testing.T) {
	_, folder := filled(t, "one")
	entries, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range entries {
		if info, _ := entry.Info(); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", entry.Name(), info.Mode())
		}
	}
}

func TestUnusableDatabaseIsNamedAndLeftAsItIs(t *testing.T) {
	for want, spoil := range map[string]func(*Store, string){
		"newer version": func(s *Store, _ string) {
			s.writer.MustExec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
			must(t, s.Close())
		},
		"is damaged": func(s *Store, path string) {
			must(t, s.Close())
			scribble(t, path, "one")
		},
		"damaged": func(s *Store, path string) {
			must(t, s.Close())
			must(t, os.WriteFile(path, bytes.Repeat([]byte("not a database "), 1000), 0o600))
		},
	} {
		s, folder := filled(t, "one")
		path := filepath.Join(folder, FileName)
		spoil(s, path)
		before, _ := os.ReadFile(path)
		_, err := Open(folder)
		wantRefusal(t, err, want)
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

// scribble overwrites the pages that hold a text.
func scribble(t *testing.T, path, text string) {
	data, err := os.ReadFile(path)
	must(t, err)
	for page := range slices.Chunk(data, 4096) {
		if bytes.Contains(page, []byte("operatortextdone")) && bytes.Contains(page, []byte(text)) {
			copy(page, bytes.Repeat([]byte{0xff}, len(page)))
		}
	}
	must(t, os.WriteFile(path, data, 0o600))
}

func TestNothingIsWrittenOnceAQueryHasMetDamage(t *testing.T) {
	s, folder := filled(t, "one")
	must(t, s.SaveFile("s", chat.File{Data: make([]byte, 3<<20)}))
	must(t, s.Close())
	scribble(t, filepath.Join(folder, FileName), "one")
	s, err := Open(folder)
	must(t, err)
	defer s.Close()
	_, err = s.MainThread("s", 10)
	wantRefusal(t, err, "damaged")
	wantRefusal(t, s.Trust("/project"), "damaged")
}

func TestFullDiskIsNamedAndLosesNothingStored(t *testing.T) {
	s, folder := filled(t, "one")
	s.writer.MustExec(`PRAGMA max_page_count = 1`)
	wantRefusal(t, s.SaveMessages(&chat.Message{ID: "big", SessionID: "s", Text: strings.Repeat("x", 1<<20)}), "disk is full")
	if rows, err := s.MainThread("s", 10); err != nil || joined(rows) != "one" {
		t.Errorf("got %.40q, %v", joined(rows), err)
	}
	must(t, Check(folder))
}

func TestMigrationIsBackedUpAndAllOrNothing(t *testing.T) {
	s, folder := filled(t, "one")
	files := fstest.MapFS{"9000_broken.sql": {Data: []byte("-- +goose Up\nDELETE FROM conversation_messages;\nSELECT no_such_column;\n")}}
	names, _ := fs.Glob(migrations.Files, "*.sql")
	for _, name := range names {
		data, _ := fs.ReadFile(migrations.Files, name)
		files[name] = &fstest.MapFile{Data: data}
	}
	if err := migrateWith(s.writer.DB, filepath.Join(folder, FileName), files); err == nil {
		t.Fatal("the broken migration passed")
	}
	backups, _ := filepath.Glob(filepath.Join(folder, "*.backup"))
	restored := t.TempDir()
	must(t, os.Rename(backups[0], filepath.Join(restored, FileName)))
	backup, err := Open(restored)
	must(t, err)
	defer backup.Close()
	for name, db := range map[string]*Store{"database": s, "backup": backup} {
		if rows, err := db.MainThread("s", 10); err != nil || joined(rows) != "one" {
			t.Errorf("the %s holds %q, %v", name, joined(rows), err)
		}
	}
}
