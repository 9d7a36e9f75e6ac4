package tests

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/tests/model"
)

func TestHooksMessagesAndBrokenServersAreShown(t *testing.T) {
	r := newRig(t, func(r *rig) { r.options.IdleAfter = time.Millisecond })
	hook := func(event, text string) string {
		return `"` + event + `":[{"hooks":[{"type":"command","command":"echo '{\"systemMessage\":\"` + text + `\"}'"}]}]`
	}
	r.write(".claude/settings.json", `{"hooks":{`+hook("SessionStart", "Welcome")+","+hook("UserPromptSubmit", "Careful")+","+hook("Stop", "Farewell")+`}}`)
	r.write(".claude.json", `{"mcpServers":{"ledger":{"command":"false"}}}`)
	r.turn("First")
	r.until("the idle process to end", func() bool { return len(r.processes("")) == 0 })
	r.turn("Second")
	for text, want := range map[string]int{"SessionStart:startup says: Welcome": 1, "Careful": 2, "Farewell": 2, "“ledger” failed to start": 1} {
		wantEqual(t, "rows with "+text, strings.Count(r.dump(), text), want)
	}
}

func TestSafetyStopIsShownAndWhatItTakesBackIsRemoved(t *testing.T) {
	r := newRig(t, func(r *rig) {
		refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			answer := httptest.NewRecorder()
			r.Model.ServeHTTP(answer, request)
			events := answer.Body.Bytes()
			if bytes.Contains(events, []byte("Flagged")) {
				events = bytes.ReplaceAll(events, []byte(`"end_turn"`), []byte(`"refusal","stop_details":{"type":"refusal","category":"cyber"}`))
			}
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = w.Write(events)
		}))
		t.Cleanup(refusing.Close)
		r.Environ = append(r.Environ, "ANTHROPIC_BASE_URL="+refusing.URL)
	})
	r.Model.On("risky", model.Say("Flagged"))
	r.turn("risky")
	wantIn(t, r.dump(), "safeguards stopped the response above", "Switched to")
	wantEqual(t, "answers shown", strings.Count(r.dump(), "Flagged"), len(r.Model.Requests())-1)
	r.turn("Next")
	must(t, r.Sessions.CatchUp(r.id))
	wantOut(t, r.dump(), "terminal")
}

func TestRenameCommandSetsTheTitle(t *testing.T) {
	r := newRig(t)
	r.turn("First")
	r.turn("/rename Parser work")
	wantEqual(t, "the title", r.session().Title, "Parser work")
	must(t, r.Sessions.Rename(r.id, "Named here"))
	r.restart()
	r.turn("Second")
	wantEqual(t, "the title after a resume", r.session().Title, "Named here")
}
