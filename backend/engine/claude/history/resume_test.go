package history

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/asides-app/asides/backend/engine/child"
)

func TestExitOfOurProcessLeavesTheResumePointAlone(t *testing.T) {
	names := func(id string) string { return fmt.Sprintf(`{"type":"last-prompt","leafUuid":%q}`+"\n", id) }
	ours := opening + userSays("3", "2", "ours") + modelSays("4", "3", "ours")
	theirs := userSays("5", "2", "theirs") + names("5")
	const rewind = `{"type":"last-prompt","leafUuid":"2","explicit":true}` + "\n"
	for name, c := range map[string]struct {
		before, duringExit, want string
		appends                  bool
	}{
		"no terminal":               {ours, names("4"), "4", false},
		"our turn is cut off":       {ours, userSays("6", "4", "stopped") + names("6"), "6", false},
		"a terminal's turn":         {ours + userSays("5", "4", "theirs"), names("4"), "5", false},
		"a terminal's branch":       {ours + theirs, names("4"), "5", true},
		"a rewind and no more":      {ours + rewind, names("4"), "2", true},
		"a terminal that goes on":   {ours + theirs, modelSays("6", "5", "theirs") + names("4"), "6", true},
		"both write as ours exits":  {ours + theirs, modelSays("6", "5", "theirs") + userSays("7", "4", "stopped") + names("7"), "6", true},
		"a message after a rewind":  {ours + rewind, userSays("5", "2", "theirs") + names("4"), "5", true},
		"a terminal that has ended": {ours + theirs, names("4") + names("5"), "5", false},
	} {
		config := t.TempDir()
		path := filepath.Join(config, "projects", "-p", "id.jsonl")
		write := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		write(c.before)
		stored := transcriptsOn(child.NewHost([]string{"CLAUDE_CONFIG_DIR=" + config}))
		if err := stored.KeepResumePoint("/p", "id", func() { write(c.before + c.duringExit) }); err != nil {
			t.Fatal(err)
		}
		file, size, err := openTranscript(path)
		if err != nil {
			t.Fatal(err)
		}
		end, err := readEnding(file, 0, size)
		_ = file.Close()
		appended := size > int64(len(c.before+c.duringExit))
		if err != nil || end.resumesAt() != c.want || appended != c.appends {
			t.Errorf("%s: it resumes at %q, want %q; appended: %t; %v", name, end.resumesAt(), c.want, appended, err)
		}
	}
}
