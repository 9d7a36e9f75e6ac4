package chat

import (
	"reflect"
	"testing"
)

func TestStaleDraftLosesNothingAndOverwritesNothing(t *testing.T) {
	message := func(text string) Unsent { return Unsent{Text: text} }
	question := func(text string) Unsent { return Unsent{Text: text, AsideMode: true} }
	draft := func(unsent Unsent, shelf ...Unsent) Draft { return Draft{Unsent: unsent, Shelf: shelf} }
	picture := Unsent{Attachments: []Attachment{{ID: "picture"}}}
	for name, test := range map[string]struct {
		stored, stale Draft
		wantShelf     []Unsent
	}{
		"other words":           {draft(message("new")), draft(message("old")), []Unsent{message("old")}},
		"a cleared composer":    {draft(message("new")), draft(message(" ")), nil},
		"an earlier part":       {draft(message("newer")), draft(message("new")), nil},
		"the other destination": {draft(message("why")), draft(question("why")), []Unsent{question("why")}},
		"only a file":           {draft(message("new")), draft(picture), []Unsent{picture}},
		"typing that goes on":   {draft(message("new"), message("ol")), draft(message("old")), []Unsent{message("old")}},
		"both shelves": {
			draft(message("new"), message("a"), message("b")), draft(message(""), message("b"), message("c")),
			[]Unsent{message("a"), message("b"), message("c")},
		},
	} {
		merged := test.stored.WithStale(test.stale)
		if !reflect.DeepEqual(merged.Unsent, test.stored.Unsent) || !reflect.DeepEqual(merged.Shelf, test.wantShelf) {
			t.Errorf("%s: merged into %+v", name, merged)
		}
	}
}

func TestStaleDraftKeepsItsOtherFields(t *testing.T) {
	stored := Draft{Typing: map[string]string{"both": "newer words"}}
	merged := stored.WithStale(Draft{Typing: map[string]string{"both": "older words", "own": "kept"}})
	want := Draft{Shelf: []Unsent{{Text: "older words"}}, Typing: map[string]string{"both": "newer words", "own": "kept"}}
	if !reflect.DeepEqual(merged, want) {
		t.Errorf("merged into %+v", merged)
	}
}
