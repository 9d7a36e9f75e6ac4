package aside

import (
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/transcript"
)

// note comes before every question. A fork made in the middle of a turn is told by its engine that
// the session ended, and would otherwise take up the task.
const note = "<side-question-note>\n" +
	"What follows is a side question. Answer it directly, and use tools only if it needs them. " +
	"Do not continue, resume or redo the main task: it may still be running elsewhere, even if a call above looks interrupted. " +
	"The main conversation will never see this exchange.\n" +
	"</side-question-note>"

// opening begins every preamble, so that there is always a block to put the cache mark on.
const opening = "The side question comes last. It may follow up on any earlier ones, which come first, oldest first."

// The bounds on what earlier asides add to a question.
const (
	// usualExchanges is how many a fork is told of. It is told of up to mostExchanges while
	// dropping the oldest would mean reading the whole conversation again at the full price.
	usualExchanges = 20
	mostExchanges  = 60
	// uncachedTokens bounds those that are not in the provider's cache. The newest always fits.
	uncachedTokens = 16_000
)

// exchange is an earlier aside, as a later one is told of it.
type exchange struct{ groupID, text string }

// exchangesOf lists the asides that did not fail, oldest first.
func exchangesOf(rows []chat.Message) (exchanges []exchange) {
	for _, earlier := range transcript.Asides(rows) {
		if earlier.Question.State != chat.Failed {
			exchanges = append(exchanges, exchange{earlier.Question.SidechainGroupID, earlier.Summary()})
		}
	}
	return exchanges
}

// newest returns the last of the exchanges, as many as the bounds allow.
func newest(exchanges []exchange) []exchange {
	first := len(exchanges)
	tokens := 0
	for first > 0 && len(exchanges)-first < usualExchanges {
		tokens += chat.Tokens(exchanges[first-1].text)
		if tokens > uncachedTokens {
			break
		}
		first--
	}
	return exchanges[first:]
}

// preamble is the earlier asides, in the blocks in which they are sent. A provider caches whole blocks
// and looks only a few back for them, so what is cached keeps its blocks, and all that is new makes one.
type preamble [][]exchange

func blockText(block []exchange) string {
	var texts []string
	for _, each := range block {
		texts = append(texts, each.text)
	}
	return strings.Join(texts, "\n")
}

func (p preamble) texts() []string {
	texts := []string{opening}
	for _, block := range p {
		texts = append(texts, blockText(block))
	}
	return texts
}

func (p preamble) groupIDs() (blocks [][]string) {
	for _, block := range p {
		var ids []string
		for _, each := range block {
			ids = append(ids, each.groupID)
		}
		blocks = append(blocks, ids)
	}
	return blocks
}

func (p preamble) count() int { return len(slices.Concat(p...)) }

// rebuild makes the preamble with the given asides in its blocks, and returns the exchanges that came
// after them. ok is false if one of them is gone.
func rebuild(blocks [][]string, exchanges []exchange) (p preamble, later []exchange, ok bool) {
	later = exchanges
	for _, ids := range blocks {
		var block []exchange
		for _, id := range ids {
			at := slices.IndexFunc(later, func(e exchange) bool { return e.groupID == id })
			if at < 0 {
				return nil, nil, false
			}
			block = append(block, later[at])
			later = later[at+1:]
		}
		p = append(p, block)
	}
	return p, later, true
}

// layout is a preamble, and how much of it an earlier aside has left in the provider's cache.
type layout struct {
	preamble preamble
	// cached is the zero value if none is, and uncached holds the exchanges that follow it.
	cached   cachedPrefix
	uncached []exchange
}

// layOut builds on the longest of the cached prefixes that still holds. setup is as in prefixKey.
func layOut(exchanges []exchange, setup string, prefixes []cachedPrefix, conversationCached bool) layout {
	usual := layout{uncached: newest(exchanges)}
	var lastResort layout
	for _, prefix := range prefixes {
		kept, later, ok := rebuild(prefix.Blocks, exchanges)
		if !ok || prefixKey(setup, kept) != prefix.Key {
			continue
		}
		candidate := layout{preamble: kept, cached: prefix, uncached: newest(later)}
		hasGap := len(kept) > 0 && len(candidate.uncached) < len(later)
		switch count := kept.count() + len(candidate.uncached); {
		case count <= usualExchanges && !hasGap && prefix.Tokens > usual.cached.Tokens:
			usual = candidate
		case count <= mostExchanges && prefix.Tokens > lastResort.cached.Tokens:
			lastResort = candidate
		}
	}
	chosen := usual
	if usual.cached.Tokens == 0 && lastResort.cached.Tokens > 0 && !conversationCached {
		chosen = lastResort
	}
	if len(chosen.uncached) > 0 {
		chosen.preamble = append(chosen.preamble, chosen.uncached)
	}
	return chosen
}
