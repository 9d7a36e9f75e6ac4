package claude

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// gauge works out from a transcript what the conversation's next request will carry. It needs only
// the entries up to the first response, and those from just before the last.
type gauge struct {
	headEnd, tailStart int

	context  chat.Context
	response string
	// output is that response's tokens so far, and written its bytes.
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

func newGauge(path []node) *gauge {
	g := &gauge{headEnd: math.MaxInt, opening: map[string]int{}}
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

func (g *gauge) needs(n node) bool { return n.line <= g.headEnd || n.line >= g.tailStart }

func (g *gauge) take(n node, e entry) {
	c := &g.context
	defer func() { g.lastAt = e.at() }()
	switch {
	case n.response != "":
		g.responded(n, e)
	case e.isBoundary() && c.Sent > 0:
		c.Sent, c.Fresh = max(1, c.Overhead()-sum(g.opening)), int(min(max(0, e["compactMetadata"].Get("postTokens").Int()), 1<<30))
		g.owed, g.precounted = maps.Clone(g.opening), c.Fresh > 0
	case e.is("attachment"):
		kind, tokens := e["attachment"].Get("type").Str, chat.Tokens(outputOf(e["rendered"].Get("#.content")))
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

func (g *gauge) responded(n node, e entry) {
	c, usage := &g.context, usageOf(e["message"].Get("usage"))
	if n.response != g.response {
		c.Measure(usage, g.lastAt)
		g.output, g.written = usage.Output, 0
	}
	// Each block of a response repeats its usage. The output is counted only at the end, which one that was stopped lacks.
	if g.written += bytesOf(e["message"]); e["message"].Get("stop_reason").Str == "" {
		usage.Output = max(usage.Output, g.written/bytesPerToken)
	}
	c.Fresh += usage.Output - g.output
	g.response, g.output, g.couldAsk, g.owed, g.precounted = n.response, usage.Output, n.couldAsk, nil, false
	g.interactive = e["entrypoint"].Str == "cli"
	c.Chosen.Effort = strings.Clone(e["effort"].Str)
	c.Setup = chat.Setup{Model: strings.Clone(cmp.Or(e["requestedModel"].Str, e["message"].Get("model").Str)), Version: strings.Clone(e["version"].Str)}
}

func (g *gauge) reading() chat.Context {
	context := g.context
	context.Fresh += sum(g.owed)
	switch {
	case g.response == "":
	case g.interactive:
		context.Fresh += handoverTokens
	case !g.couldAsk:
		context.Fresh += askingTokens
	}
	return context
}

// What a process of ours adds when it takes a conversation over, typically: a list of what only a
// terminal had, or the tools for asking the user.
const handoverTokens, askingTokens = 120, 1250

// sharesCache reports whether a fork's request would begin as the last one did. A conversation keeps
// its system prompt from one CLI to the next, but only until it is compacted.
func (g *gauge) sharesCache() bool { return g.couldAsk && g.owed == nil }

func sum(tokens map[string]int) (total int) {
	for _, count := range tokens {
		total += count
	}
	return total
}

func contentTokens(content gjson.Result) (tokens int) {
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			tokens += resultTokens(block.Get("content"))
		}
		tokens += chat.Tokens(block.Str + block.Get("text").Str)
	}
	for _, file := range filesOf("", content) {
		tokens += file.Tokens
	}
	return tokens
}

// toolsSince is Tools, or empty if the settings behind it may have changed since the given time.
func (e *Engine) toolsSince(folder string, millis int64) string {
	for _, path := range e.settingsFiles(folder) {
		if info, err := os.Stat(path); err == nil && info.ModTime().UnixMilli() > millis {
			return ""
		}
	}
	return e.Tools(folder)
}

// memoryFolder is where the user has moved the agent's memory, if they have. A running CLI says so itself.
func (e *Engine) memoryFolder(folder string) (memory string) {
	for _, path := range e.settingsFiles(folder) {
		memory = cmp.Or(gjson.Parse(pick(path, "[autoMemoryDirectory]")).Str, memory)
	}
	if rest, ok := strings.CutPrefix(memory, "~/"); ok {
		return filepath.Join(e.Host.Home(), rest)
	}
	return memory
}
