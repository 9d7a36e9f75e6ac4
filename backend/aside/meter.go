package aside

import (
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
	// pastOrdinaryAnswer is an estimated size at which a response is surely longer than that.
	pastOrdinaryAnswer = 2400
	// shortestAnswer is the least room that makes a further request worth its price.
	shortestAnswer = 200
)

// Shares of the ceiling.
const (
	// aimedShare is where a response's bound is put. Past the ceiling, the engine's own budget keeps it from asking the model to go on.
	aimedShare = 1.04
	// toleratedShare is how far a bound may be off before it is changed, which takes a little time.
	toleratedShare = 0.02
	// worstShare is the most that an aside may cost, unless its first response is only an ordinary answer.
	worstShare = 1.08
)

// mostBreaks is how many broken requests are retried.
const mostBreaks = 2

// meter adds up what an aside costs, and decides how far it may go.
//
// The engine asks before it sends tools' results, but not before it carries on a response that was cut
// off or truncated. So as each response begins, the engine is given the bound that would be right after
// the dearest end of it.
type meter struct {
	// rate is nil, or ceiling 0, for an aside with no cap.
	rate    *provider.Rate
	ceiling float64
	bounds  engine.OutputBounds
	// limit is the bound that the engine has for its next request. 0 means none.
	limit int
	// next is the input that the next request is expected to carry.
	next chat.Usage
	// margin is the part of its price that allows for text that makes more tokens than expected.
	margin    float64
	responses map[string]charge
	// ownResponses counts those of the fork's own thread, and currentLimit is the bound on the newest.
	ownResponses, currentLimit int
	// forTools is set aside for the requests that running tools make, and forUnanswered for one that may have been billed unseen.
	forTools, forUnanswered float64
	unanswered              int
	// held is set while the engine can make no request that costs anything.
	held bool
	// awaited is set from a request until its response begins.
	awaited bool
}

type charge struct {
	engine.Billed
	usd float64
}

func newMeter(rate *provider.Rate, ceiling float64, bounds engine.OutputBounds, input chat.Usage) *meter {
	m := &meter{rate: rate, ceiling: ceiling, bounds: bounds, next: input, responses: map[string]charge{}}
	if m.capped() {
		m.limit = min(bounds.First, max(ordinaryAnswer, m.limitWithin(bounds.First)))
	}
	return m
}

func (m *meter) capped() bool { return m.rate != nil && m.ceiling > 0 }

func (m *meter) total() (usage chat.Usage, usd float64) {
	for _, response := range m.responses {
		usage = usage.Plus(response.Usage)
		usd += response.usd
	}
	return usage, usd
}

// committed is what has been spent or set aside.
func (m *meter) committed() float64 {
	_, spent := m.total()
	return spent + m.forTools + m.forUnanswered
}

// needed is what the aside will have cost once its next request has been read.
func (m *meter) needed() float64 { return m.committed() + m.rate.Cost(m.next) }

// outputPrice is that of one token of the next response.
func (m *meter) outputPrice() float64 {
	const many = 1000
	withOutput := m.next
	withOutput.Output = many
	return (m.rate.Cost(withOutput) - m.rate.Cost(m.next)) / many
}

// goingOnCost is the price of asking the model to go on from a response with this input and output.
func (m *meter) goingOnCost(input chat.Usage, output int) float64 {
	input.Output = output
	return m.rate.Cost(inputAfter(input))
}

// outputWithin is the output that keeps the next request within a share of the ceiling; 0 if its input alone is too much.
func (m *meter) outputWithin(share float64) int {
	left := share*m.ceiling - m.needed()
	if left <= 0 {
		return 0
	}
	return int(min(left/m.outputPrice(), math.MaxInt32))
}

// affordsMore reports whether a further request is worth making.
func (m *meter) affordsMore() bool { return !m.capped() || m.outputWithin(1) >= shortestAnswer }

