package aside

import (
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// The methods in this file act on what the meter decides. Their caller holds the aside's lock.

var (
	overBudget   = engine.TurnEnded{Ending: engine.OverBudget}
	keepsFailing = engine.TurnEnded{Ending: engine.Failed, Reason: "The connection to the model kept breaking."}
)

func (a *aside) billed(event engine.Billed) {
	p := a.plan
	event = event.Completed(p.inForkTokens(), a.meter.expectedFromCache(event))
	event = a.meter.heldToBound(event)
	usd, priced := p.account.Cost(event, p.modelID)
	added := a.meter.record(event, usd)
	switch {
	case a.over:
	case a.meter.brokeTooOften():
		a.abort(keepsFailing)
	case a.meter.mustStop(event):
		a.abort(overBudget)
	case a.meter.capped() && event.Estimated && !event.CutOff:
		a.boundUnasked(event)
	}
	usage, total := a.meter.total()
	a.report.Usage = usage
	if priced {
		a.report.CostUSD = &total
	}
	if !a.judged && !event.Side && !event.Unsplit && event.Usage.Prompt() > 0 {
		a.judged = true
		a.learnAboutCache(event)
	}
	a.runner.Feed.Track(p.session.ID, func(s *chat.Session) {
		s.Spend(added, true)
		if !event.Estimated && !p.otherModel {
			s.Context.LearnScale(event.Written, event.Usage.Output)
		}
	})
}

// bound limits the output of the fork's next request, and calls then once the limit is in force.
func (a *aside) bound(limit int, then func()) {
	if !a.meter.held && a.meter.closeEnough(a.meter.limit, limit) {
		then()
		return
	}
	a.meter.limit = limit
	a.meter.held = false
	a.fork.LimitOutput(limit, then)
}

// boundUnasked sets the bound for a request that carries on from a streaming response. A bound takes a
// moment to arrive, so it is raised only while responses take longer than that.
func (a *aside) boundUnasked(response engine.Billed) {
	const moment = 250 * time.Millisecond
	limit := a.meter.unaskedLimit(response.Usage)
	switch {
	case a.meter.held:
	case a.meter.mustHold(response.Usage):
		a.meter.held = true
		a.fork.HoldRequests()
	case limit < a.meter.limit, time.Since(response.SentAt) > moment:
		a.bound(limit, func() {})
	}
}

// billAwaited counts the input of a request that the aside ended before its response began. It has most likely been billed.
func (a *aside) billAwaited() {
	if a.meter.awaited && !a.meter.held {
		a.judged = true
		a.billed(engine.Billed{ResponseID: "awaited", Usage: a.meter.next, Estimated: true, Multiplier: a.plan.surcharge()})
	}
}

func (a *aside) paused(pause engine.Paused) {
	// Prose makes fewer tokens than its length suggests, and logs, hashes and minified code more.
	const lighter, denser = 0.6, 1.2
	fewest := int(lighter * float64(a.plan.inForkTokens().Scaled(pause.Text)))
	most := int(denser * float64(a.plan.denseTokens(pause.Text)))
	a.meter.addResults(fewest+pause.Media, most+pause.Media)
	if !a.meter.affordsMore() {
		a.abort(overBudget)
		return
	}
	a.bound(a.meter.admittedLimit(), pause.Resume)
}

func (a *aside) retrying(retry engine.Retrying) {
	a.meter.awaited = false
	if retry.Unanswered {
		a.meter.noteUnanswered()
	}
	switch {
	case a.meter.brokeTooOften():
		a.abort(keepsFailing)
	case !a.meter.capped() || a.meter.ownResponses == 0:
	case a.meter.affordsMore():
		// The engine's pause is long enough for this to take effect.
		a.bound(a.meter.admittedLimit(), func() {})
	default:
		a.abort(overBudget)
	}
}

// learnAboutCache notes from the first response what is now cached, and whether the estimate was right to count on the cache.
func (a *aside) learnAboutCache(first engine.Billed) {
	p := a.plan
	notes := a.runner.cache
	size := p.sizes()
	hit, missed := judgeCache(size.cached, p.input, first.Usage)
	a.report.MissedCache = missed
	if hit || missed {
		notes.noteHitOrMiss(p.account, missed)
	}
	if missed && p.cached.Tokens > 0 {
		notes.forgetPrefix(p.cached.Key)
	}
	ends := first.SentAt.Add(p.cacheLife())
	var fresh []cachedPrefix
	// A hit restarts the timer of what it read.
	switch {
	case hit && p.cached.Tokens > 0:
		fresh = append(fresh, cachedPrefix{Key: p.cached.Key, Blocks: p.cached.Blocks, Tokens: p.cached.Tokens, Rest: p.cached.Rest, Ends: ends})
	case hit && first.Usage.CacheRead <= size.conversation:
		fresh = append(fresh, cachedPrefix{Key: prefixKey(p.setup, nil), Tokens: first.Usage.CacheRead, Rest: size.conversation - size.cached, Ends: ends})
	}
	usesCache := first.Usage.Input < first.Usage.Prompt()/2
	if usesCache && p.cacheFor > 0 {
		upToMark := max(first.Usage.CacheRead, first.Usage.Prompt()-size.question)
		fresh = append(fresh, cachedPrefix{Key: prefixKey(p.setup, p.preamble), Blocks: p.preamble.groupIDs(), Tokens: upToMark, Ends: ends})
	}
	notes.notePrefixes(fresh)
}
