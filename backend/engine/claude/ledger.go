package claude

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// ledger bills each response from its own usage. The CLI's totals will not do: a fork's include its parent's.
type ledger struct {
	bill engine.Sink
	// current is the response that is streaming, or the last one, and written the bytes that it has put out.
	current   engine.Billed
	written   int
	streaming bool
	// whole holds the responses of this turn that came without a stream, and the bytes of each.
	whole map[string]wholeResponse
	// accounted is the part of the CLI's total that has been billed or was there at the start.
	accounted chat.Usage
	// unseen is set when the turn made a request that the CLI reports only in its total.
	unseen bool
}

type wholeResponse struct {
	usage   chat.Usage
	written int
}

const (
	// bytesPerToken estimates output until the service gives its count, at the end of a response.
	bytesPerToken = 4
	// meterStep is the growth, in tokens, at which a streaming response is billed again.
	meterStep = 100
)

func usageOf(usage gjson.Result) chat.Usage {
	count := func(path string) int { return int(min(max(0, usage.Get(path).Int()), 1<<30)) }
	hour := count("cache_creation.ephemeral_1h_input_tokens")
	return chat.Usage{
		Input: count("input_tokens"), CacheRead: count("cache_read_input_tokens"), Output: count("output_tokens"),
		CacheWrite: max(0, count("cache_creation_input_tokens")-hour), CacheWriteHour: hour,
	}
}

// bytesOf measures what the model wrote in a response's blocks.
func bytesOf(response gjson.Result) (bytes int) {
	for _, block := range response.Get("content").Array() {
		bytes += len(block.Get("text").Str) + len(block.Get("thinking").Str) + len(block.Get("input").Raw)
	}
	return bytes
}

func billOf(response gjson.Result, sentAt time.Time) engine.Billed {
	usage := response.Get("usage")
	billed := engine.Billed{ResponseID: response.Get("id").Str, Model: response.Get("model").Str, Usage: usageOf(usage), SentAt: sentAt, Multiplier: 1}
	if usage.Get("speed").Str == "fast" {
		billed.Multiplier *= 2
	}
	if usage.Get("inference_geo").Str == "us" {
		billed.Multiplier *= 1.1
	}
	return billed
}

func (l *ledger) open(response gjson.Result, sentAt time.Time) {
	l.endStream()
	l.current, l.written, l.streaming = billOf(response, sentAt), 0, true
	l.current.Estimated = true
	l.bill(l.current)
}

func (l *ledger) grow(bytes int) {
	if l.written += bytes; l.streaming && l.written/bytesPerToken >= l.current.Usage.Output+meterStep {
		l.current.Usage.Output = l.written / bytesPerToken
		l.bill(l.current)
	}
}

// close takes the final usage. Some services give the input's only now.
func (l *ledger) close(event gjson.Result) {
	if !l.streaming {
		return
	}
	final := usageOf(event.Get("usage"))
	// When a response is cut off, the CLI makes up its end, with no reason and the count that it opened with.
	if event.Get("delta.stop_reason").Str == "" {
		final.Output = 0
	}
	if final.Prompt() > 0 && final.Prompt() != l.current.Usage.Prompt() {
		l.current.Usage = final
	}
	l.current.Usage.Output, l.current.Estimated, l.written = cmp.Or(final.Output, l.written/bytesPerToken), final.Output == 0, 0
	l.endStream()
}

// endStream bills a response for the last time. One that was cut off keeps its estimate.
func (l *ledger) endStream() {
	if !l.streaming {
		return
	}
	l.streaming = false
	l.current.Usage.Output = max(l.current.Usage.Output, l.written/bytesPerToken)
	l.accounted = l.accounted.Plus(l.current.Usage)
	l.bill(l.current)
}

// unstreamed bills a response that comes a block at a time, as a subagent's does.
func (l *ledger) unstreamed(response gjson.Result, side bool, sentAt time.Time) {
	billed := billOf(response, sentAt)
	if billed.Side = side; !side && billed.ResponseID == l.current.ResponseID {
		return
	}
	if l.whole == nil {
		l.whole = map[string]wholeResponse{}
	}
	before := l.whole[billed.ResponseID]
	written := before.written + bytesOf(response)
	billed.Usage.Output = max(billed.Usage.Output, written/bytesPerToken)
	l.whole[billed.ResponseID] = wholeResponse{billed.Usage, written}
	l.accounted = l.accounted.Plus(billed.Usage.Beyond(before.usage))
	l.bill(billed)
}

// settle closes the turn's accounts.
func (l *ledger) settle() {
	l.endStream()
	l.whole = nil
}

func totalOf(models gjson.Result) (total chat.Usage) {
	for _, model := range models.Map() {
		count := func(key string) int { return int(model.Get(key).Int()) }
		hour := count("cacheCreationEphemeral1hInputTokens")
		total = total.Plus(chat.Usage{
			Input: count("inputTokens"), CacheRead: count("cacheReadInputTokens"), Output: count("outputTokens"),
			CacheWrite: count("cacheCreationInputTokens") - hour, CacheWriteHour: hour,
		})
	}
	return total
}

// takeBaseline notes the total with which a resumed conversation starts.
func (l *ledger) takeBaseline(usage gjson.Result) {
	l.accounted = l.accounted.Plus(totalOf(usage.Get("session.model_usage")))
}

// reconcile bills a compaction, as the growth of the CLI's total beyond the responses that were seen.
func (l *ledger) reconcile(models gjson.Result, model, id string) {
	total := totalOf(models)
	if l.unseen {
		l.bill(engine.Billed{ResponseID: id, Model: model, Usage: total.Beyond(l.accounted), Side: true})
	}
	l.accounted, l.unseen = total, false
}
