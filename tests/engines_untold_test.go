//go:build engines

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func TestEngineHearsADenialsReasonOnceThoughTheAppRestarts(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		r.Model.On("Run it", a.run("touch made"), model.Say("Finished."))
		r.send("Run it")
		must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: r.prompt().Tool.Prompt.ID, Verdict: chat.Deny, Note: "Use the MAKEFILE"}))
		r.idle()
		r.restart()
		r.turn("Go on")
		r.turn("And again")
		wantEqual(t, "mentions of the reason", strings.Count(r.request("And again").Body, "Use the MAKEFILE"), 1)
	})
}

func TestEngineKeepsARestoredHistoryThoughItsFirstTurnIsStopped(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig, a agent) {
		r.turn("Remember the PELICAN")
		r.restart()
		must(t, os.RemoveAll(filepath.Join(r.Home, a.history)))
		must(t, r.AddEngines())
		r.Model.On("Ramble", model.Reply{Text: "Once upon a time there was a parser, and it was slow.\n", Gate: "never"})
		r.send("Ramble")
		r.rowWith("Once upon")
		must(t, r.Sessions.Stop(r.id))
		r.idle()
		r.turn("Which bird?")
		wantEqual(t, "mentions of the history", strings.Count(r.request("Which bird?").Body, "Remember the PELICAN"), 1)
	})
}
