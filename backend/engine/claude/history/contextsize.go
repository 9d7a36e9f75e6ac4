package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude/wire"
	"github.com/asides-app/asides/backend/provider"
)

// contextSize works out from a transcript what the conversation's next request will carry. It needs only
// the entries up to the first response, and those from just before the last.
type contextSize struct {
	headEnd, tailStart int

	context  chat.Context
	response string
	// output is that response's tokens so far, and written its size in standard tokens.
	output, written int
	// couldAsk and interactive describe the CLI that made the last request.
	couldAsk, interactive bool
	// lastAt is the time of the entry before, which is about when a response was asked for.
	lastAt time.Time
	// opening holds the tokens of each kind of attachment that the conversation began with. All of
	// them come again after a compaction, and owed holds those that have not yet.
	opening, owed map[string]int
	// precounted is set while the entries are those whose size a compaction has given.
	precounted bool
}

func newContextSize(path []node) *contextSize {
	g := &contextSize{headEnd: math.MaxInt, opening: map[string]int{}}
	first := slices.IndexFunc(path, func(n node) bool { return n.response != "" })
	if first < 0 {
		return g
	}
	last := ""
	for _, n := range path {
		last = cmp.Or(n.response, last)
	}
	g.headEnd = path[first].line
	g.tailStart = path[max(0, slices.IndexFunc(path, func(n node) bool { return n.response == last })-1)].line
	return g
}

func (g *contextSize) needs(n node) bool { return n.line <= g.headEnd || n.line >= g.tailStart }

func (g *contextSize) take(n node, e entry) {
	c := &g.context
	defer func() { g.lastAt = e.at() }()
	switch {
	case n.response != "":
		g.responded(n, e)
	case e.isBoundary() && c.Sent > 0:
		c.Compact(wire.StandardTokens(e["compactMetadata"].Get("postTokens").Int()))
		c.Sent = max(1, c.Sent-c.Scaled(sum(g.opening)))
		g.owed, g.precounted = maps.Clone(g.opening), c.Fresh > 0
	case e.is("attachment"):
		kind, tokens := e["attachment"].Get("type").Str, chat.Tokens(wire.OutputOf(e["rendered"].Get("#.content")))
		if delete(g.owed, kind); g.response == "" {
			g.opening[kind] += tokens
		} else if !g.precounted {
			c.Fresh += tokens
		}
	case e["subtype"].Str == "local_command" && !g.precounted:
		c.Fresh += chat.Tokens(e["content"].Str)
	case e.is("user"):
		// The command that asked for the compaction is among what it counted.
		if _, text := e.said(); n.beginsTurn() && !strings.HasPrefix(text, "/compact") {
			g.precounted = false
		}
		if !g.precounted {
			c.Fresh += contentTokens(e.content())
		}
	}
}

func (g *contextSize) responded(n node, e entry) {
	c, response := &g.context, e["message"]
	usage, model := wire.UsageOf(response.Get("usage")), cmp.Or(e["requestedModel"].Str, response.Get("model").Str)
	if n.response != g.response {
		if provider.TokenScale(model) != provider.TokenScale(c.Setup.Model) || g.response == "" {
			c.UseTokenizer(provider.TokenScale(model))
		}
		// The entries between the first response and the last were skipped, so the growth says nothing about the scale.
		if g.response != "" {
			c.Counted = c.Fresh
		}
		c.MeasureSize(usage)
		c.MeasureCache(usage, g.lastAt)
		g.output, g.written = usage.Output, 0
	}
	// Each block of a response repeats its usage. The output is counted only at the end, which one that was stopped lacks.
	for _, block := range response.Get("content").Array() {
		g.written += chat.Tokens(block.Get("text").Str + block.Get("thinking").Str + block.Get("input").Raw)
	}
	if response.Get("stop_reason").Str == "" {
		usage.Output = max(usage.Output, c.Scaled(g.written))
	}
	c.Fresh += usage.Output - g.output
	c.Counted += usage.Output - g.output
	c.WorkingFolder = strings.Clone(e["cwd"].Str)
	g.response, g.output, g.couldAsk, g.owed, g.precounted = n.response, usage.Output, n.couldAsk, nil, false
	g.interactive = e["entrypoint"].Str == "cli"
	c.Chosen.Effort = strings.Clone(e["effort"].Str)
	c.Setup = chat.Setup{Model: strings.Clone(model), Version: strings.Clone(e["version"].Str)}
}

func (g *contextSize) reading() chat.Context {
	context := g.context
	context.Fresh += sum(g.owed)
	if g.interactive {
		context.Fresh += handoverTokens
	}
	return context
}

// handoverTokens is about what a process of ours adds when it takes over from a terminal: a list of what only that had.
const handoverTokens = 200

// sharesCache reports whether a fork's request would begin as the last one did. A conversation keeps
// its system prompt from one CLI to the next, but only until it is compacted.
func (g *contextSize) sharesCache() bool { return g.couldAsk && g.owed == nil }

func sum(tokens map[string]int) (total int) {
	for _, count := range tokens {
		total += count
	}
	return total
}

func contentTokens(content gjson.Result) (tokens int) {
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			text, media := wire.ResultSize(block.Get("content"))
			tokens += text + media
		}
		tokens += chat.Tokens(block.Str + block.Get("text").Str)
	}
	for _, file := range filesOf("", content) {
		tokens += file.Tokens
	}
	return tokens
}
