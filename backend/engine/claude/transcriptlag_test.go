package claude

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
)

// withTranscript makes an engine whose conversation "id" holds only the entry that store was last given.
func withTranscript(t *testing.T) (e *Engine, store func(entryID string)) {
	config := t.TempDir()
	folder := filepath.Join(config, "projects", "-project")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	store = func(entryID string) {
		if err := os.WriteFile(filepath.Join(folder, "id.jsonl"), []byte(`{"uuid":"`+entryID+`"}`+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	store("old")
	return New(Config{Host: child.NewHost([]string{"CLAUDE_CONFIG_DIR=" + config})}), store
}

func TestForkWaitsUntilTheTranscriptHasCaughtUp(t *testing.T) {
	for name, c := range map[string]struct {
		stored string
		parent engine.Parent
	}{
		"the entry is stored":     {"wanted", engine.Parent{Tip: "later"}},
		"a later entry is stored": {"later", engine.Parent{Tip: "later"}},
		"the turn ended long ago": {"old", engine.Parent{Tip: "wanted", IdleSince: time.Now().Add(-time.Minute)}},
	} {
		e, store := withTranscript(t)
		plan := engine.ForkPlan{Launch: engine.Launch{Folder: "/project", ConversationID: "id"}, Parent: engine.Parent{Tip: "wanted"}}
		if e.Ready(plan) {
			t.Errorf("%s: the fork is ready before its entry is stored", name)
		}
		looks := 0
		plan.Refresh = func() (engine.Launch, engine.Parent, error) {
			looks++
			if looks < 3 {
				return plan.Launch, plan.Parent, nil
			}
			if looks > 3 {
				return plan.Launch, plan.Parent, errors.New("still waiting")
			}
			store(c.stored)
			return plan.Launch, c.parent, nil
		}
		if _, err := e.awaitTranscript(t.Context(), plan); err != nil || looks != 3 {
			t.Errorf("%s: the wait ended after %d looks, with %v", name, looks, err)
		}
	}
}

func TestFingerprintTellsTheConversationFromTheSettings(t *testing.T) {
	e, store := withTranscript(t)
	plan := engine.ForkPlan{Launch: engine.Launch{Folder: "/project", ConversationID: "id"}}
	first := e.Fingerprint(plan)
	store("a longer entry")
	second := e.Fingerprint(plan)
	if second.Conversation == first.Conversation || second.Settings != first.Settings {
		t.Errorf("a new entry made %+v into %+v", first, second)
	}
	if err := os.WriteFile(filepath.Join(e.configFolder(), "CLAUDE.md"), []byte("Be brief."), 0o600); err != nil {
		t.Fatal(err)
	}
	third := e.Fingerprint(plan)
	if third.Conversation != second.Conversation || third.Settings == second.Settings {
		t.Errorf("new instructions made %+v into %+v", second, third)
	}
}
