package aside

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

func model(id string) provider.Model {
	claude, _ := provider.Find(provider.Claude)
	return claude.Model(id)
}

func warm() prospect {
	now := time.Now()
	return prospect{
		model: model("claude-opus-5-6"), now: now, added: 200,
		context: chat.Context{Sent: 100_000, Fresh: 800, CachedAt: now.Add(-time.Minute).UnixMilli(), CacheSeconds: 300},
	}
}

func TestPrice(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*prospect)
		usd    float64
	}{
		"warm":                {func(*prospect) {}, 0.02 + 0.005},
		"inside the margin":   {func(p *prospect) { p.now = p.now.Add(3*time.Minute + 31*time.Second) }, 0.505},
		"a clock set back":    {func(p *prospect) { p.now = p.now.Add(-time.Hour) }, 0.505},
		"an hour's cache":     {func(p *prospect) { p.context.CacheSeconds, p.now = 3600, p.now.Add(30*time.Minute) }, 0.02 + 0.008},
		"an hour's, expired":  {func(p *prospect) { p.context.CacheSeconds, p.now = 3600, p.now.Add(time.Hour) }, 0.808},
		"no cache":            {func(p *prospect) { p.context.CacheSeconds, p.context.CachedAt = 0, 0 }, 0.404},
		"other tools":         {func(p *prospect) { p.otherTools = true }, 0.505},
		"forks that miss":     {func(p *prospect) { p.forksMissing = true }, 0.505},
		"before any response": {func(p *prospect) { p.context = chat.Context{Fresh: 1800} }, 0.1},
		"a long-prompt tier":  {func(p *prospect) { p.model, p.otherModel = model("claude-haiku-5-5-20261001[1m]"), true }, 0.063125},
	} {
		p := warm()
		c.change(&p)
		if estimate, _ := p.price(); math.Abs(*estimate.USD-c.usd) > 1e-9 {
			t.Errorf("%s: the price is %f, want %f", name, *estimate.USD, c.usd)
		}
	}
}

func TestCheaperModelIsTheBestThatFitsTheWindowAndTheCap(t *testing.T) {
	models := []provider.Model{model("claude-fable-5-2"), model("claude-haiku-4-5"), model("unpriced"), model("claude-sonnet-5-6")}
	for _, c := range []struct {
		tokens int
		capUSD float64
		want   string
	}{{100_000, 0.5, "Sonnet 5.6"}, {100_000, 0.2, "Haiku 4.5"}, {100_000, 0.1, ""}, {300_000, 0.5, ""}} {
		p := warm()
		p.context.Sent = c.tokens
		if best, _, _ := p.cheaper(models, c.capUSD); best.Name != c.want {
			t.Errorf("%+v: the offer is %q", c, best.Name)
		}
	}
}

func TestOutcome(t *testing.T) {
	const snag, failed = "The aside hit a snag, but the answer above was kept. ", "The aside couldn't be completed. "
	for _, c := range []struct {
		ending      engine.Ending
		answered    bool
		state       chat.State
		remark, err string
	}{
		{engine.Completed, true, chat.Done, "", "none"},
		{engine.Completed, false, chat.Failed, failed + "The model gave no answer.", "fault"},
		{engine.Stopped, false, chat.Stopped, "", "none"},
		{engine.Failed, true, chat.Done, snag + "Why.", "none"},
		{engine.Failed, false, chat.Failed, failed + "Why.", "fault"},
		{engine.Refused, false, chat.Failed, failed + "Why.", "refusal"},
		{engine.OverBudget, true, chat.Done, snag + "It reached the $0.50 cost cap.", "none"},
		{engine.OverBudget, false, chat.Failed, failed + "Aside exceeded the $0.50 cost cap before answering.", "refusal"},
	} {
		got := outcomeOf(engine.TurnEnded{Ending: c.ending, Reason: "Why."}, c.answered, 0.5)
		kind := "none"
		if chat.AsRefusal(got.err) != nil {
			kind = "refusal"
		} else if got.err != nil {
			kind = "fault"
		}
		if got.state != c.state || kind != c.err || !strings.HasPrefix(got.remark, c.remark) || (c.remark == "") != (got.remark == "") {
			t.Errorf("%+v: the outcome is %+v", c, got)
		}
	}
}

func TestFollowUpHoldsTheNewestTwentyThatDidNotFail(t *testing.T) {
	rows := []chat.Message{{SidechainGroupID: "asked earlier", Role: chat.Agent, Text: "orphan"}}
	for i := range 25 {
		id := fmt.Sprint(i)
		rows = append(rows, chat.Message{SidechainGroupID: id, Role: chat.Operator, Text: "Q" + id + "."}, chat.Message{SidechainGroupID: id, Role: chat.Agent, Text: "A" + id + "."})
	}
	text := followUp(append(rows, chat.Message{SidechainGroupID: "x", Role: chat.Operator, State: chat.Failed, Text: "failed"}))
	if strings.Count(text, "<question>") != 20 || strings.Index(text, "Q5.") > strings.Index(text, "A24.") ||
		strings.Contains(text, "Q4.") || strings.Contains(text, "orphan") || strings.Contains(text, "failed") {
		t.Errorf("the text is %q", text)
	}
}
