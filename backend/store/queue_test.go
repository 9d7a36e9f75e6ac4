package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func TestUpgradeKeepsTheOrderOfAQueue(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, FileName)
	data, err := os.ReadFile("testdata/format-2.db")
	must(t, err)
	must(t, os.WriteFile(path, data, 0o600))
	old := connect(path, "")
	_, err = old.Exec(`INSERT INTO queued_messages (id, session_id, content, from_peer, due_at, held) VALUES
		('last', 'session', '', 0, 20, 0), ('first', 'session', '', 0, 0, 0), ('second', 'session', '', 0, 0, 0)`)
	must(t, errors.Join(err, old.Close()))

	s, err := Open(folder)
	must(t, err)
	defer s.Close()
	must(t, s.SaveQueued(chat.Queued{ID: "new", SessionID: "session"}))
	queue, err := s.Queue("session")
	must(t, err)
	order := ""
	for _, message := range queue {
		order += message.ID + " "
	}
	if want := "first second queued last new "; order != want {
		t.Errorf("the order is %q, want %q", order, want)
	}
}

func TestQueueIsNotWrittenToADamagedDatabase(t *testing.T) {
	s, _ := openFixture(t, "testdata/format-2.db")
	defer s.Close()
	before, err := s.Queue("session")
	must(t, err)
	s.damaged.Store(true)
	if err := s.ReplaceQueue(before, nil); !errors.Is(err, errDamaged) {
		t.Errorf("the write gives %v", err)
	}
}
