package codex

import (
	"context"
	"errors"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc/rpctest"
)

// asked returns a process that has asked for a turn, which has yet to start.
func asked(t testing.TB) (*rpctest.Agent, *process) {
	agent := rpctest.New(t)
	p := newProcess(Engine{}, agent)
	t.Cleanup(func() { p.Close(true) })
	p.thread = "t"
	if err := errors.Join(p.Begin(t.Context(), engine.Launch{}, agent.Sink, func(context.Context) error { return nil }), p.Send(engine.Input{Text: "Go"})); err != nil {
		t.Fatal(err)
	}
	agent.Answer("turn/start", `"result":{}`)
	return agent, p
}

func TestAStopBeforeTheTurnHasAnIDIsNotLost(t *testing.T) {
	agent, p := asked(t)
	if err := p.Interrupt(); err != nil {
		t.Fatal(err)
	}
	agent.Say(`{"method":"turn/started","params":{"threadId":"t","turn":{"id":"first"}}}`)
	if got := agent.Answer("turn/interrupt", `"result":{}`).Get("turnId").Str; got != "first" {
		t.Errorf("interrupted the turn %q", got)
	}
}

func TestASubagentWritesUnderItsCallAndEndsNoTurn(t *testing.T) {
	agent, _ := asked(t)
	agent.Say(`{"method":"item/started","params":{"threadId":"t","item":{"type":"collabAgentToolCall","id":"call","receiverThreadIds":["sub"]}}}`,
		`{"method":"item/agentMessage/delta","params":{"threadId":"sub","itemId":"m","delta":"Found it"}}`,
		`{"method":"turn/completed","params":{"threadId":"sub","turn":{"status":"completed"}}}`,
		`{"method":"turn/completed","params":{"threadId":"t","turn":{"status":"interrupted"}}}`)
	if wrote := rpctest.Next[engine.Wrote](agent); wrote.ParentID != "call" {
		t.Errorf("the subagent wrote %+v", wrote)
	}
	if ended := rpctest.Next[engine.TurnEnded](agent); ended.Ending != engine.Stopped {
		t.Errorf("the turn ended as %+v", ended)
	}
}

func TestEveryKindOfRequestGetsItsKindOfAnswer(t *testing.T) {
	yes, no := chat.Decision{Verdict: chat.AllowOnce, Answers: map[string]string{"Which?": "Red"}}, chat.Decision{Verdict: chat.Deny}
	const permissions = `"item/permissions/requestApproval","params":{"permissions":{"network":{"enabled":true}}}`
	const confirmation = `"mcpServer/elicitation/request","params":{"mode":"form","message":"Run it?"}`
	for _, c := range []struct {
		request  string
		decision chat.Decision
		want     string
	}{
		{permissions, yes, `{"permissions":{"network":{"enabled":true}},"scope":"turn"}`},
		{permissions, no, `{"permissions":{},"scope":"turn"}`},
		{confirmation, yes, `{"action":"accept","content":{}}`},
		{confirmation, no, `{"action":"decline"}`},
		{`"item/tool/requestUserInput","params":{"questions":[{"id":"q","question":"Which?"}]}`, yes, `{"answers":{"q":{"answers":["Red"]}}}`},
	} {
		agent, p := asked(t)
		agent.Say(`{"id":0,"method":` + c.request + `}`)
		c.decision.PromptID = rpctest.Next[engine.Called](agent).Tool.Prompt.ID
		if err := p.Answer(c.decision); err != nil {
			t.Fatal(err)
		}
		if got := agent.Hear().Get("result").Raw; got != c.want {
			t.Errorf("%s got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestOnlyTheSystemShellIsHiddenFromACommand(t *testing.T) {
	for command, want := range map[string]string{`/bin/bash -lc 'ls -a'`: "ls -a", `./bash -lc 'ls -a'`: `./bash -lc 'ls -a'`} {
		if got := commandOf(gjson.Parse(`{"command":"` + command + `"}`)); got.Subject != want || got.Input != command {
			t.Errorf("%s is shown as %+v", command, got)
		}
	}
}

func FuzzNoMessageBreaksTheEngine(f *testing.F) {
	f.Add("item/completed", `{"threadId":"t","item":{"type":"fileChange","changes":[{"kind":{"type":"update","move_path":"b"}}]}}`, false)
	f.Add("item/commandExecution/requestApproval", `{"command":"/bin/sh -c 'a","networkApprovalContext":{"host":"h"}}`, true)
	f.Add("item/tool/requestUserInput", `{"questions":[{"options":[1]}]}`, true)
	f.Add("thread/tokenUsage/updated", `{"threadId":"t","tokenUsage":{"total":{"totalTokens":1},"last":{"inputTokens":-1}}}`, false)
	f.Add("error", `{"threadId":"t","willRetry":true,"error":{"message":"{\"message\":\"{}\"}"}}`, false)
	f.Fuzz(func(t *testing.T, method, body string, request bool) {
		agent, p := asked(t)
		rpctest.Feed(p, p.handle, method, body, request)
		agent.Say(`{"method":"turn/completed","params":{"threadId":"t","turn":{"status":"completed"}}}`)
		rpctest.Next[engine.TurnEnded](agent)
	})
}
