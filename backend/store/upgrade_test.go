package store

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

// upgraded opens the format 4 fixture after some statements have added to it.
func upgraded(t *testing.T, statements string, args ...any) *Store {
	data, err := os.ReadFile("testdata/format-4.db")
	must(t, err)
	folder := t.TempDir()
	path := filepath.Join(folder, FileName)
	must(t, os.WriteFile(path, data, 0o600))
	old := connect(path, "")
	old.MustExec(statements, args...)
	must(t, old.Close())
	s, err := Open(folder)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestStoredStepsBecomeRowsWholeAndInOrder(t *testing.T) {
	type step struct {
		ID    string     `json:"id"`
		State chat.State `json:"state"`
		Tool  chat.Tool  `json:"tool"`
	}
	var want []step
	for i := range 12 {
		tool := chat.Tool{Name: "Bash", Input: fmt.Sprint(i), Output: "<a> \"b\" \\ \x00 解\n", DenialReason: "no"}
		want = append(want, step{fmt.Sprint("call ", 20-i), chat.Denied, tool})
	}
	s := upgraded(t, `UPDATE conversation_messages SET aside = json_set(aside, '$.steps', json(?)) WHERE id = 'row 3'`, asJSON{want})
	rows, err := s.Steps("session", "group")
	must(t, err)
	var got []step
	for _, row := range rows {
		got = append(got, step{strings.TrimPrefix(row.ID, "row 3/"), row.State, *row.Tool})
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the steps are\n%+v\nwant\n%+v", got, want)
	}
	// They are now the newest rows in the table, and must not pass for the end of the session.
	if page, err := s.Page("session", 0, 1, 0); err != nil || len(page.Messages) != 1 || page.Messages[0].Kind != chat.Cleared {
		t.Errorf("the last page is %+v, %v", page, err)
	}
	if recent, err := s.RecentAsides("session"); err != nil || len(recent) != 2 {
		t.Errorf("the recent asides are %+v, %v", recent, err)
	}
}

func TestUpgradeFindsTurnsAndTheWorkingFolder(t *testing.T) {
	const sent, command, imported = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "bbbbbbbb-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "cccccccc-aaaa-5aaa-8aaa-aaaaaaaaaaaa"
	s := upgraded(t, `UPDATE sessions SET context = json_set(context, '$.workingFolder', '/project/tree');
		INSERT INTO conversation_messages (id, session_id, turn_id, parent_id, role, kind, state, from_peer, created_at, content)
		SELECT column1, 'session', column1, '', 'operator', 'text', 'done', 0, 0, column2
		FROM (VALUES ('`+imported+`', 'Hi'), ('`+sent+`', 'Hi'), ('`+command+`', '/cost'))`)
	want := []chat.Turn{{ID: "turn"}, {ID: imported}, {ID: sent, Anchor: sent}, {ID: command}}
	for i := range want {
		want[i].ConversationID = "conversation"
	}
	if got, err := s.Turns("session"); err != nil || !slices.Equal(got, want) {
		t.Errorf("the turns are %+v, %v", got, err)
	}
	if sessions, err := s.Sessions(); err != nil || sessions[0].Project != "/project" || sessions[0].WorkingFolder != "/project/tree" {
		t.Errorf("the sessions are %+v, %v", sessions, err)
	}
}
