package claude

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
	"github.com/asides-app/asides/backend/provider"
)

// usage bills each response from its own counts, as it streams.
type usage struct {
	bill engine.Sink
	// regional is set when requests go to one region of a cloud.
	regional bool
	// current is the response that is streaming, or the last one.
	current   engine.Billed
	streaming bool
	// openingInput is the uncached input that it began by reporting.
	openingInput int
	// stopReason is why the last response ended; empty if it was cut off.
	stopReason string
	// written is the size of all that the response has streamed, and writtenThinking the part that is
	// thinking, in standard tokens. thought is the service's running estimate of its thinking, hidden or not.
	written, writtenThinking float64
	thought                  int
	// unstreamed holds what has been billed for each response of this turn that came without a stream.
	unstreamed map[string]chat.Usage
	totals     totals
}

// meterStep is the growth, in tokens, at which a streaming response is billed again.
const meterStep = 100

// regionalFactor is the surcharge on a model at the CLI's endpoint.
func (u *usage) regionalFactor(model string) float64 {
	if u.regional {
		return provider.RegionalFactor(model)
	}
	return 1
}

func (u *usage) billOf(response gjson.Result, sentAt time.Time) engine.Billed {
	counts := response.Get("usage")
	model := response.Get("model").Str
	billed := engine.Billed{ResponseID: response.Get("id").Str, Model: model, Usage: wire.UsageOf(counts), SentAt: sentAt, Multiplier: u.regionalFactor(model)}
	if counts.Get("speed").Str == "fast" {
		billed.Multiplier *= 2
	}
	if counts.Get("inference_geo").Str == "us" {
		billed.Multiplier *= 1.1
	}
	return billed
}

func (u *usage) openResponse(response gjson.Result, sentAt time.Time) {
	u.endStream()
	u.current = u.billOf(response, sentAt)
	u.streaming = true
	u.stopReason = ""
	u.written = 0
	u.writtenThinking = 0
	u.thought = 0
	u.current.Estimated = true
	u.openingInput = u.current.Usage.Input
	u.current.Unsplit = u.current.Usage.Input == u.current.Usage.Prompt()
	u.bill(u.current)
}

// addText takes in a piece of the streaming response.
func (u *usage) addText(text string, thinking bool) {
	tokens := chat.ExactTokens(text)
	u.written += tokens
	if thinking {
		u.writtenThinking += tokens
	}
	u.billGrowth()
}

// addThinking takes in the growth of the service's estimate of the thinking.
func (u *usage) addThinking(tokens int) {
	u.thought += min(max(0, tokens), 1<<20)
	u.billGrowth()
}

func (u *usage) estimatedOutput() int {
	hidden := max(0, u.thought-int(u.writtenThinking))
	return int(u.written) + hidden
}

func (u *usage) billGrowth() {
	if u.streaming && u.estimatedOutput() >= u.current.Usage.Output+meterStep {
		u.current.Usage.Output = u.estimatedOutput()
		u.current.Written = int(u.written)
		u.bill(u.current)
	}
}

// closeResponse handles the event that ends a streaming response.
func (u *usage) closeResponse(event gjson.Result) {
	if !u.streaming {
		return
	}
	// When a response is cut off, the CLI makes up its end, with no reason and the counts that it opened with.
	u.stopReason = event.Get("delta.stop_reason").Str
	if u.stopReason != "" {
		u.useFinalCounts(event.Get("usage"))
	}
	u.endStream()
}

func (u *usage) useFinalCounts(counts gjson.Result) {
	billed := &u.current
	opening := billed.Usage
	final := wire.UsageOf(counts)
	// A response that used a tool of the service's own is several requests. The totals bill all but the last.
	if rounds := counts.Get(`iterations.#(type=="message")#`).Array(); len(rounds) > 1 {
		opening = chat.Usage{}
		final = wire.UsageOf(rounds[len(rounds)-1])
	}
	if final.Prompt() > 0 {
		billed.Usage = final
		// The final counts need not say again how long the writes last.
		if opening.CacheWriteHour > 0 && final.CacheWriteHour == 0 {
			billed.Usage.CacheWriteHour = min(final.CacheWrite, opening.CacheWriteHour)
			billed.Usage.CacheWrite -= billed.Usage.CacheWriteHour
		}
	}
	billed.Usage.Output = final.Output
	billed.Estimated = final.Output == 0
	billed.Unsplit = false
	billed.Searches = int(counts.Get("server_tool_use.web_search_requests").Int())
}

// endStream bills a response for the last time. One that was cut off keeps its estimate.
func (u *usage) endStream() {
	if !u.streaming {
		return
	}
	u.streaming = false
	billed := &u.current
	billed.Written = int(u.written)
	billed.Truncated = u.stopReason == "max_tokens"
	billed.CutOff = u.stopReason == ""
	billed.Finished = !billed.Truncated && !billed.CutOff
	if billed.Estimated {
		billed.Usage.Output = u.estimatedOutput()
	} else if u.thought > 0 || u.writtenThinking > 0 {
		billed.Written = 0
	}
	// The CLI keeps an opening count that the final one makes 0.
	counted := billed.Usage
	counted.Input = cmp.Or(counted.Input, u.openingInput)
	u.totals.account(billed.Model, spend{counted, billed.Searches})
	u.bill(*billed)
}

// billUnstreamed bills a response that was not streamed. A subagent's comes a block at a time, with the counts
// that it opened with, and the totals bill the rest.
func (u *usage) billUnstreamed(response gjson.Result, side bool, sentAt time.Time) {
	billed := u.billOf(response, sentAt)
	billed.Side = side
	if !side && billed.ResponseID == u.current.ResponseID {
		return
	}
	if !side {
		u.endStream()
		u.stopReason = response.Get("stop_reason").Str
		billed.Finished = true
	}
	if u.unstreamed == nil {
		u.unstreamed = map[string]chat.Usage{}
	}
	u.totals.account(billed.Model, spend{usage: billed.Usage.Beyond(u.unstreamed[billed.ResponseID])})
	u.unstreamed[billed.ResponseID] = billed.Usage
	u.bill(billed)
}

// closeResponses ends the billing of a turn.
func (u *usage) closeResponses() {
	u.endStream()
	u.unstreamed = nil
}

// billUnseen bills the requests that the CLI reports only in its totals.
func (u *usage) billUnseen(models gjson.Result, ownModel, id string) {
	for model, unseen := range u.totals.unseen(models, ownModel) {
		u.bill(engine.Billed{
			ResponseID: id + "/" + model, Model: model, Usage: unseen.usage, Searches: unseen.searches,
			Multiplier: u.regionalFactor(model), Side: true,
		})
	}
}
