package transcript

import (
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// screen is an Output that keeps the rows in the order in which they first came.
type screen struct{ rows []*chat.Message }

func (s *screen) Put(row *chat.Message) {
	if !slices.Contains(s.rows, row) {
		s.rows = append(s.rows, row)
	}
}

func (s *screen) Stream(row *chat.Message) { s.Put(row) }

func (s *screen) Remove(removed chat.Message) {
	s.rows = slices.DeleteFunc(s.rows, func(row *chat.Message) bool { return row.ID == removed.ID })
}

// String writes each row as its parent's id, its text or its call's outcome, and its state.
func (s *screen) String() string {
	var parts []string
	for _, row := range s.rows {
		text := row.Text
		if row.Tool != nil {
			text = "[" + row.Tool.Output + row.Tool.DenialReason + "]"
		}
		parts = append(parts, strings.TrimSpace(row.ParentID+" "+text+" "+string(row.State)))
	}
	return strings.Join(parts, "|")
}

func rowNamed(eventID string) *chat.Message { return &chat.Message{ID: eventID} }

func text(blockID, parentID, text string) engine.Wrote {
	return engine.Wrote{ID: blockID, ParentID: parentID, Kind: chat.Text, Text: text}
}

func TestSameEventsMakeATurnAndAnAside(t *testing.T) {
	asking := engine.Called{ID: "call", Tool: chat.Tool{Prompt: &chat.Prompt{ID: "prompt"}}}
	for name, c := range map[string]struct {
		play        func(*Builder)
		turn, aside string
	}{
		"text around a call": {func(b *Builder) {
			b.Write(text("1", "", "Loo"))
			b.Write(text("1", "", "king"))
			b.Call(engine.Called{ID: "call"})
			b.Return(engine.Returned{ID: "call", Output: "ok"}, false)
			b.Write(engine.Wrote{ID: "2", Kind: chat.Thinking, Text: "Hmm"})
			b.Write(text("3", "", "Found"))
			b.End(chat.Done)
		}, "Looking done|[ok] done|Hmm done|Found done", "Looking\n\nFound done|[ok] done"},
		"a denial that the engine reports as a failure": {func(b *Builder) {
			b.Call(asking)
			b.Decide(chat.Decision{PromptID: "prompt", Verdict: chat.Deny, Note: "not now"})
			b.Return(engine.Returned{ID: "call", Output: "refused", Failed: true}, false)
		}, "[not now] denied", "[not now] denied"},
		"a failure while a prompt is open": {func(b *Builder) {
			b.Write(text("1", "", "Trying"))
			b.Call(asking)
			b.End(chat.Failed)
		}, "Trying done|[] failed", "Trying failed|[] stopped"},
		"a call that the user stopped": {func(b *Builder) {
			b.Call(engine.Called{ID: "call"})
			b.Return(engine.Returned{ID: "call", Failed: true}, true)
		}, "[] stopped", "[] stopped"},
		"a block that is taken back": {func(b *Builder) {
			b.Write(text("1", "", "Cut o"))
			b.Retract([]string{"1"})
			b.Write(text("2", "", "Whole"))
			b.End(chat.Done)
		}, "Whole done", "Whole done"},
		"a subagent that outlives its call": {func(b *Builder) {
			b.Call(engine.Called{ID: "call"})
			b.Return(engine.Returned{ID: "call"}, false)
			b.Write(text("1", "call", "Inner"))
			b.Call(engine.Called{ID: "inner", ParentID: "call"})
		}, "[] done|call Inner done|call [] running", "[] done|[] running"},
	} {
		var turn, aside screen
		for _, b := range []*Builder{NewBuilder(&turn, rowNamed), NewAsideBuilder(&aside, rowNamed)} {
			c.play(b)
			if b.AwaitsUser() {
				t.Errorf("%s: a prompt is still open", name)
			}
		}
		if turn.String() != c.turn || aside.String() != c.aside {
			t.Errorf("%s: the turn is %q, want %q; the aside is %q, want %q", name, &turn, c.turn, &aside, c.aside)
		}
	}
}

func TestEndOfATurnLeavesBackgroundWorkRunning(t *testing.T) {
	var out screen
	b := NewBuilder(&out, rowNamed)
	b.Call(engine.Called{ID: "call"})
	b.Call(engine.Called{ID: "inner", ParentID: "call"})
	b.Write(text("1", "", "Started"))
	b.EndOwn(chat.Done)
	if want := "[] done|call [] running|Started done"; out.String() != want {
		t.Errorf("the rows are %q, want %q", &out, want)
	}
}
