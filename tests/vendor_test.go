package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/tests/model"
)

const vendorKey = "sk-vendor-SECRET"

func (r *rig) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	r.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func (r *rig) vendor(id string) account.Vendor {
	r.t.Helper()
	vendors, err := r.Accounts.Vendors()
	must(r.t, err)
	return vendors[slices.IndexFunc(vendors, func(v account.Vendor) bool { return v.ID == id })]
}

// point sets a vendor's endpoint, lets the key in the environment follow, and gives it a model if it has none.
func (r *rig) point(id, endpoint, key string) error {
	settings := r.vendor(id).VendorSettings
	settings.Endpoint = endpoint
	if len(settings.Models) == 0 {
		settings.Models = []provider.Model{{ID: "own/model"}}
	}
	if err := r.Accounts.SaveVendor(id, settings, key); err != nil {
		return err
	}
	return r.Accounts.AllowVariable(id, r.vendor(id).Endpoint)
}

// moveTo makes the rig's session one on a vendor, and its model that vendor's server. It returns Anthropic's.
func (r *rig) moveTo(id string) (anthropic *model.Server) {
	r.t.Helper()
	anthropic = r.Model
	r.Model = model.New()
	must(r.t, r.point(id, r.serve(http.StripPrefix("/anthropic", r.Model))+"/anthropic/", ""))
	r.id = r.newSession(id).ID
	return anthropic
}

func withEnv(entries ...string) func(*rig) {
	return func(r *rig) { r.Environ = append(r.Environ, entries...) }
}

func onDeepSeek(t *testing.T) *rig {
	r := newRig(t, withEnv("DEEPSEEK_API_KEY="+vendorKey))
	r.moveTo("deepseek")
	return r
}

func received(server *model.Server) string {
	data, _ := json.Marshal(server.Requests())
	return string(data)
}

// wantKept looks for the vendor's key in every file, process and event, and in what the window can ask for.
func (r *rig) wantKept() {
	const key = vendorKey
	r.t.Helper()
	files := r.filesWith(key)
	_ = filepath.Walk(r.Data, func(path string, _ os.FileInfo, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), key) {
			files = append(files, path)
		}
		return nil
	})
	if len(files) > 0 {
		r.t.Errorf("the key is in %q", files)
	}
	for pid, line := range r.processes("") {
		environ, _ := (&process.Process{Pid: pid}).Environ()
		wantOut(r.t, line+strings.Join(environ, " "), key)
	}
	vendors, err := r.Accounts.Vendors()
	must(r.t, err)
	shown, err := json.Marshal([]any{vendors, r.window.events()})
	must(r.t, err)
	wantOut(r.t, string(shown), key)
}

// printEnvironment has the agent show its model all of its variables, now and whenever it is told to print.
func (r *rig) printEnvironment() {
	r.t.Helper()
	r.Feed.Track(r.id, func(s *chat.Session) {
		s.PermissionMode = "default"
		s.Grants.Rules = []string{"Bash(env)"}
	})
	r.Model.On("Print", model.Call("Bash", "command", "env"), model.Say("Printed."))
	r.turn("Print the environment")
	wantIn(r.t, r.request("Print").Body, "HOME="+r.Home)
}

func TestEveryVendorRunsSessionsAndAsides(t *testing.T) {
	for id, variable := range map[string]string{
		"deepseek": "DEEPSEEK_API_KEY", "kimi": "MOONSHOT_API_KEY", "glm": "ZHIPU_API_KEY", "minimax": "MINIMAX_API_KEY", "custom": "ASIDES_CUSTOM_API_KEY",
	} {
		t.Run(id, func(t *testing.T) {
			r := newRig(t, withEnv(variable+"="+vendorKey))
			anthropic := r.moveTo(id)
			first := r.vendor(id).Models[0].ID
			r.turn("Start")
			wantEqual(t, "the answer", r.ask("What is a PELICAN?")[1].Text, "Answer 2.")
			r.restart()
			r.turn("Carry on")
			wantIn(t, r.request("Carry on").Body, "Answer 1.")
			wantOut(t, r.request("Carry on").Body, "PELICAN")
			for _, request := range r.Model.Requests() {
				wantEqual(t, "the model", request.Model, first)
				wantEqual(t, "the key", request.Header.Get("Authorization"), "Bearer "+vendorKey)
			}
			wantEqual(t, "requests to Anthropic", len(anthropic.Requests()), 0)
		})
	}
}

