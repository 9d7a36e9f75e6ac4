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

	context       chat.Context
	response      string
	workingFolder string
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
	m := &contextSize{headEnd: math.MaxInt, opening: map[string]int{}}
	first := slices.IndexFunc(path, func(n node) bool { return n.response != "" })
	if first < 0 {
		return m
	}
	last := ""
	for _, n := range path {
		last = cmp.Or(n.response, last)
	}
	m.headEnd = path[first].line
	m.tailStart = path[max(0, slices.IndexFunc(path, func(n node) bool { return n.response == last })-1)].line
	return m
}

func (m *contextSize) needs(n node) bool { return n.line <= m.headEnd || n.line >= m.tailStart }

func (m *contextSize) count(n node, e entry) {
	c := &m.context
	defer func() { m.lastAt = e.at() }()
	switch {
	case n.response != "":
		m.responded(n, e)
	case e.isBoundary() && c.Sent > 0:
		c.Compact(wire.StandardTokens(e["compactMetadata"].Get("postTokens").Int()))
		c.Sent = max(1, c.Sent-c.Scaled(sum(m.opening)))
		m.owed = maps.Clone(m.opening)
		m.precounted = c.Fresh > 0
	case e.is("attachment"):
		kind := e["attachment"].Get("type").Str
		tokens := chat.Tokens(wire.OutputOf(e["rendered"].Get("#.content")))
		delete(m.owed, kind)
		if m.response == "" {
			m.opening[kind] += tokens
		} else if !m.precounted {
			c.Fresh += tokens
		}
	case e["subtype"].Str == "local_command" && !m.precounted:
		c.Fresh += chat.Tokens(e["content"].Str)
	case e.is("user"):
		// The command that asked for the compaction is among what it counted.
		if _, text := e.said(); n.beginsTurn() && !strings.HasPrefix(text, "/compact") {
			m.precounted = false
		}
		if !m.precounted {
			c.Fresh += contentTokens(e.content())
		}
	}
}

func (m *contextSize) responded(n node, e entry) {
	c := &m.context
	response := e["message"]
	usage := wire.UsageOf(response.Get("usage"))
	model := cmp.Or(e["requestedModel"].Str, response.Get("model").Str)
	if n.response != m.response {
		if provider.TokenScale(model) != provider.TokenScale(c.Setup.Model) || m.response == "" {
			c.UseTokenizer(provider.TokenScale(model))
		}
		// The entries between the first response and the last were skipped, so the growth says nothing about the scale.
		if m.response != "" {
			c.Counted = c.Fresh
		}
		c.MeasureSize(usage)
		c.MeasureCache(usage, m.lastAt)
		m.output = usage.Output
		m.written = 0
	}
	// Each block of a response repeats its usage. The output is counted only at the end, which one that was stopped lacks.
	for _, block := range response.Get("content").Array() {
		m.written += chat.Tokens(block.Get("text").Str + block.Get("thinking").Str + block.Get("input").Raw)
	}
	if response.Get("stop_reason").Str == "" {
		usage.Output = max(usage.Output, c.Scaled(m.written))
	}
	c.Fresh += usage.Output - m.output
	c.Counted += usage.Output - m.output
	m.workingFolder = strings.Clone(e["cwd"].Str)
	m.response = n.response
	m.output = usage.Output
	m.couldAsk = n.couldAsk
	m.owed = nil
	m.precounted = false
	m.interactive = e["entrypoint"].Str == "cli"
	c.Chosen.Effort = strings.Clone(e["effort"].Str)
	c.Setup = chat.Setup{Model: strings.Clone(model), Version: strings.Clone(e["version"].Str)}
}

func (m *contextSize) reading() chat.Context {
	context := m.context
	context.Fresh += sum(m.owed)
	if m.interactive {
		context.Fresh += handoverTokens
	}
	return context
}

// handoverTokens is about what a process of ours adds when it takes over from a terminal: a list of what only that had.
const handoverTokens = 200

// sharesCache reports whether a fork's request would begin as the last one did. A conversation keeps
// its system prompt from one CLI to the next, but only until it is compacted.
func (m *contextSize) sharesCache() bool { return m.couldAsk && m.owed == nil }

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
