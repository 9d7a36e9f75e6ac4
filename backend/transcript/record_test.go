package transcript

import (
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func said(role chat.Role, text string) chat.Message {
	return chat.Message{Role: role, Kind: chat.Text, Text: text}
}

func TestSeedLeavesOutAsidesThatTheQueryLetThrough(t *testing.T) {
	question, answer := said(chat.Operator, "side question"), said(chat.Agent, "side answer")
	question.SidechainGroupID, answer.SidechainGroupID = "group", "group"
	seed := Seed([]chat.Message{said(chat.Operator, "first"), question, answer, said(chat.Agent, "second")})
	if !strings.Contains(seed, "User: first\n\nAssistant: second") || strings.Contains(seed, "side") {
		t.Errorf("the seed is %q", seed)
	}
}

func TestSeedStartsAfterAClear(t *testing.T) {
	rows := []chat.Message{said(chat.Operator, "forgotten"), {Role: chat.System, Kind: chat.Cleared}}
	if seed := Seed(rows); seed != "" {
		t.Errorf("the seed is %q", seed)
	}
}

func TestSeedKeepsTheNewestThatFits(t *testing.T) {
	rows := []chat.Message{said(chat.Operator, "oldest")}
	for range 100 {
		rows = append(rows, said(chat.Agent, strings.Repeat("long ", 2000)))
	}
	seed := Seed(append(rows, said(chat.Operator, "newest")))
	if len(seed) > seedBytes+1000 || strings.Contains(seed, "oldest") || !strings.Contains(seed, "newest") || !strings.Contains(seed, "left out") {
		t.Errorf("the seed has %d bytes, and begins %q", len(seed), seed[:300])
	}
}
