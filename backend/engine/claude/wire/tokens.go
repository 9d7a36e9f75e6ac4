package wire

import (
	"encoding/base64"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
)

// UsageOf reads a response's token counts.
func UsageOf(counts gjson.Result) chat.Usage {
	count := func(path string) int { return int(min(max(0, counts.Get(path).Int()), 1<<30)) }
	hour := count("cache_creation.ephemeral_1h_input_tokens")
	return chat.Usage{
		Input: count("input_tokens"), CacheRead: count("cache_read_input_tokens"), Output: count("output_tokens"),
		CacheWrite: max(0, count("cache_creation_input_tokens")-hour), CacheWriteHour: hour,
	}
}

// StandardTokens converts one of the CLI's own estimates, which take four characters for a token.
func StandardTokens(estimate int64) int {
	return int(float64(min(max(0, estimate), 1<<30)) * 4 / chat.CharactersPerToken)
}

// ResultSize measures a tool's result: its text in standard tokens, and what its pictures and PDFs cost.
func ResultSize(result gjson.Result) (text, media int) {
	const wrapping = 50
	if result.IsObject() {
		return wrapping + chat.Tokens(result.Raw), 0
	}
	for _, encoded := range result.Get("#.source.data").Array() {
		data, _ := base64.StdEncoding.DecodeString(encoded.Str) // What can't be decoded can't be sent.
		media += attach.Tokens(data)
	}
	return wrapping + chat.Tokens(OutputOf(result)), media
}
