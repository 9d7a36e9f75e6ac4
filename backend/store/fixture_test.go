package store

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/migrations"
)

var addFixture = flag.Bool("add-fixture", false, "write testdata/format-N.db for the current format")

// sample is what every fixture holds. Released versions wrote the fixtures, so neither they nor the
// values here may change.
type sample struct {
	Session  chat.Session
	Rows     []chat.Message
	Turns    []chat.Turn
	File     chat.File
	Draft    chat.Draft
	Queue    []chat.Queued
	Settings chat.Settings
	Bookmark Bookmark
	Own      []string
	Trusted  bool
}

func theSample() sample {
	file := chat.File{Attachment: chat.Attachment{ID: "file", Name: "naïve.txt", MediaType: chat.PlainText, Size: 5, Tokens: 2}, Data: []byte("hello")}
	attached := []chat.Attachment{file.Attachment}
	choices := chat.Choices{Model: "opus", Effort: "high", PermissionMode: "plan"}
	tool := chat.Tool{
		Name: "Edit", Kind: chat.EditTool, Subject: "a.go", Input: "in", Output: "out",
		Edits: []chat.Edit{{Path: "a.go", Old: "a", New: "b", Patch: "@@"}}, Todos: []chat.Todo{{Text: "Read", Status: "pending"}},
		Questions: []chat.Question{{Text: "Which?", Multiple: true, Options: []chat.Option{{Value: "v", Label: "l", Description: "d"}}}},
	}
	rows := []chat.Message{
		{Role: chat.Operator, Kind: chat.Text, Text: "Fix the parser 解析器", TurnID: "turn", Attachments: attached, FromPeer: true},
		{Role: chat.Agent, Kind: chat.ToolCall, TurnID: "turn", Tool: &tool},
		{Role: chat.Agent, Kind: chat.Thinking, Text: "Hmm.", TurnID: "turn", ParentID: "row 1"},
		{Role: chat.Operator, Kind: chat.Text, Text: "What is a parser?", SidechainGroupID: "group", Aside: &chat.AsideReport{
			Model: "Opus", OtherModel: true, Edited: []string{"a.go"},
			Usage: chat.Usage{Input: 1, CacheRead: 2, CacheWrite: 3, CacheWriteHour: 4, Output: 5}, CostUSD: new(0.25),
			Millis: 900, MissedCache: true, Anchor: "anchor", AnchorTokens: 7,
		}},
		{Role: chat.Agent, Kind: chat.Text, Text: "It reads.", SidechainGroupID: "group"},
		{Role: chat.System, Kind: chat.Cleared, Text: "Cleared."},
	}
	for i := range rows {
		rows[i].ID, rows[i].Seq, rows[i].SessionID, rows[i].State, rows[i].CreatedAt = fmt.Sprint("row ", i), int64(i+1), "session", chat.Done, int64(1000+i)
	}
	rows = append(rows, chat.Message{
		ID: "row 3/step", Seq: 7, SessionID: "session", SidechainGroupID: "group", Role: chat.Agent, Kind: chat.ToolCall,
		State: chat.Failed, Tool: &tool, CreatedAt: 1003,
	})
	return sample{
		Turns: []chat.Turn{{ID: "turn", ConversationID: "conversation"}},
		Session: chat.Session{
			ID: "session", Title: "Parser", Project: "/project", Provider: "claude", Choices: choices, ConversationID: "conversation", Tip: "tip",
			Grants: chat.Grants{Rules: []string{"Bash(ls)"}, Folders: []string{"/other"}},
			Context: chat.Context{
				Sent: 1, Fresh: 2, Window: 3, Base: 4, CachedAt: 5, CacheSeconds: 300, Chosen: choices,
				Setup: chat.Setup{Model: "m", Version: "v", Tools: "t", MemoryFolder: "/memory", Subscription: true},
			},
			SpendUSD: 1.5, AsideSpendUSD: 0.25, Archived: true, Unread: true, CreatedAt: 1, UpdatedAt: 2, Status: chat.Idle, Live: chat.Live{Trusted: true},
		},
		Rows: rows, File: file, Own: []string{"conversation"}, Trusted: true,
		Draft:    chat.Draft{Unsent: chat.Unsent{Text: "And why?", Attachments: attached, AsideMode: true}, Shelf: []chat.Unsent{{Text: "Earlier"}}},
		Queue:    []chat.Queued{{ID: "queued", SessionID: "session", Text: "Later", Attachments: attached, FromPeer: true, DueAt: 9, Held: true}},
		Settings: chat.Settings{HideAsidesByDefault: true, AsideCostCapUSD: 0.75, NotificationsEnabled: true, ControlServerEnabled: true},
		Bookmark: Bookmark{ConversationID: "conversation", Path: "/transcript.jsonl", Size: 8},
	}
}

