package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

func TestArguments(t *testing.T) {
	resumed := engine.Launch{ConversationID: "old", Choices: chat.Choices{Model: "--help", Effort: "low", PermissionMode: "plan"}}
	for want, got := range map[string]invocation{
		"--session-id=new": mainInvocation(engine.Launch{}, "new"),
		"--resume=old --model=--help --effort=low --permission-mode=plan": mainInvocation(resumed, "old"),
		"--resume=old --fork-session --session-id=new --no-session-persistence": forkInvocation(
			engine.ForkPlan{Launch: engine.Launch{ConversationID: "old"}}, "new"),
		"--resume=old --fork-session --session-id=new --model=--help --effort=low --permission-mode=plan --no-session-persistence --max-budget-usd 0.000001": forkInvocation(
			engine.ForkPlan{Launch: resumed, BudgetUSD: 1e-6}, "new"),
	} {
		if args := strings.Join(got.args, " "); args != want {
			t.Errorf("got  %s\nwant %s", args, want)
		}
	}
}

func TestOnlyAThinkingBudgetKeepsOutputUnbounded(t *testing.T) {
	for model, want := range map[string]int{
		"claude-opus-5-6": 128_000, "claude-sonnet-4-6[1m]": 128_000, "claude-haiku-4-5": 0, "claude-sonnet-4-5-20250929": 0, "claude-opus-4": 0,
	} {
		if got := New(Config{}).OutputBounds(model).First; got != want {
			t.Errorf("%s: the longest output is %d", model, got)
		}
	}
}

func TestEntryCountsOnlyOnceItsLineIsWhole(t *testing.T) {
	config := t.TempDir()
	e := New(Config{Host: child.NewHost([]string{"CLAUDE_CONFIG_DIR=" + config})})
	path := filepath.Join(config, "projects", "elsewhere", "id.jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 300<<10)
	for content, want := range map[string]bool{
		`{"uuid":"tip"}` + "\n": true, `{"uuid":"tip","more":"` + long: false, `{"parentUuid":"tip"}` + "\n": false,
		`{"uuid":"tip"}` + "\n" + long: true, long + `{"uuid":"tip"}` + "\n" + long[:128<<10-8]: true,
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := e.Holds("/project", "id", "tip"); got != want {
			t.Errorf("%.40s (%d bytes): got %v", content, len(content), got)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(`{"type":"system","subtype":"init","session_id":"s","model":"m"}
{"type":"stream_event","event":{"type":"message_start","message":{"id":"a","usage":{"input_tokens":5,"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_1h_input_tokens":9}}}}}
{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"hi"}}}
{"type":"stream_event","event":{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":2}}}
{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"hi"},{"type":"tool_use","id":"t","name":"TaskCreate","input":{"subject":"s"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"ok"}]},"tool_use_result":{"task":{"id":"1"},"structuredPatch":[{"lines":["+a"]}]}}
{"type":"system","subtype":"status","status":"compacting"}
{"type":"system","subtype":"compact_boundary","compact_metadata":{"pre_tokens":9,"post_tokens":3}}
{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1}}
{"type":"result","is_error":true,"errors":["no"],"modelUsage":{"m":{"inputTokens":99}}}`)
	f.Add(`{"type":"assistant","error":"unknown","message":{"model":"<synthetic>","content":[{"type":"text","text":"API Error"}]}}`)
	f.Fuzz(func(t *testing.T, stream string) {
		d := newDecoder("/project", func(event engine.Event) {
			if billed, ok := event.(engine.Billed); ok {
				if u := billed.Usage; min(u.Input, u.CacheRead, u.CacheWrite, u.CacheWriteHour, u.Output) < 0 {
					t.Errorf("a negative bill: %+v", u)
				}
			}
			if _, err := json.Marshal(event); err != nil {
				t.Errorf("%+v cannot reach the window: %v", event, err)
			}
		}, func(_ string, _ object, then func(gjson.Result)) { then(gjson.Parse(stream)) })
		for line := range strings.Lines(stream) {
			message := gjson.Parse(line)
			d.decode(message)
			grantOf(message, wire.ToolOf(message.Get("tool_name").Str, message.Get("input"), "/project").Kind)
			if message.Get("type").Str == "result" {
				d.result(message)
			}
		}
	})
}
