package aside

import (
	"fmt"
	"math"
	"slices"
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

func warmInputs() priceInputs {
	now := time.Now()
	return priceInputs{
		model: model("claude-opus-5-6"), now: now, question: 200 - framingTokens,
		context: chat.Context{Sent: 100_000, Fresh: 800, CachedAt: now.Add(-time.Minute).UnixMilli(), CacheSeconds: 300},
	}
}

func TestPrice(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*priceInputs)
		usd, low float64
	}{
		"warm":                {func(*priceInputs) {}, 0.02 + 0.005, 0},
		"inside the margin":   {func(p *priceInputs) { p.now = p.now.Add(3*time.Minute + 31*time.Second) }, 0.505, 0.025},
		"a clock set back":    {func(p *priceInputs) { p.now = p.now.Add(-time.Hour) }, 0.505, 0},
		"an hour's cache":     {func(p *priceInputs) { p.context.CacheSeconds, p.now = 3600, p.now.Add(30*time.Minute) }, 0.02 + 0.008, 0},
		"an hour's, expired":  {func(p *priceInputs) { p.context.CacheSeconds, p.now = 3600, p.now.Add(time.Hour) }, 0.808, 0},
		"no cache":            {func(p *priceInputs) { p.context.CacheSeconds, p.context.CachedAt = 0, 0 }, 0.404, 0},
		"other tools":         {func(p *priceInputs) { p.cacheDoubt = "tools changed" }, 0.505, 0.025},
		"forks that miss":     {func(p *priceInputs) { p.forksMiss = true }, 0.505, 0.025},
		"before any response": {func(p *priceInputs) { p.context = chat.Context{Fresh: 1800} }, 0.12, 0},
		"a long-prompt tier":  {func(p *priceInputs) { p.model, p.otherModel = model("claude-haiku-5-5-20261001[1m]"), true }, 0.063125, 0},
		"a cloud's region":    {func(p *priceInputs) { p.context.Setup.Regional = true }, 0.0275, 0},
		"warmed by an aside":  {func(p *priceInputs) { p.context.CachedAt, p.cached, p.question = 1, cachedPrefix{Tokens: 100_000}, 200 }, 0.021, 0},
		"a picture, unscaled": {func(p *priceInputs) { p.context.Fresh, p.media = 0, 800 }, 0.025, 0},
		"a finer tokenizer": {func(p *priceInputs) {
			p.context.Setup.Model, p.context.Counted, p.otherModel = "claude-haiku-4-5", 800, true
		}, (100_800*3.4/2.5 + 200) * 5e-6, 0},
	} {
		p := warmInputs()
		c.change(&p)
		estimate, _ := p.price()
		low := 0.0
		if estimate.LowUSD != nil {
			low = *estimate.LowUSD
		}
		if math.Abs(*estimate.USD-c.usd) > 1e-5 || math.Abs(low-c.low) > 1e-5 {
			t.Errorf("%s: the price is %f to %f, want %f to %f", name, low, *estimate.USD, c.low, c.usd)
		}
	}
}

