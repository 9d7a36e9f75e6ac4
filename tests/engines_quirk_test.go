//go:build engines

package tests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/net"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func TestEngineThatIsSignedOutSaysHowToSignIn(t *testing.T) {
	for id, how := range map[string]string{"codex": "codex login", "gemini": "run `gemini`", "kimi-code": "kimi login"} {
		t.Run(id, func(t *testing.T) {
			r := newRig(t, func(r *rig) {
				must(t, r.AddEngines())
				r.Environ = slices.DeleteFunc(r.Environ, func(entry string) bool { return strings.HasPrefix(entry, "GEMINI_API_KEY=") })
				r.write(".kimi-code/config.toml", "telemetry = false\n")
				config, err := os.ReadFile(filepath.Join(r.Home, ".codex/config.toml"))
				must(t, err)
				r.write(".codex/config.toml", strings.Replace(string(config), `env_key = "SCRIPTED_API_KEY"`, "requires_openai_auth = true", 1))
			})
			r.id = r.newSession(id).ID
			catalog, err := r.Accounts.Catalog(id, "")
			must(t, err)
			wantIn(t, catalog.SignIn, how)
			r.turn("Hello")
			wantIn(t, r.last().Text, how)
		})
	}
}

func TestEngineCodexCompacts(t *testing.T) {
	r := onAgent(t, "codex")
	r.turn("Start " + filler(20_000))
	size := r.session().Context.Tokens()
	wantNear(t, "the size before", float64(size), 20_000, 0.25)
	r.turn("/compact")
	wantIn(t, r.last().Text, fmt.Sprintf("compacted from about %dk", (size+500)/1000))
}

func TestEngineKimiCodesQuestionsAndTasksGetTheirCards(t *testing.T) {
	r := onAgent(t, "kimi-code")
	options := []map[string]string{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}}
	r.Model.On("Paint", model.Call("TodoList", "todos", []map[string]string{{"title": "Pick a colour", "status": "in_progress"}}),
		model.Call("AskUserQuestion", "questions", []map[string]any{{"question": "Which?", "header": "Colour", "options": options}}), model.Say("Painted."))
	r.send("Paint")
	tool := r.prompt().Tool
	wantEqual(t, "kind", tool.Kind, chat.QuestionTool)
	must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: tool.Prompt.ID, Verdict: chat.AllowOnce, Answers: map[string]string{tool.Questions[0].Text: "Blue"}}))
	r.idle()
	wantIn(t, r.lastCall().Tool.Output, "Blue")
	wantEqual(t, "the tasks", fmt.Sprint(r.rows()[1].Tool.Todos), "[{Pick a colour in_progress}]")
	wantEqual(t, "rows", len(r.rows()), 4)
}

func TestEngineOpenCodeIsBilledOnceAcrossRestarts(t *testing.T) {
	r := onAgent(t, "opencode")
	r.Model.NeverCache()
	r.turn("First")
	r.restart()
	r.turn("Second")
	var usd float64
	for _, request := range r.Model.Requests() {
		usd += float64(3*request.Usage.Input+15*request.Usage.Output) / 1e6
	}
	wantNear(t, "the spend", r.session().SpendUSD, usd, 0.001)
}

func TestEngineOpenCodesServerNeedsAPassword(t *testing.T) {
	r := onAgent(t, "opencode")
	r.turn("Start")
	ports := 0
	for pid := range r.processes("opencode") {
		sockets, err := net.ConnectionsPid("tcp", pid)
		must(t, err)
		for _, socket := range sockets {
			if socket.Status == "LISTEN" {
				ports++
				status, _ := fetch(t, http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/session", socket.Laddr.Port), "", nil)
				wantEqual(t, "the status without a password", status, http.StatusUnauthorized)
			}
		}
	}
	wantEqual(t, "ports", ports, 1)
}

func TestEngineCatalogLeavesNoConversation(t *testing.T) {
	for id, list := range map[string]struct {
		args []string
		none string
	}{
		"gemini":   {[]string{"gemini", "--skip-trust", "--list-sessions"}, "No previous sessions"},
		"opencode": {[]string{"opencode", "db", "select count(*) || ' left' as n from session"}, "0 left"},
	} {
		t.Run(id, func(t *testing.T) {
			r := onAgent(t, id)
			_, err := r.Accounts.Catalog(id, r.Project)
			must(t, err)
			out, said, _ := r.execute("", filepath.Join(r.Bin, list.args[0]), list.args[1:]...)
			wantIn(t, out+said, list.none)
		})
	}
}