// limitWithin is the bound for the next request, if the engine takes none above longest.
func (m *meter) limitWithin(longest int) int {
	limit := m.outputWithin(min(worstShare, aimedShare+m.margin/m.ceiling))
	// A response that ends below the ceiling is carried on, and is read again for that.
	responses := 1.0
	rereads := 1.0
	switch {
	case m.margin > (worstShare-1)*m.ceiling:
		// The input is too uncertain to be sure that the response will pass the ceiling.
		rereads = float64(m.bounds.Continuations)
		responses = rereads + 1
	case limit <= longest:
		return limit
	}
	return sort.Search(longest, func(output int) bool {
		output++
		return m.needed()+responses*float64(output)*m.outputPrice()+rereads*m.goingOnCost(m.next, output) > aimedShare*m.ceiling
	})
}

// admittedLimit is the bound for a request that the engine has asked about.
func (m *meter) admittedLimit() int {
	longest := m.bounds.Later
	return min(longest, max(shortestAnswer, m.limitWithin(longest)))
}

// unaskedLimit is the bound for a request that carries on from a response, should that reach its own bound.
func (m *meter) unaskedLimit(response chat.Usage) int {
	left := aimedShare*m.ceiling - m.costAtLimit(response) - m.goingOnCost(response, m.currentLimit)
	// If the response is cut off early, this bound is too low. The next response is then short, and the one after it gets the rest.
	least := toleratedShare * m.ceiling
	return min(m.bounds.Later, max(1, int(min(max(left, least)/m.outputPrice(), math.MaxInt32))))
}

// costAtLimit is what the aside will have cost if a streaming response reaches its bound.
func (m *meter) costAtLimit(response chat.Usage) float64 {
	return m.committed() + float64(max(0, m.currentLimit-response.Output))*m.outputPrice()
}

// mustHold reports whether the aside could not afford to carry on from a streaming response.
func (m *meter) mustHold(response chat.Usage) bool {
	cutOffNow := m.committed() + m.goingOnCost(response, response.Output)
	atLimit := m.costAtLimit(response)
	truncated := atLimit + m.goingOnCost(response, m.currentLimit)
	// After thinking alone, the engine changes the end of the request, which is then written to the cache again.
	rewrite := 0.0
	if m.ownResponses > 1 {
		rewrite = m.rate.Cost(chat.Usage{CacheWrite: response.CacheWrite, CacheWriteHour: response.CacheWriteHour})
	}
	stoppedByBudget := atLimit >= m.ceiling
	tooDearIfCutOff := cutOffNow+rewrite > aimedShare*m.ceiling
	tooDearIfTruncated := !stoppedByBudget && truncated+rewrite > aimedShare*m.ceiling
	return tooDearIfCutOff || tooDearIfTruncated
}

// closeEnough reports whether a bound will do in place of the one that is wanted.
func (m *meter) closeEnough(limit, wanted int) bool {
	if !m.capped() {
		return true
	}
	gap := math.Abs(float64(limit - wanted))
	return gap*m.outputPrice() <= toleratedShare*m.ceiling && gap <= float64(wanted)/4
}

// record takes in a response's cost so far, and returns what that adds.
func (m *meter) record(billed engine.Billed, usd float64) (added float64) {
	before, seen := m.responses[billed.ResponseID]
	m.responses[billed.ResponseID] = charge{billed, usd}
	if billed.Side {
		return usd - before.usd
	}
	if !seen {
		m.ownResponses++
		m.awaited = false
		m.currentLimit = m.limit
		// Had the unanswered request been billed, it would have filled the cache. This one missed the cache, so it was not.
		if billed.Usage.CacheRead < m.next.CacheRead/2 {
			m.forUnanswered = 0
		}
	}
	m.next = inputAfter(billed.Usage)
	m.margin = 0
	return usd - before.usd
}

// heldToBound keeps a guess at the first response's output within its bound. That bound was set
// before the question was asked, so it is surely in force, whereas a later one may still be on its way.
func (m *meter) heldToBound(response engine.Billed) engine.Billed {
	_, seen := m.responses[response.ResponseID]
	isFirst := seen && !response.Side && m.ownResponses == 1
	if isFirst && response.Estimated && m.currentLimit > 0 {
		response.Usage.Output = min(response.Usage.Output, m.currentLimit)
	}
	return response
}

