package aside

import (
	"cmp"
	"math"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// priceInputs is all that the price of an aside's first request depends on.
type priceInputs struct {
	context chat.Context
	// model is the one that the fork runs, with its listed rate.
	model provider.Model
	// cached is what an earlier aside has left in the cache, if anything.
	cached cachedPrefix
	// earlier is the size of the earlier asides that are not cached, and question that of the question's
	// text with its files, in standard tokens. media is what its pictures and PDFs cost.
	earlier, question, media int
	// These say how the fork differs from the main thread's last request. With byCommand, it was that
	// request that departed from the session's model.
	otherModel, byCommand, otherEffort bool
	// cacheDoubt is the engine's reason why the fork may miss the cache, if it has one.
	cacheDoubt string
	// forksMiss means that the provider's last fork missed a cache that should have been warm.
	forksMiss bool
	now       time.Time
}

// cacheMargin allows for the time between an estimate and its request.
const cacheMargin = 30 * time.Second

// warmth is how sure the app is that the conversation is cached.
type warmth int

const (
	cold warmth = iota
	unsure
	warm
)

func (p priceInputs) cacheEnds() time.Time {
	if p.cached.Tokens > 0 {
		return p.cached.Ends
	}
	return p.context.CacheEnds()
}

// cacheState also gives the reason for anything but warm.
func (p priceInputs) cacheState() (warmth, string) {
	const lastMissed = "the last aside missed the cache"
	switch {
	case p.cached.Tokens > 0 && p.forksMiss:
		return unsure, lastMissed
	case p.cached.Tokens > 0:
		return warm, ""
	case p.context.Sent == 0:
		return cold, "not cached yet"
	case p.otherModel && !p.byCommand:
		return cold, "model changed"
	case p.context.CachedAt == 0:
		return cold, "not cached"
	case !p.now.Before(p.cacheEnds()), p.now.UnixMilli() < p.context.CachedAt:
		return cold, "cache expired"
	case p.cacheEnds().Sub(p.now) <= cacheMargin:
		return unsure, "cache about to expire"
	case p.otherModel:
		return unsure, "a command used another model"
	case p.otherEffort:
		return unsure, "effort changed"
	case p.cacheDoubt != "":
		return unsure, p.cacheDoubt
	case p.forksMiss:
		return unsure, lastMissed
	}
	return warm, ""
}

// surcharge is the factor by which the fork will pay more than the listed rate.
func (p priceInputs) surcharge() float64 {
	switch {
	case !p.otherModel && p.context.Surcharge > 1:
		return p.context.Surcharge
	case p.context.Setup.Regional:
		return provider.RegionalFactor(p.model.ID)
	}
	return 1
}

// rate is what the fork will pay; nil if no price is published.
func (p priceInputs) rate() *provider.Rate {
	if p.model.Rate == nil {
		return nil
	}
	return p.model.Rate.Times(p.surcharge())
}

// inForkTokens is the context as the fork's model counts it.
func (p priceInputs) inForkTokens() chat.Context {
	c := p.context
	mainScale := provider.TokenScale(cmp.Or(c.Setup.Model, p.model.ID))
	c.Scale = cmp.Or(c.Scale, mainScale)
	if !p.otherModel {
		return c
	}
	forkScale := provider.TokenScale(p.model.ID)
	convert := func(tokens int) int { return int(math.Round(float64(tokens) * forkScale / mainScale)) }
	uncounted := c.Fresh - c.Counted
	c.Sent = convert(c.Sent)
	c.Base = convert(c.Base)
	c.Counted = convert(c.Counted)
	c.Fresh = c.Counted + uncounted
	c.Scale = c.Scale * forkScale / mainScale
	return c
}

// denseTokens converts standard tokens for text that may be denser than the conversation, such as a file or a tool's output.
func (p priceInputs) denseTokens(standard int) int {
	scale := max(p.inForkTokens().Scale, provider.TokenScale(p.model.ID))
	return int(math.Ceil(float64(standard) * scale))
}

// framingTokens is the size of what the app says ahead of every question.
var framingTokens = chat.Tokens(note + engine.SealedNote + opening)

// sizes is the first request by its parts, in the model's tokens. cached is the start of the conversation that may be in the cache.
type sizes struct{ conversation, cached, earlier, question int }

func (s sizes) total() int { return s.conversation + s.earlier + s.question }

func (p priceInputs) sizes() sizes {
	c := p.inForkTokens()
	s := sizes{
		conversation: c.Tokens() + c.Scaled(framingTokens),
		cached:       c.Sent,
		earlier:      c.Scaled(p.earlier),
		question:     p.denseTokens(p.question) + p.media,
	}
	if c.Sent == 0 {
		s.conversation += c.Overhead()
	}
	if p.cached.Tokens > 0 {
		s.conversation = p.cached.Tokens + p.cached.Rest
		s.cached = p.cached.Tokens
	}
	return s
}

// usage is a request of a size, of which so much is read from the cache. The rest is written to it, at the
// dearer rate, unless the provider is known not to cache.
func (p priceInputs) usage(total, read int) chat.Usage {
	c := p.context
	rest := total - read
	switch {
	case c.CacheSeconds >= 3600, c.Sent == 0 && c.Setup.Subscription:
		return chat.Usage{CacheRead: read, CacheWriteHour: rest}
	case c.CacheSeconds == 0 && c.Sent > 0:
		return chat.Usage{CacheRead: read, Input: rest}
	}
	return chat.Usage{CacheRead: read, CacheWrite: rest}
}

// price estimates the first request, and returns the dearest input that it is expected to carry.
func (p priceInputs) price() (chat.Estimate, chat.Usage) {
	state, reason := p.cacheState()
	size := p.sizes()
	estimate := chat.Estimate{Tokens: size.total(), Reason: reason, Subscription: p.context.Setup.Subscription}
	fromCache := p.usage(size.total(), size.cached)
	input := p.usage(size.total(), 0)
	if state == warm {
		input = fromCache
		estimate.WarmUntil = p.cacheEnds().Add(-cacheMargin).UnixMilli()
	}
	rate := p.rate()
	if rate == nil {
		return estimate, input
	}
	usd := rate.Cost(input)
	estimate.USD = &usd
	if state == unsure {
		estimate.LowUSD = new(rate.Cost(fromCache))
	}
	earlier := rate.Cost(p.usage(size.earlier, 0))
	question := rate.Cost(p.usage(size.question, 0))
	conversation := usd - earlier - question
	switch {
	case earlier > conversation && earlier >= question:
		estimate.Mostly = "the earlier asides"
	case question > conversation:
		estimate.Mostly = "the question and its files"
	}
	return estimate, input
}

// cheaper finds the best of the other models whose window takes the request and whose price fits the cap.
// The dearest of them is taken to be the best.
func (p priceInputs) cheaper(models []provider.Model, capUSD float64) (best provider.Model, price float64, found bool) {
	current := p.model
	p.otherModel = true
	p.byCommand = false
	p.cached = cachedPrefix{}
	for _, model := range models {
		p.model = model
		estimate, _ := p.price()
		if model.Rate == nil || model.Rate.Input >= current.Rate.Input || model.Window < estimate.Tokens+ordinaryAnswer {
			continue
		}
		if *estimate.USD <= capUSD && (!found || model.Rate.Input > best.Rate.Input) {
			best = model
			price = *estimate.USD
			found = true
		}
	}
	return best, price, found
}

// judgeCache compares a first response with its estimate. cached is how many tokens may have been in the cache.
// A miss needs both too little read and too much paid in full, since either count alone may have been estimated badly.
func judgeCache(cached int, expected, actual chat.Usage) (hit, missed bool) {
	slack := cached / 5
	if cached > 0 && actual.CacheRead >= cached-slack {
		return true, false
	}
	uncached := func(u chat.Usage) int { return u.Prompt() - u.CacheRead }
	return false, expected.CacheRead > 0 && uncached(actual) > uncached(expected)+slack
}