func writeSample(t *testing.T, path string) {
	s, err := Open(t.TempDir())
	must(t, err)
	defer s.Close()
	want := theSample()
	must(t, s.SaveSession(chat.Session{ID: "session"}))
	must(t, s.SaveSession(want.Session))
	must(t, s.Trust("/project"))
	must(t, s.SaveFile("session", want.File))
	for _, row := range want.Rows {
		must(t, s.SaveMessages(&row))
	}
	must(t, s.SaveDraft("session", want.Draft))
	must(t, s.SaveQueued(want.Queue[0]))
	must(t, s.SavePreference("settings", want.Settings))
	must(t, s.SaveBookmark("session", want.Bookmark))
	must(t, backUp(s.writer.DB, path))
}

func readSample(t *testing.T, s *Store) (got sample) {
	sessions, err := s.Sessions()
	must(t, err)
	page, err := s.Page("session", 0, 100, 0)
	must(t, err)
	files, err := s.Files([]string{"file"})
	must(t, err)
	got.Session, got.Rows, got.File = sessions[0], page.Messages, files[0]
	got.Turns, err = s.Turns("session")
	must(t, err)
	got.Draft, err = s.Draft("session")
	must(t, err)
	got.Queue, err = s.Queue("session")
	must(t, err)
	got.Bookmark, err = s.Bookmark("session")
	must(t, err)
	got.Own, err = s.OwnConversations()
	must(t, err)
	got.Trusted, err = s.Trusted("/project")
	must(t, err)
	must(t, s.Preference("settings", &got.Settings))
	return got
}

// openFixture opens a copy, which is upgraded if it is of an older format.
func openFixture(t *testing.T, path string) (s *Store, folder string) {
	data, err := os.ReadFile(path)
	must(t, err)
	folder = t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, FileName), data, 0o600))
	s, err = Open(folder)
	must(t, err)
	return s, folder
}

func TestDatabaseOfEveryReleasedFormatOpensWhole(t *testing.T) {
	formats, _ := fs.Glob(migrations.Files, "*.sql")
	for format := 1; format <= len(formats); format++ {
		path := fmt.Sprintf("testdata/format-%d.db", format)
		if _, err := os.Stat(path); err != nil && *addFixture && format == len(formats) {
			writeSample(t, path)
		}
		s, _ := openFixture(t, path)
		if got, want := readSample(t, s), theSample(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds\n%+v\nwant\n%+v", path, got, want)
		}
		if hits, err := s.Search("解析", 10); err != nil || len(hits) != 1 {
			t.Errorf("%s: a search finds %v, %v", path, hits, err)
		}
		if got, want := schemaOf(t, s), freshSchema(t); !reflect.DeepEqual(got, want) {
			t.Errorf("%s migrates to another schema than a new database has: a released migration was edited", path)
		}
		must(t, s.Close())
	}
}

func schemaOf(t *testing.T, s *Store) (statements []string) {
	must(t, s.reader.Select(&statements, `SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name`))
	return statements
}

func freshSchema(t *testing.T) []string {
	s, _ := filled(t)
	return schemaOf(t, s)
}
