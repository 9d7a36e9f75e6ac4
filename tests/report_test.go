package tests

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

func TestCrashReportsAreOptInAndCarryNothingOfTheUsers(t *testing.T) {
	var mu sync.Mutex
	var reports []string
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		mu.Lock()
		defer mu.Unlock()
		reports = append(reports, string(body))
	}))
	defer receiver.Close()
	r := newRig(t, func(r *rig) {
		r.Environ = append(r.Environ, "ANTHROPIC_API_KEY=sk-PRIVATE-key")
		fault.OpenLog(r.Data, "1.2.3")
	})
	defer fault.CloseLog()
	r.Model.On("", model.Say("PRIVATE answer"))
	r.turn("PRIVATE prompt")
	// A CLI that dies saying all that it knows is the worst case.
	r.wrapCLI(`echo "PRIVATE $ANTHROPIC_API_KEY $PWD" >&2; exit 7`)
	set := func(patch map[string]any) {
		_, err := r.UpdateSettings(patch)
		must(t, err)
	}
	trouble := func() {
		r.turn("PRIVATE again")
		wantIn(t, r.last().Text, "sk-PRIVATE-key", r.Project)
		fault.Note("refuse", chat.Refuse("That is over the cap."))
		fault.Recover("panic", func() { panic("PRIVATE " + r.Project) })
	}

	set(map[string]any{"crashReportsEnabled": true})
	trouble()
	set(map[string]any{"crashReportsEnabled": false, "crashReportsDsn": strings.Replace(receiver.URL, "//", "//public@", 1) + "/1"})
	trouble()
	set(map[string]any{"crashReportsEnabled": true})
	trouble()
	set(map[string]any{"crashReportsEnabled": false})
	trouble()

	// Reports go in order, so once this one has arrived, any that was wrongly sent has too.
	set(map[string]any{"crashReportsEnabled": true})
	fault.Note("send the last report", io.EOF)
	r.until("the last report", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return strings.Contains(strings.Join(reports, "\n"), "could not send the last report")
	})

	fault.CloseLog()
	log, err := os.ReadFile(fault.LogPath(r.Data))
	must(t, err)
	host, _ := os.Hostname()
	wantEqual(t, "reports", len(reports), 3)
	for _, text := range []string{strings.Join(reports, "\n"), string(log)} {
		wantIn(t, text, "could not start an agent", "exit status 7", "panic with string", "deliver")
		wantOut(t, text, "PRIVATE", r.Root, sandbox.Repository(), `"`+host+`"`, "refuse")
	}
}

func TestDoctorSaysWhatIsWrong(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	wantIn(t, r.asides(0, "", "doctor"), "2.1.358", "ok    Sign-in", "asides.db is whole", "--    Keyring", "--    Codex")
	wantEqual(t, "requests", len(r.Model.Requests()), 1)

	r.Backend.Close()
	r.write(filepath.Join(r.Data, "asides.db"), strings.Repeat("not a database ", 500))
	r.Environ = append(r.Environ, "ANTHROPIC_API_KEY=")
	out, _, code := r.execute("", filepath.Join(sandbox.Repository(), "build/bin/asides"), "doctor")
	wantEqual(t, "exit status", code, 1)
	wantIn(t, out, "FAIL  Sign-in", "claude auth login", "FAIL  Database", "damaged")
	wantIn(t, r.asides(1, ""), "no display")
}

func TestDataIsPrivateToTheUser(t *testing.T) {
	r := newRig(t)
	r.setControl(true)
	r.turn("Start", r.attachAll("notes")...)
	r.intend(true)
	r.waitingFork(nil)
	must(t, filepath.Walk(r.Data, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		// Inside a view's private folder, files have the modes that they have in the project.
		if strings.HasPrefix(filepath.Base(path), "view-") {
			return filepath.SkipDir
		}
		return nil
	}))
}
