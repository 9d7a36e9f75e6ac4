package store

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

// onDisk looks for a word without its start, which the index leaves out where the word before shares it.
func onDisk(t *testing.T, folder, word string) (found bool) {
	for _, name := range []string{FileName, FileName + "-wal"} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		must(t, err)
		found = found || bytes.Contains(data, []byte(word[len(word)/2:]))
	}
	return found
}

func TestDeletedWordsLeaveTheDiskWhateverShapeTheIndexHas(t *testing.T) {
	s, folder := filled(t)
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return fmt.Sprintf("w%016x%016x", random.Uint64(), random.Uint64()) }
	save := func(session, group, text string) {
		row := chat.Message{ID: word(), SessionID: session, SidechainGroupID: group, Role: chat.Operator, Kind: chat.Text, State: chat.Done, Text: text}
		must(t, s.SaveMessages(&row))
	}
	type secrets struct{ session, main, aside string }
	var kept []secrets
	for range 40 {
		made := secrets{word(), word(), word()}
		must(t, s.SaveSession(chat.Session{ID: made.session}))
		save(made.session, made.session, made.aside)
		for range 1 + random.IntN(1<<random.IntN(9)) {
			save(made.session, "", made.main+" "+word()+" "+word())
		}
		for kept = append(kept, made); len(kept) > 0 && random.IntN(5) < 2; {
			at := random.IntN(len(kept))
			gone := kept[at]
			kept = append(kept[:at], kept[at+1:]...)
			must(t, s.EraseAside(gone.session, gone.session, func() {}))
			if onDisk(t, folder, gone.aside) || !onDisk(t, folder, gone.main) {
				t.Fatal("deleting an aside left its words, or took the main thread's")
			}
			must(t, s.EraseSession(t.Context(), gone.session))
			if onDisk(t, folder, gone.main) {
				t.Fatal("deleting a session left its words")
			}
		}
	}
	for _, each := range kept {
		if hits, err := s.Search(each.aside, 10); err != nil || len(hits) != 1 {
			t.Errorf("a kept aside has hits %v, %v", hits, err)
		}
	}
}

func TestPurgeTakesUpWhatAnEarlierOneLeft(t *testing.T) {
	s, folder := filled(t, "one", "~zygomorphic")
	must(t, s.deleteAside("s", "group"))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if s.purge(stopped) == nil || !onDisk(t, folder, "zygomorphic") {
		t.Fatal("a stopped purge did its work")
	}
	must(t, s.Close())
	s, err := Open(folder)
	must(t, err)
	defer s.Close()
	must(t, s.purge(t.Context()))
	if onDisk(t, folder, "zygomorphic") {
		t.Error("the word is still there")
	}
}

func TestDeletedWordsLeaveAnUpgradedDatabase(t *testing.T) {
	s, folder := openFixture(t, "testdata/format-1.db")
	defer s.Close()
	if !onDisk(t, folder, "What is a parser") {
		t.Fatal("the fixture lacks its aside")
	}
	must(t, s.EraseAside("session", "group", func() {}))
	if onDisk(t, folder, "What is a parser") {
		t.Error("the question is still there")
	}
}