// expectedFromCache is how much of a response's input counts as cached until the service has said.
func (m *meter) expectedFromCache(response engine.Billed) int {
	if before, seen := m.responses[response.ResponseID]; seen {
		return before.Usage.CacheRead
	}
	return m.next.CacheRead
}

// inputAfter is the input of a request that adds only its response to the one before.
func inputAfter(last chat.Usage) chat.Usage {
	cached := last.Prompt() - last.Input
	switch {
	case cached == 0:
		return chat.Usage{Input: last.Input + last.Output}
	case last.CacheWriteHour > 0:
		return chat.Usage{CacheRead: cached, CacheWriteHour: last.Input + last.Output}
	}
	return chat.Usage{CacheRead: cached, CacheWrite: last.Input + last.Output}
}

// addResults takes in the tools' results that the next request carries, by the fewest and the
// most tokens that they may make. What the tools spent has been recorded.
func (m *meter) addResults(fewest, most int) {
	m.forTools = 0
	m.addInput(fewest)
	before := m.needed()
	m.addInput(most - fewest)
	m.margin = m.needed() - before
}

func (m *meter) addInput(tokens int) {
	switch {
	case m.next.CacheWriteHour > 0:
		m.next.CacheWriteHour += tokens
	case m.next.CacheRead > 0:
		m.next.CacheWrite += tokens
	default:
		m.next.Input += tokens
	}
}

// reserve sets money aside for a tool's own request, if that leaves enough to go on with.
func (m *meter) reserve(usd float64) bool {
	m.forTools += usd
	if !m.affordsMore() {
		m.forTools -= usd
		return false
	}
	return true
}

// noteUnanswered allows for a request that may have been read and billed, though no response came.
func (m *meter) noteUnanswered() {
	m.unanswered++
	if m.capped() && m.forUnanswered == 0 {
		m.forUnanswered = m.rate.Cost(m.next)
		m.next = inputAfter(m.next)
	}
}

// brokeTooOften reports whether a capped aside should give up on its connection.
func (m *meter) brokeTooOften() bool {
	breaks := m.unanswered
	for _, response := range m.responses {
		if response.CutOff {
			breaks++
		}
	}
	return m.capped() && breaks > mostBreaks
}

// estimated reports whether part of the total is a guess, since the service's own count never came.
func (m *meter) estimated(completed bool) bool {
	for _, response := range m.responses {
		// A subagent's output is counted when the aside completes.
		uncountedSubagent := response.Side && !completed && !m.capped()
		if response.Estimated || uncountedSubagent {
			return true
		}
	}
	return m.unanswered > 0
}

// mustStop reports whether the aside has to end now, given the response that was just recorded.
func (m *meter) mustStop(response engine.Billed) bool {
	switch {
	case !m.capped() || response.Side:
		return false
	case response.Truncated:
		// Otherwise the engine has already asked the model to go on.
		return m.held || m.committed() >= m.ceiling
	case response.CutOff:
		return m.held || !m.affordsMore()
	case response.Finished, m.withinOrdinaryAnswer(response):
		return false
	}
	return m.streamMustBeCut(response)
}

// withinOrdinaryAnswer reports whether this is the first response, and no longer than it may always be.
func (m *meter) withinOrdinaryAnswer(response engine.Billed) bool {
	boundKeepsItShort := m.currentLimit > 0 && m.currentLimit <= pastOrdinaryAnswer
	return m.ownResponses == 1 && (boundKeepsItShort || response.Usage.Output < pastOrdinaryAnswer)
}

// streamMustBeCut leaves a response to its bound where that is safe, since the service then counts it exactly.
func (m *meter) streamMustBeCut(response engine.Billed) bool {
	boundIsSafe := m.currentLimit > 0 && m.costAtLimit(response.Usage) <= worstShare*m.ceiling
	return !boundIsSafe && m.committed() >= m.ceiling
}
