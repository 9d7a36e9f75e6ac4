package claude

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// totals finds what the CLI has spent without showing a response: on compaction, web searches, the
// advisor and the like. The CLI's totals for a resumed or forked conversation include its past, so
// only their growth counts.
type totals struct {
	// started is set once it is known where the totals began.
	started bool
	// grown is set once they may have changed. It is then too late to learn where they began.
	grown bool
	// accounted holds, for each model, what was there at the start or has been billed since.
	accounted map[string]spend
}

type spend struct {
	usage    chat.Usage
	searches int
}

func (s spend) plus(t spend) spend { return spend{s.usage.Plus(t.usage), s.searches + t.searches} }

func (s spend) beyond(t spend) spend {
	return spend{s.usage.Beyond(t.usage), max(0, s.searches-t.searches)}
}

func (s spend) within(t spend) spend { return s.beyond(s.beyond(t)) }

// spendsOf reads the CLI's totals, by model.
func spendsOf(models gjson.Result) map[string]spend {
	spends := map[string]spend{}
	for id, model := range models.Map() {
		count := func(key string) int { return int(min(max(0, model.Get(key).Int()), 1<<40)) }
		hour := count("cacheCreationEphemeral1hInputTokens")
		used := chat.Usage{
			Input: count("inputTokens"), CacheRead: count("cacheReadInputTokens"), Output: count("outputTokens"),
			CacheWrite: max(0, count("cacheCreationInputTokens")-hour), CacheWriteHour: hour,
		}
		bare := provider.BareID(id)
		spends[bare] = spends[bare].plus(spend{used, count("webSearchRequests")})
	}
	return spends
}

func sumOf(spends map[string]spend) (sum spend) {
	for _, each := range spends {
		sum = sum.plus(each)
	}
	return sum
}

// startAt notes where the totals began, unless that is known or they have grown since.
func (t *totals) startAt(models gjson.Result) {
	if !t.started && !t.grown {
		t.restartAt(models)
	}
}

// restartAt takes all that is in the totals as accounted for.
func (t *totals) restartAt(models gjson.Result) {
	t.started = true
	t.accounted = spendsOf(models)
}

func (t *totals) account(model string, billed spend) {
	if t.accounted == nil {
		t.accounted = map[string]spend{}
	}
	bare := provider.BareID(model)
	t.accounted[bare] = t.accounted[bare].plus(billed)
	t.grown = true
}

// unseen returns what has not been accounted for, by model, and accounts for it.
func (t *totals) unseen(models gjson.Result, ownModel string) map[string]spend {
	found := map[string]spend{}
	if !t.started {
		return found
	}
	spends := spendsOf(models)
	own := provider.BareID(ownModel)
	// A service may answer under another name than it was asked by, so the sum decides how much is missing.
	missing := sumOf(spends).beyond(sumOf(t.accounted))
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(spends)), func(model string) bool { return model == own })
	for _, model := range append(others, own) {
		part := spends[model].beyond(t.accounted[model]).within(missing)
		if part != (spend{}) {
			found[model] = part
			missing = missing.beyond(part)
			t.account(model, part)
		}
	}
	return found
}
