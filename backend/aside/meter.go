package aside

import (
	"cmp"
	"math"
	"sort"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// Output bounds, in tokens.
const (
	// ordinaryAnswer is what the first response may always write.
	ordinaryAnswer = 2048
	// surelyLonger is an estimate that no ordinary answer reaches.
	surelyLonger = 2400
	// laterAnswer is the highest bound after the first request. The engine passes those on unchecked, and every model takes this one.
	laterAnswer = 32_000
	// subagentAnswer bounds a subagent, whose output does not stream and so cannot be metered.
	subagentAnswer = 4096
	// subagentOpening is about what a subagent's first request carries.
	subagentOpening = 20_000
)

// Shares of the ceiling.
const (
	// aim is where max_tokens is put. The stream is cut at the ceiling, and this catches output that is not streamed.
	aim = 1.1
	// promise is what no request may put at risk, but for the first one's ordinary answer.
	promise = 1.2
)

// meter adds up what an aside costs, and decides how far it may go. The engine's own budget is
// checked only after a response, however long that is.
type meter struct {
	// rate is nil, or ceiling 0, for an aside with no bound.
	rate    *provider.Rate
	ceiling float64
	// limit is the bound on output that the engine now has, and longest the highest that it takes. 0 means none.
	limit, longest int
	responses      map[string]charge
	// own and side are the newest usage of the fork's own thread and of a subagent.
	own, side chat.Usage
	// reserved holds the most that each subagent request on its way can cost.
	reserved []float64
}

type charge struct {
	usage chat.Usage
	usd   float64
}

func newMeter(rate *provider.Rate, ceiling float64, longest int, input chat.Usage) *meter {
	m := &meter{rate: rate, ceiling: ceiling, longest: longest, responses: map[string]charge{}}
	if m.bounded() {
		m.limit = min(longest, max(ordinaryAnswer, m.room(aim, input)))
	}
	return m
}

func (m *meter) bounded() bool { return m.rate != nil && m.ceiling > 0 }

func (m *meter) total() (sum charge) {
	for _, response := range m.responses {
		sum = charge{sum.usage.Plus(response.usage), sum.usd + response.usd}
	}
	return sum
}

// attempts is how many responses the engine runs together, unasked, when each is cut off by its bound.
const attempts = 4

// room is the bound on output that keeps a request within a share of the ceiling; 0 if the input alone
// is too much. Room for more than the longest response is split among the attempts.
func (m *meter) room(share float64, input chat.Usage) int {
	left := share*m.ceiling - m.total().usd
	for _, usd := range m.reserved {
		left -= usd
	}
	cost := func(responses, output int) (usd float64) {
		for usage := input; responses > 0; responses-- {
			usage.Output = output
			usd += m.rate.Cost(usage)
			usage = following(usage, 0)
		}
		return usd
	}
	longest := cmp.Or(m.longest, math.MaxInt32)
	for responses := 1; responses <= attempts; responses++ {
		if cost(responses, longest) > left {
			return sort.Search(longest, func(output int) bool { return cost(responses, output+1) > left })
		}
	}
	return longest
}

// take records a response's cost so far. It returns what that adds, and whether the aside must end now.
func (m *meter) take(billed engine.Billed, usd float64) (added float64, over bool) {
	before, seen := m.responses[billed.ResponseID]
	m.responses[billed.ResponseID] = charge{billed.Usage, usd}
	if !billed.Side {
		m.own = billed.Usage
	} else if m.side = billed.Usage; !seen && len(m.reserved) > 0 {
		m.reserved = m.reserved[1:]
	}
	if added = usd - before.usd; !m.bounded() || m.total().usd < m.ceiling {
		return added, false
	}
	// A request that nobody was asked about, or a subagent's, is owed no answer.
	unasked := billed.Side || !seen && len(m.responses) > 1 && m.total().usd > promise*m.ceiling
	return added, unasked || billed.Usage.Output >= surelyLonger || !billed.Estimated && m.limit > 0 && billed.Usage.Output >= m.limit
}

// following is the input of the request that comes after one, with so many tokens added.
func following(last chat.Usage, added int) chat.Usage {
	added += last.Output
	switch {
	case last.Input == last.Prompt():
		return chat.Usage{Input: last.Input + added}
	case last.CacheWriteHour > 0:
		return chat.Usage{CacheRead: last.Prompt() - last.Input, CacheWriteHour: last.Input + added}
	}
	return chat.Usage{CacheRead: last.Prompt() - last.Input, CacheWrite: last.Input + added}
}

// admit decides on a further request, and returns the bound on its output.
func (m *meter) admit(pause engine.Paused) (limit int, allowed bool) {
	if !m.bounded() {
		return 0, true
	}
	m.longest = min(m.longest, laterAnswer)
	own := pause.Agent == "" && !pause.Spawning
	input := following(m.side, pause.Added)
	if own {
		// The fork's own thread waits for its subagents, so none is on its way.
		input, m.reserved = following(m.own, pause.Added), nil
	} else if pause.Spawning {
		input = chat.Usage{CacheWrite: subagentOpening + pause.Added}
	}
	if m.room(1, input) <= 0 {
		return 0, false
	}
	if own {
		return min(m.longest, max(m.room(aim, input), min(ordinaryAnswer, m.room(promise, input)))), true
	}
	input.Output = min(subagentAnswer, m.room(aim, input))
	m.reserved = append(m.reserved, m.rate.Cost(input))
	return min(m.longest, input.Output), true
}