func TestNoCredentialCrossesBetweenAnthropicAndAVendor(t *testing.T) {
	const stray = "ANTHROPIC-SECRET"
	hostile := func(r *rig) map[string]string {
		return map[string]string{
			"ANTHROPIC_BASE_URL": r.URL, "ANTHROPIC_API_KEY": stray, "ANTHROPIC_AUTH_TOKEN": stray, "CLAUDE_CODE_OAUTH_TOKEN": stray,
			"ANTHROPIC_CUSTOM_HEADERS": "X-Gateway-Key: " + stray, "ANTHROPIC_MODEL": "claude-opus-5-6", "HTTP_PROXY": r.URL,
			"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_BEDROCK_BASE_URL": r.URL, "AWS_BEARER_TOKEN_BEDROCK": stray, "AWS_EC2_METADATA_DISABLED": "true",
		}
	}
	inSettings := func(path string) func(*rig) {
		return func(r *rig) {
			settings, _ := json.Marshal(map[string]any{"env": hostile(r), "model": "opus", "apiKeyHelper": "echo " + stray})
			r.write(path, string(settings))
		}
	}
	for name, setup := range map[string]func(*rig){
		"the environment": func(r *rig) {
			for name, value := range hostile(r) {
				r.Environ = append(r.Environ, name+"="+value)
			}
		},
		"the user's settings":    inSettings(".claude/settings.json"),
		"the project's settings": inSettings("project/.claude/settings.local.json"),
		"a subscription": func(r *rig) {
			r.write(".claude/.credentials.json", fmt.Sprintf(`{"claudeAiOauth":{"accessToken":%q,"expiresAt":%d,"scopes":["user:inference"],"subscriptionType":"max"}}`,
				stray, time.Now().Add(24*time.Hour).UnixMilli()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, withEnv("DEEPSEEK_API_KEY="+vendorKey, "MINIMAX_API_KEY=OTHER-SECRET"), setup, func(r *rig) { withEnv("HTTPS_PROXY=" + r.URL)(r) })
			anthropic := r.moveTo("deepseek")
			r.printEnvironment()
			r.ask("Print it again")
			wantIn(t, r.request("again").Body, "ASIDES_ASIDE=1")
			wantEqual(t, "the aside's model", r.request("again").Model, "deepseek-flash")
			wantEqual(t, "billed as a subscription", r.estimate("why?").Subscription, false)
			wantOut(t, received(r.Model), stray, "OTHER-SECRET")
			wantEqual(t, "requests to Anthropic", len(anthropic.Requests()), 0)
			r.wantKept()
		})
	}
}

func TestClaudeSessionNeverSeesAVendorsKey(t *testing.T) {
	r := newRig(t, withEnv("DEEPSEEK_API_KEY="+vendorKey))
	r.printEnvironment()
	wantOut(t, received(r.Model), vendorKey)
}

func TestMissingKeyIsARefusalThatOpensAccounts(t *testing.T) {
	r := onDeepSeek(t)
	r.turn("Start")
	r.Environ = slices.DeleteFunc(r.Environ, func(entry string) bool { return strings.Contains(entry, vendorKey) })
	r.restart()
	_, catalogErr := r.Accounts.Catalog("deepseek", "")
	for _, err := range []error{r.Asides.Ask(r.question("why?")), r.Sessions.Send(r.id, "Go on", nil, 0), r.Accounts.TestVendor("deepseek"), catalogErr} {
		wantEqual(t, "the setting", wantRefusal(t, err, "DeepSeek needs an API key", "Settings → Accounts").Setting, chat.AccountsSetting)
	}
	wantEqual(t, "rows", len(r.rows()), 2)
	wantEqual(t, "processes", len(r.processes("")), 0)
}

