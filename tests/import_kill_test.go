package tests

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/imports"
)

const longTurns = 3000

func (r *rig) wantNothingImported() {
	r.t.Helper()
	hits, err := r.Store.Search("needle", 10)
	must(r.t, err)
	wantEqual(r.t, "hits", len(hits), 0)
	wantEqual(r.t, "sessions", len(r.Feed.Sessions()), 1)
	wantEqual(r.t, "the session in the list", r.conversations()[0].SessionID, "")
	r.until("the rows to be cleared away", func() bool {
		left, err := r.Store.HiddenSessions()
		return err == nil && len(left) == 0
	})
}

// standStillMidImport holds the feed's lock once an import is under way, which stops it at its next report.
func standStillMidImport(f *feed.Feed, subscriber *feed.Subscriber) {
	underWay := func(event chat.Event) bool { return event.Progress != nil && event.Progress.Percent > 30 }
	for range subscriber.Ready() {
		if slices.ContainsFunc(subscriber.Drain(), underWay) {
			f.Track(f.Sessions()[0].ID, func(*chat.Session) {
				fmt.Println("half-way")
				_, _ = io.ReadAll(os.Stdin)
			})
		}
	}
}

func TestImportKilledMidwayLeavesNoSession(t *testing.T) {
	const variable = "CONVERSATION_TO_IMPORT"
	if id := os.Getenv(variable); id != "" {
		// This is the app that gets killed. It stands still, half-way, until then.
		b, err := backend.Open(backend.Options{Folder: os.Getenv("ASIDES_HOME"), Environ: os.Environ()})
		must(t, err)
		go standStillMidImport(b.Feed, b.Feed.Subscribe())
		_, err = b.Imports.Import(id)
		t.Fatal("the import ended: ", err)
	}
	r := newRig(t)
	c := r.terminal().say("needle")
	c.lengthen(longTurns)
	r.Backend.Close()
	app := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	app.Env = append([]string{variable + "=" + c.id}, r.Environ...)
	_, inErr := app.StdinPipe()
	out, outErr := app.StdoutPipe()
	must(t, errors.Join(inErr, outErr, app.Start()))
	said, _ := bufio.NewReader(out).ReadString('\n')
	_, _ = app.Process.Kill(), app.Wait()
	wantEqual(t, "what the app said", said, "half-way\n")

	r.open()
	r.wantNothingImported()
	c.bring()
	wantEqual(t, "rows", len(r.rows()), longTurns+2)
	r.restart()
	r.until("every message to be found", func() bool {
		hits, err := r.Store.Search("needle", 2*longTurns)
		return err == nil && len(hits) == longTurns+1
	})
}

func TestStoppedImportKeepsNothing(t *testing.T) {
	r := newRig(t)
	c := r.terminal().say("needle")
	c.lengthen(10 * longTurns)
	outcome := make(chan error)
	go func() { _, err := r.Imports.Import(c.id); outcome <- err }()
	r.until("some progress", func() bool {
		events := r.window.events()
		progress := events[len(events)-1].Progress
		return progress != nil && progress.Percent >= 3
	})
	r.Imports.Stop(c.id)
	wantRefusal(t, <-outcome, imports.ErrStopped.Message)
	r.wantNothingImported()
}

func TestLongCatchUpTellsTheWindowOnce(t *testing.T) {
	r := newRig(t)
	c := r.terminal().say("needle")
	c.bring()
	c.lengthen(longTurns)
	r.View(r.id, true)
	counts := map[chat.EventName]int{}
	for _, event := range r.window.events() {
		counts[event.Name]++
	}
	wantEqual(t, "rows, reloads and row events", [3]int{len(r.rows()), counts[chat.ReloadEvent], counts[chat.OutputEvent]}, [3]int{longTurns + 2, 1, 0})
}