func TestCheaperModelIsTheBestThatFitsTheWindowAndTheCap(t *testing.T) {
	models := []provider.Model{model("claude-fable-5-2"), model("claude-haiku-4-5"), model("unpriced"), model("claude-sonnet-5-6")}
	for _, c := range []struct {
		tokens int
		capUSD float64
		want   string
	}{{100_000, 0.5, "Sonnet 5.6"}, {100_000, 0.2, "Haiku 4.5"}, {100_000, 0.05, ""}, {300_000, 0.5, ""}} {
		p := warmInputs()
		p.context.Sent, p.context.Setup.Model = c.tokens, p.model.ID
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
		{engine.OverBudget, false, chat.Failed, failed + "It reached the $0.50 cost cap.", "refusal"},
	} {
		got := outcomeOf(ending{TurnEnded: engine.TurnEnded{Ending: c.ending, Reason: "Why."}, answered: c.answered, ceiling: 0.5, spent: 0.51})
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
	rows = append(rows, chat.Message{SidechainGroupID: "x", Role: chat.Operator, State: chat.Failed, Text: "failed"})
	text := strings.Join(layOut(exchangesOf(rows), "", nil, true).preamble.texts(), "")
	if strings.Count(text, "<question>") != 20 || strings.Index(text, "Q5.") > strings.Index(text, "A24.") ||
		strings.Contains(text, "Q4.") || strings.Contains(text, "orphan") || strings.Contains(text, "failed") {
		t.Errorf("the text is %q", text)
	}
}

func TestPreambleKeepsTheBlocksThatAreCached(t *testing.T) {
	var exchanges []exchange
	for i := range 23 {
		exchanges = append(exchanges, exchange{fmt.Sprint(i), fmt.Sprint("exchange ", i)})
	}
	cachedUpTo := func(count int) cachedPrefix {
		p := preamble(slices.Collect(slices.Chunk(exchanges[:count], 1)))
		return cachedPrefix{Key: prefixKey("setup", p), Blocks: p.groupIDs(), Tokens: 1000 + count}
	}
	withoutSecond := slices.Delete(slices.Clone(exchanges[:5]), 1, 2)
	for name, c := range map[string]struct {
		exchanges          []exchange
		setup              string
		conversationCached bool
		blocks, uncached   int
	}{
		"one more":                        {exchanges[:4], "setup", true, 4, 1},
		"two more":                        {exchanges[:5], "setup", true, 4, 2},
		"the main thread has moved":       {exchanges[:4], "other", true, 1, 4},
		"one was deleted":                 {withoutSecond, "setup", true, 2, 3},
		"too many, and cheap to drop":     {exchanges, "setup", true, 1, 20},
		"too many, but dear to drop them": {exchanges, "setup", false, 23, 1},
	} {
		prefixes := []cachedPrefix{cachedUpTo(22)}
		if len(c.exchanges) < 20 {
			prefixes = []cachedPrefix{cachedUpTo(1), cachedUpTo(3)}
		}
		got := layOut(c.exchanges, c.setup, prefixes, c.conversationCached)
		if len(got.preamble) != c.blocks || len(got.uncached) != c.uncached {
			t.Errorf("%s: the blocks are %v, with %d uncached", name, got.preamble.groupIDs(), len(got.uncached))
		}
	}
}

func TestWhenTheMeterStopsAResponse(t *testing.T) {
	rate := model("claude-opus-5-6").Rate
	cheap, dear := chat.Usage{CacheRead: 50_000}, chat.Usage{CacheWrite: 50_000}
	streaming, truncated := engine.Billed{Estimated: true}, engine.Billed{Truncated: true}
	for name, c := range map[string]struct {
		expected, actual chat.Usage
		longest, output  int
		response         engine.Billed
		stop             bool
	}{
		"the bound will end it":               {cheap, cheap, 128_000, 25_000, streaming, false},
		"the bound has ended it":              {cheap, cheap, 128_000, 25_500, truncated, true},
		"truncated with room to go on":        {dear, cheap, 128_000, 13_500, truncated, false},
		"dearer input, under the cap":         {cheap, dear, 128_000, 12_000, streaming, false},
		"dearer input, at the cap":            {cheap, dear, 128_000, 12_600, streaming, true},
		"no bound, at the cap":                {cheap, cheap, 0, 24_600, streaming, true},
		"a whole answer past the cap":         {cheap, cheap, 0, 24_600, engine.Billed{Finished: true}, false},
		"an ordinary answer after a surprise": {cheap, chat.Usage{CacheWrite: 200_000}, 128_000, 2000, streaming, false},
		"a longer one":                        {cheap, chat.Usage{CacheWrite: 200_000}, 128_000, 2500, streaming, true},
		"cut off with room for a retry":       {cheap, cheap, 128_000, 10_000, engine.Billed{CutOff: true}, false},
		"cut off with none":                   {cheap, cheap, 128_000, 20_000, engine.Billed{CutOff: true}, true},
	} {
		m := newMeter(rate, 0.5, engine.OutputBounds{First: c.longest, Continuations: 3}, c.expected)
		c.response.Usage = c.actual
		c.response.Usage.Output = c.output
		m.record(c.response, rate.Cost(c.response.Usage))
		if got := m.mustStop(c.response); got != c.stop {
			t.Errorf("%s: stopping is %v", name, got)
		}
	}
}
