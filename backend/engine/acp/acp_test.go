package acp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc/rpctest"
	"github.com/asides-app/asides/backend/provider"
)

// Hermes, Cursor and Antigravity can't be installed for tests, so these play what their documents say.

const hello = `"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}`

// starting begins a process, and returns a function that waits for the outcome.
func starting(t testing.TB, providerID string, launch engine.Launch) (*rpctest.Agent, *process, func() error) {
	found, err := provider.Find(providerID)
	if err != nil {
		t.Fatal(err)
	}
	agent, started := rpctest.New(t), make(chan error, 1)
	p := newProcess(Engine{Provider: found, Scratch: t.TempDir()}, agent)
	t.Cleanup(func() { p.Close(true) })
	go func() {
		started <- p.Begin(t.Context(), launch, agent.Sink, func(ctx context.Context) error { return p.start(ctx, launch) })
	}()
	return agent, p, func() error { return <-started }
}

// working returns a process in the middle of a turn, and the call that began it.
func working(t testing.TB, providerID string, files ...chat.File) (*rpctest.Agent, *process, gjson.Result) {
	agent, p, started := starting(t, providerID, engine.Launch{})
	agent.Answer("initialize", hello)
	agent.Answer("session/new", `"result":{"sessionId":"s"}`)
	if err := errors.Join(started(), p.Send(engine.Input{Text: "Go", Files: files})); err != nil {
		t.Fatal(err)
	}
	return agent, p, agent.Hear()
}

func update(members string) string {
	return `{"method":"session/update","params":{"sessionId":"s","update":{` + members + `}}}`
}

