package aside

import (
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// prospect is all that the price of a re-read depends on.
type prospect struct {
	context chat.Context
	model   provider.Model
	// added counts the tokens that the aside puts after the conversation.
	added int
	// These say how the fork differs from the main thread's last request.
	otherModel, otherEffort, otherTools bool
	// forksMissing means that the provider's last fork missed a cache that should have been warm.
	forksMissing bool
	now          time.Time
}

// margin allows for the time between an estimate and its request.
const margin = 30 * time.Second

func (p prospect) warmUntil() time.Time {
	return time.UnixMilli(p.context.CachedAt).Add(time.Duration(p.context.CacheSeconds)*time.Second - margin)
}

// coldBecause is empty only when the cache is known to be warm.
func (p prospect) coldBecause() string {
	switch {
	case p.context.Sent == 0:
		return "not cached yet"
	case p.otherModel:
		return "model changed"
	case p.context.CachedAt == 0:
		return "not cached"
	case !p.now.Before(p.warmUntil()) || p.now.UnixMilli() < p.context.CachedAt:
		return "cache expired"
	case p.otherEffort:
		return "effort changed"
	case p.otherTools:
		return "tools or CLI changed"
	case p.forksMissing:
		return "the last aside missed the cache"
	}
	return ""
}

// price estimates the first request. What is not read from the cache is written to it, at the dearer
// rate, unless the provider is known not to cache.
func (p prospect) price() (chat.Estimate, chat.Usage) {
	estimate := chat.Estimate{Tokens: p.context.Tokens() + p.added, Reason: p.coldBecause(), Subscription: p.context.Setup.Subscription}
	if p.context.Sent == 0 {
		estimate.Tokens += p.context.Overhead()
	}
	var usage chat.Usage
	if estimate.Reason == "" {
		usage.CacheRead, estimate.WarmUntil = p.context.Sent, p.warmUntil().UnixMilli()
	}
	switch rest := estimate.Tokens - usage.CacheRead; {
	case p.context.CacheSeconds >= 3600, p.context.Sent == 0 && estimate.Subscription:
		usage.CacheWriteHour = rest
	case p.context.CacheSeconds == 0 && p.context.Sent > 0:
		usage.Input = rest
	default:
		usage.CacheWrite = rest
	}
	if p.model.Rate != nil {
		estimate.USD = new(p.model.Rate.Cost(usage))
	}
	return estimate, usage
}

// cheaper finds the best of the models whose window takes the conversation and whose re-read fits the cap.
// Price stands for quality.
func (p prospect) cheaper(models []provider.Model, capUSD float64) (best provider.Model, price float64, found bool) {
	current := p.model
	for _, model := range models {
		p.model, p.otherModel = model, true
		estimate, _ := p.price()
		if model.Rate == nil || model.Rate.Input >= current.Rate.Input || model.Window < estimate.Tokens+ordinaryAnswer {
			continue
		}
		if *estimate.USD <= capUSD && (!found || model.Rate.Input > best.Rate.Input) {
			best, price, found = model, *estimate.USD, true
		}
	}
	return best, price, found
}

// judgeCache compares a first response with its estimate. A miss needs both signs, since either
// count alone may have been estimated badly.
func judgeCache(sent int, expected, actual chat.Usage) (hit, missed bool) {
	slack := sent / 5
	uncached := func(u chat.Usage) int { return u.Prompt() - u.CacheRead }
	hit = sent > 0 && actual.CacheRead >= sent-slack
	return hit, !hit && expected.CacheRead > 0 && uncached(actual) > uncached(expected)+slack
}
