package store

import (
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func TestSearchFindsEachPartOfAName(t *testing.T) {
	s, _ := filled(t, "parseHTTPResponse", "userID", "utf8Decode", "IOError")
	for _, query := range []string{"Response", "http", "httpresponse", "id", "decode", "error"} {
		if hits, err := s.Search(query, 10); err != nil || len(hits) != 1 {
			t.Errorf("%q: got %+v, %v", query, hits, err)
		}
	}
}

func TestNamesThatAnEarlierVersionIndexedAreIndexedAgain(t *testing.T) {
	s, _ := filled(t, "parseHTTPResponse")
	s.writer.MustExec(`INSERT OR REPLACE INTO message_search (rowid, words) VALUES (1, 'parseHTTPResponse')`)
	must(t, s.indexBacklog(t.Context()))
	if hits, err := s.Search("Response", 10); err != nil || len(hits) != 1 {
		t.Errorf("got %+v, %v", hits, err)
	}
}

func TestSearchPutsWhatWasWrittenLastFirst(t *testing.T) {
	s, _ := filled(t)
	for _, row := range []chat.Message{{ID: "today", CreatedAt: 9}, {ID: "imported", CreatedAt: 1}, {ID: "imported later", CreatedAt: 2}} {
		row.SessionID, row.Kind, row.State, row.Text = "s", chat.Text, chat.Done, "needle"
		must(t, s.SaveMessages(&row))
	}
	must(t, s.SaveHidden(chat.Session{ID: "importing"}))
	must(t, s.SaveMessages(&chat.Message{ID: "hidden", SessionID: "importing", Kind: chat.Text, State: chat.Done, Text: "needle", CreatedAt: 10}))
	hits, err := s.Search("needle", 2)
	if err != nil || len(hits) != 2 || hits[0].MessageID != "today" || hits[1].MessageID != "imported later" {
		t.Errorf("got %+v, %v", hits, err)
	}
}