func chunk(text string) string {
	return update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"` + text + `"}`)
}

func TestBurstsLongLinesAndNoiseLoseNothing(t *testing.T) {
	agent, _, prompt := working(t, "hermes")
	agent.Say("Loading plugins...", `{"level":"info"}`, `{"method":"x","id":1.5}`, "[1]", chunk(strings.Repeat("a", 12<<20)))
	for i := range 5000 {
		agent.Say(chunk(fmt.Sprint(i)))
	}
	agent.Say(`{"id":` + prompt.Get("id").Raw + `,"result":{"stopReason":"end_turn"}}`)
	if got := len(rpctest.Next[engine.Wrote](agent).Text); got != 12<<20 {
		t.Fatalf("the long line came as %d bytes", got)
	}
	for i := range 5000 {
		if got := rpctest.Next[engine.Wrote](agent).Text; got != fmt.Sprint(i) {
			t.Fatalf("chunk %d is %q", i, got)
		}
	}
	if ended := rpctest.Next[engine.TurnEnded](agent); ended.Ending != engine.Completed {
		t.Errorf("the turn ended as %+v", ended)
	}
}

func TestHistoryReplayedAroundALoadIsNotNews(t *testing.T) {
	agent, p, started := starting(t, "hermes", engine.Launch{ConversationID: "s"})
	agent.Answer("initialize", hello)
	agent.Say(chunk("before"))
	agent.Answer("session/load", `"result":null`)
	if err := started(); err != nil {
		t.Fatal(err)
	}
	agent.Say(chunk("after"), `{"id":7,"method":"fs/read_text_file"}`)
	if code := agent.Hear().Get("error.code").Int(); code != jsonrpc2.CodeMethodNotFound {
		t.Errorf("an unknown request got the code %d", code)
	}
	if err := p.Send(engine.Input{Text: "Go"}); err != nil {
		t.Fatal(err)
	}
	agent.Say(chunk("new"))
	if got := rpctest.Next[engine.Wrote](agent).Text; got != "new" {
		t.Errorf("the first output is %q", got)
	}
}

func TestSignedOutAgentSaysHowToSignIn(t *testing.T) {
	agent, _, started := starting(t, "antigravity", engine.Launch{ConversationID: "s"})
	agent.Answer("initialize", `"result":{"protocolVersion":1,"agentCapabilities":{"sessionCapabilities":{"resume":{}}}}`)
	agent.Answer("session/resume", `"error":{"code":-32000,"message":"Authentication required"}`)
	if refusal := chat.AsRefusal(started()); refusal == nil || !strings.Contains(refusal.Message, "agy acp --login") {
		t.Errorf("got %v", refusal)
	}
}

func TestCursorIsAuthenticatedWhenItAsks(t *testing.T) {
	agent, _, started := starting(t, "cursor", engine.Launch{})
	agent.Answer("initialize", hello)
	agent.Answer("session/new", `"error":{"code":-32000,"message":"Authentication required"}`)
	method := agent.Answer("authenticate", `"result":{}`).Get("methodId").Str
	agent.Answer("session/new", `"result":{"sessionId":"s"}`)
	if err := started(); err != nil || method != "cursor_login" {
		t.Errorf("authenticated with %q: %v", method, err)
	}
}

func TestSignedOutCursorSaysHowToSignInThoughItNeverAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		agent, _, started := starting(t, "cursor", engine.Launch{})
		agent.Answer("initialize", hello)
		agent.Answer("session/new", `"error":{"code":-32000,"message":"Authentication required"}`)
		if refusal := chat.AsRefusal(started()); refusal == nil || !strings.Contains(refusal.Message, "cursor-agent login") {
			t.Errorf("got %v", refusal)
		}
	})
}

func TestConversationIsGivenUpOnlyWhenTheAgentHasLostIt(t *testing.T) {
	const (
		lists   = `"result":{"protocolVersion":1,"agentCapabilities":{"sessionCapabilities":{"resume":{},"list":{}}}}`
		passing = `"error":{"code":-32603,"message":"database is locked"}`
	)
	type answer struct{ method, members string }
	greet := answer{"initialize", lists}
	has, lacks := answer{"session/list", `"result":{"sessions":[{"sessionId":"s"}]}`}, answer{"session/list", `"result":{"sessions":[]}`}
	firstPage := answer{"session/list", `"result":{"sessions":[{"sessionId":"t"}],"nextCursor":"2"}`}
	for _, c := range []struct {
		name, provider, want string
		answers              []answer
	}{
		{"a passing error", "gemini", "refused", []answer{{"initialize", hello}, {"session/load", passing}}},
		{"a missing model", "gemini", "refused", []answer{{"initialize", hello}, {"session/load", `"error":{"code":-32603,"message":"Model not found"}`}}},
		{"not found", "cursor", "gone", []answer{{"initialize", hello}, {"session/load", `"error":{"code":-32602,"message":"Session \"s\" not found"}`}}},
		{"an error, and listed", "opencode", "refused", []answer{greet, {"session/resume", passing}, firstPage, has}},
		{"an error, and no list", "opencode", "refused", []answer{greet, {"session/resume", passing}, {"session/list", passing}}},
		{"an error, and not listed", "opencode", "gone", []answer{greet, {"session/resume", passing}, firstPage, lacks}},
		{"Hermes has it", "hermes", "open", []answer{greet, has, {"session/resume", `"result":{}`}}},
		{"Hermes has lost it", "hermes", "gone", []answer{greet, lacks}},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent, _, started := starting(t, c.provider, engine.Launch{ConversationID: "s"})
			for _, each := range c.answers {
				agent.Answer(each.method, each.members)
			}
			err, got := started(), "open"
			if errors.Is(err, engine.ErrConversationGone) {
				got = "gone"
			} else if err != nil {
				got = "refused"
			}
			if got != c.want {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestDecisionsReachTheAgentInItsOwnTerms(t *testing.T) {
	const (
		question = `"method":"cursor/ask_question","params":{"toolCallId":"c","questions":[{"id":"q","prompt":"Which?","allowMultiple":true,` +
			`"options":[{"id":"1","label":"Red"},{"id":"2","label":"Dark Red"},{"id":"3","label":"Blue"}]}]}`
		plan    = `"method":"cursor/create_plan","params":{"toolCallId":"c","name":"Plan","plan":"1. Do it"}`
		command = `"method":"session/request_permission","params":{"toolCall":{"toolCallId":"c","kind":"execute","title":"ls"},"options":[` +
			`{"optionId":"forever","kind":"allow_always"},{"optionId":"never","kind":"reject_always"},{"optionId":"once","kind":"allow_once"}]}`
	)
	answer := func(text string) chat.Decision {
		return chat.Decision{Verdict: chat.AllowOnce, Answers: map[string]string{"Which?": text}}
	}
	for _, c := range []struct {
		name, request string
		decision      chat.Decision
		want          string
	}{
		{"options", question, answer("Dark Red, Blue"), `{"answers":[{"questionId":"q","selectedOptionIds":["2","3"]}],"outcome":"answered"}`},
		{"own words", question, answer("Green"), `{"outcome":"skipped","reason":"The user answered: Which? Green"}`},
		{"plan accepted", plan, chat.Decision{Verdict: chat.AllowOnce}, `{"outcome":"accepted"}`},
		{"plan rejected", plan, chat.Decision{Verdict: chat.Deny, Note: "Smaller"}, `{"outcome":"rejected","reason":"Smaller"}`},
		{"a session grant is never the agent's always", command, chat.Decision{Verdict: chat.AllowSession}, `{"optionId":"once","outcome":"selected"}`},
		{"a denial is never the agent's never", command, chat.Decision{Verdict: chat.Deny}, `{"outcome":"cancelled"}`},
		{"an unknown verdict denies", command, chat.Decision{Verdict: "sure"}, `{"outcome":"cancelled"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent, p, _ := working(t, "cursor")
			agent.Say(`{"id":0,` + c.request + `}`)
			c.decision.PromptID = rpctest.Next[engine.Called](agent).Tool.Prompt.ID
			if err := p.Answer(c.decision); err != nil {
				t.Fatal(err)
			}
			if got := agent.Hear().Get("result.outcome").Raw; got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if err := p.Answer(c.decision); !errors.Is(err, engine.ErrAnswered) {
				t.Errorf("a second answer gave %v", err)
			}
		})
	}
}