func TestProvidersSayWhatTheyLack(t *testing.T) {
	r := onDeepSeek(t)
	problems := map[string]string{}
	for _, p := range r.Accounts.Providers() {
		problems[p.ID] = ""
		if p.Problem != nil {
			problems[p.ID] = p.Problem.Message
		}
	}
	wantEqual(t, "providers", len(problems), 13)
	wantEqual(t, "the problems of those that are ready", problems["claude"]+problems["deepseek"], "")
	wantIn(t, problems["glm"], "ZAI_API_KEY")
	wantIn(t, problems["custom"], "isn't set up")
	wantIn(t, problems["kimi-code"], "npm install -g @moonshot-ai/kimi-code")
	for id, name := range map[string]string{"hermes": "Hermes", "cursor": "Cursor", "antigravity": "Antigravity"} {
		r.id = r.newSession(id).ID
		wantRefusal(t, r.Asides.Ask(r.question("why?")), name+" sessions don't support asides — send a regular message instead.")
		wantRefusal(t, r.Sessions.Send(r.id, "Hello", nil, 0), "isn't installed")
	}
}

func TestVendorsRejectionIsShownAsWritten(t *testing.T) {
	long := "Model Not Exist. " + filler(100) + "See the list."
	for name, c := range map[string]struct {
		reply model.Reply
		want  string
	}{
		"a model, as 400": {model.Reply{Status: 400, Error: long}, long},
		"a model, as 404": {model.Reply{Status: 404, Error: long}, long},
		"the balance":     {model.Reply{Status: 402, Error: "Insufficient Balance"}, "Insufficient Balance"},
		"the key":         {model.Reply{Status: 401, Error: "Bad key " + vendorKey}, "DeepSeek rejected the key. Check it in Settings → Accounts. DeepSeek said: Bad key [key]"},
	} {
		t.Run(name, func(t *testing.T) {
			r := onDeepSeek(t)
			r.turn("Start")
			r.Model.On("", c.reply)
			wantRefusal(t, r.Asides.Ask(r.question("why?")), c.want)
			wantRefusal(t, r.Accounts.TestVendor("deepseek"), c.want)
			r.turn("Go on")
			wantIn(t, r.last().Text, c.want)
			wantOut(t, r.last().Text, "API Error")
			r.wantKept()
		})
	}
}

// deepSeekBill prices every request but the first at DeepSeek's published rates.
func (r *rig) deepSeekBill() (usd float64) {
	for _, request := range r.Model.Requests()[1:] {
		usage := request.Usage
		usd += (0.30*float64(usage.Prompt()-usage.CacheRead) + 0.006*float64(usage.CacheRead) + 1.20*float64(usage.Output)) / 1e6
	}
	return usd
}

func TestCapIsInTheVendorsDollars(t *testing.T) {
	r := onDeepSeek(t)
	r.turn("Start " + filler(200_000))
	r.Model.Forget()
	r.age(time.Hour)
	// At Opus prices this read is over the cap, and the CLI's own budget would stop the second request.
	r.Model.On("why", model.Call("Read", "file_path", r.write("project/a.txt", "text")), model.Say("Because."))
	estimate := *r.estimate("why?").USD
	rows := r.ask("why?")
	wantEqual(t, "the answer", rows[len(rows)-1].Text, "Because.")
	usd := r.deepSeekBill()
	wantNear(t, "the aside's cost", *rows[0].Aside.CostUSD, usd, 0.001)
	wantNear(t, "the estimate", estimate, usd, 0.05)

	settings := r.vendor("deepseek").VendorSettings
	settings.Models[0].Rate = &provider.Rate{Input: 30, CacheRead: 30, Output: 120}
	must(t, r.Accounts.SaveVendor("deepseek", settings, ""))
	requests := len(r.Model.Requests())
	wantRefusal(t, r.Asides.Ask(r.question("again?")), "would cost about $4.", "over your $0.50 aside cost cap")
	wantEqual(t, "requests", len(r.Model.Requests()), requests)
	wantEqual(t, "the built-in price", r.vendor("deepseek").Defaults.Models[0].Rate.Input, 0.30)
}

func TestVendorsCapStopsALongAnswer(t *testing.T) {
	r := onDeepSeek(t)
	r.turn("Start")
	r.setCap(0.02)
	r.Model.On("Ramble", model.Reply{Endless: true, Chunk: 400})
	rows := r.ask("Ramble")
	wantIn(t, rows[len(rows)-1].Text, "cost cap")
	wantNear(t, "the bill", r.deepSeekBill(), 0.02, 0.2)
}
