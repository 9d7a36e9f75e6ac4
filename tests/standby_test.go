package tests

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// waitingFork waits for a waiting fork that is none of the given ones.
func (r *rig) waitingFork(old map[int32]string) (forks map[int32]string) {
	r.t.Helper()
	r.until("a waiting fork", func() bool {
		forks = r.forks()
		return len(forks) == 1 && !maps.Equal(forks, old)
	})
	return forks
}

// settled is a rig whose CLI has nothing more to write to its transcript.
func settled(t *testing.T, setups ...func(*rig)) *rig {
	r := newRig(t, setups...)
	r.turn("Start")
	r.restart()
	return r
}

func TestForkWaitsForTheQuestionAndCallsNoModel(t *testing.T) {
	r := settled(t)
	r.intend(true)
	waiting := r.waitingFork(nil)
	wantEqual(t, "requests", len(r.Model.Requests()), 1)
	r.Model.On("why", model.Reply{Text: "Because.", Gate: "end"})
	outcome := r.asking("why")
	r.request("why")
	for pid := range waiting {
		wantIn(t, r.forks()[pid], "--no-session-persistence", "--max-budget-usd 0.5")
	}
	r.Model.Release("end")
	must(t, outcome())
	r.waitingFork(waiting)
	r.intend(false)
	r.until("the fork to be dropped", func() bool { return len(r.forks()) == 0 })
}

func TestWaitingForkIsDroppedWhenIdle(t *testing.T) {
	r := settled(t, func(r *rig) { r.options.IdleAfter = time.Second })
	r.intend(true)
	r.waitingFork(nil)
	r.until("the fork to be dropped", func() bool { return len(r.forks()) == 0 })
}

func TestOnlyOneForkWaitsInAllSessions(t *testing.T) {
	r := settled(t)
	r.intend(true)
	first := r.waitingFork(nil)
	r.id = r.newSession("claude").ID
	r.turn("Another")
	r.intend(true)
	for _, line := range r.waitingFork(first) {
		wantIn(t, line, r.session().ConversationID)
	}
}

func TestStaleForkIsNeverUsed(t *testing.T) {
	for want, change := range map[string]func(*rig){
		"Said since":            func(r *rig) { r.send("Said since") },
		`"claude-sonnet-5-6"`:   func(r *rig) { r.configure(func(c *chat.Choices) { c.Model = "sonnet" }) },
		`"effort":"low"`:        func(r *rig) { r.configure(func(c *chat.Choices) { c.Effort = "low" }) },
		"Always answer in Urdu": func(r *rig) { r.write("project/CLAUDE.md", "Always answer in Urdu") },
	} {
		t.Run(want, func(t *testing.T) {
			r := settled(t)
			r.intend(true)
			r.waitingFork(nil)
			change(r)
			r.ask("why")
			wantIn(t, r.request("why").Body, want)
		})
	}
}

func TestWaitingForkIsReplacedWhenTheCapChanges(t *testing.T) {
	r := settled(t)
	r.intend(true)
	old := r.waitingFork(nil)
	r.setCap(0.37)
	for _, line := range r.waitingFork(old) {
		wantIn(t, line, "--max-budget-usd 0.37")
	}
}

func TestBusyMainThreadDoesNotRespawnTheForkOnEveryEvent(t *testing.T) {
	r := settled(t)
	log := filepath.Join(r.Root, "starts")
	r.wrapCLI(`echo "$@" >> ` + log)
	var replies []model.Reply
	for range 20 {
		replies = append(replies, model.Call("Bash", "command", "sleep 0.15"))
	}
	r.Model.On("busy", append(replies, model.Reply{Text: "Nearly.", Gate: "never"})...)
	r.intend(true)
	began := time.Now()
	first := r.waitingFork(nil)
	r.send("busy")
	r.rowWith("Nearly.")
	// The turn is still running, and its lull lets the stale fork be replaced.
	r.waitingFork(first)
	starts, err := os.ReadFile(log)
	must(t, err)
	count := strings.Count(string(starts), "--fork-session")
	// A slow machine takes longer over the turn, and may start a fork every five seconds.
	most := 2 + int(time.Since(began)/(5*time.Second))
	if count < 2 || count > most {
		t.Errorf("%d forks were started for 20 tool calls, want 2 to %d", count, most)
	}
}

func TestIntentBelongsToItsPage(t *testing.T) {
	r := settled(t)
	first := r.session()
	r.id = r.newSession("claude").ID
	r.turn("Another")
	second := r.session()
	forkWaitsFor := func(session chat.Session) {
		t.Helper()
		r.until("a fork of "+session.Title, func() bool {
			return len(r.forks()) == 1 && len(r.processes(session.ConversationID+" --fork-session")) == 1
		})
	}
	phone := r.openPage()
	must(t, r.window.IntendAside(first.ID, true))
	forkWaitsFor(first)

	// The phone can end only its own intent, and the fork goes back to the window when it has.
	must(t, phone.IntendAside(first.ID, false))
	must(t, phone.IntendAside(second.ID, true))
	forkWaitsFor(second)
	phone.connection.Close()
	forkWaitsFor(first)

	r.window.connection.Close()
	r.until("the fork to be dropped", func() bool { return len(r.forks()) == 0 })
}