func TestCursorsTasksAreMerged(t *testing.T) {
	agent, _, _ := working(t, "cursor")
	agent.Say(`{"method":"cursor/update_todos","params":{"todos":[{"id":"1","content":"A","status":"pending"},{"id":"2","content":"B","status":"pending"}]}}`,
		`{"method":"cursor/update_todos","params":{"merge":true,"todos":[{"id":"1","content":"A","status":"completed"}]}}`)
	rpctest.Next[engine.Called](agent)
	if got := fmt.Sprint(rpctest.Next[engine.Called](agent).Tool.Todos); got != "[{A completed} {B pending}]" {
		t.Errorf("got %s", got)
	}
}

func TestAFileThatTheAgentCannotTakeIsSavedUntilItEnds(t *testing.T) {
	_, p, prompt := working(t, "hermes", chat.File{Attachment: chat.Attachment{ID: "f", Name: "../../x.png", MediaType: "image/png"}, Data: []byte("pixels")})
	path := regexp.MustCompile(`path="(.*)"`).FindStringSubmatch(prompt.Get("params.prompt.0.text").Str)[1]
	if data, _ := os.ReadFile(path); string(data) != "pixels" || !strings.HasPrefix(path, p.engine.Scratch) {
		t.Errorf("%s holds %q", path, data)
	}
	p.Close(true)
	if _, err := os.Stat(path); err == nil {
		t.Error("the file outlived the process")
	}
}

func TestCachedInputIsCountedOnce(t *testing.T) {
	want := chat.Usage{Input: 100, CacheRead: 900, Output: 5}
	for _, report := range []string{
		`{"inputTokens":1000,"cachedReadTokens":900,"outputTokens":5,"totalTokens":1005}`,
		`{"inputTokens":100,"cachedReadTokens":900,"outputTokens":5,"totalTokens":1005}`,
	} {
		if got := usageOf(gjson.Parse(report)); got != want {
			t.Errorf("%s gave %+v", report, got)
		}
	}
}

func FuzzNoMessageBreaksTheEngine(f *testing.F) {
	f.Add("session/update", `{"sessionId":"s","update":{"sessionUpdate":"tool_call","kind":"edit","status":"failed","content":[{"type":"diff"}]}}`, true)
	f.Add("session/update", `{"sessionId":"s","update":{"sessionUpdate":"config_option_update","configOptions":[{"category":"mode","type":"select","options":[{"options":[]}]}]}}`, false)
	f.Add("session/request_permission", `{"toolCall":{"rawInput":{"todos":[1]}},"options":[{"kind":"allow_once"},{"kind":"allow_once"}]}`, true)
	f.Add("cursor/ask_question", `{"questions":[{"options":[{"label":""}]}]}`, true)
	f.Add("cursor/update_todos", `{"merge":true,"todos":[{"id":1}]}`, false)
	f.Fuzz(func(t *testing.T, method, body string, request bool) {
		agent, p, prompt := working(t, "cursor")
		rpctest.Feed(p, p.handle, method, body, request)
		agent.Say(`{"id":` + prompt.Get("id").Raw + `,"result":{}}`)
		rpctest.Next[engine.TurnEnded](agent)
	})
}
