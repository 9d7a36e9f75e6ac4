package aside

import (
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
	// longest is the CLI's default for most models. Another value would change their thinking budget, and void the cache.
	longest = 32_000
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
	// limit is the bound on output that the engine now has.
	limit     int
	responses map[string]charge
	// own and side are the newest usage of the fork's own thread and of a subagent.
	own, side chat.Usage
	// reserved holds the most that each subagent request on its way can cost.
	reserved []float64
}

type charge struct {
	usage chat.Usage
	usd   float64
}

func newMeter(rate *provider.Rate, ceiling float64, input chat.Usage) *meter {
	m := &meter{rate: rate, ceiling: ceiling, responses: map[string]charge{}}
	if m.bounded() {
		m.limit = max(ordinaryAnswer, m.room(aim, input))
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

// room is the output that a request can have within a share of the ceiling. It is negative if the input alone is too much.
func (m *meter) room(share float64, input chat.Usage) int {
	left := share*m.ceiling - m.total().usd - m.rate.Cost(input)
	for _, usd := range m.reserved {
		left -= usd
	}
	bare := m.rate.Cost(input)
	input.Output = 1000
	perToken := (m.rate.Cost(input) - bare) / 1000
	switch {
	case left < 0:
		return -1
	case left >= longest*perToken:
		return longest
	}
	return int(left / perToken)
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
	return added, unasked || billed.Usage.Output >= surelyLonger || !billed.Estimated && billed.Usage.Output >= m.limit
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

// afterLongest bounds the request by which the engine, unasked, continues a response that reached the longest bound.
func (m *meter) afterLongest() int {
	cut := m.own
	cut.Output = longest
	return min(longest, max(ordinaryAnswer, m.roomAfter(m.rate.Cost(cut)-m.rate.Cost(m.own), following(cut, 0))))
}

func (m *meter) roomAfter(usd float64, input chat.Usage) int {
	return m.room(aim-usd/m.ceiling, input)
}

// admit decides on a further request, and returns the bound on its output.
func (m *meter) admit(pause engine.Paused) (limit int, allowed bool) {
	if !m.bounded() {
		return 0, true
	}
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
		return max(m.room(aim, input), min(ordinaryAnswer, m.room(promise, input))), true
	}
	input.Output = min(subagentAnswer, m.room(aim, input))
	m.reserved = append(m.reserved, m.rate.Cost(input))
	return input.Output, true
}
