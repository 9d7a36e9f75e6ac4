package model

import (
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Request is one request as the server received it.
type Request struct {
	// At is when its headers arrived.
	At        time.Time   `json:"at"`
	Path      string      `json:"path"`
	Header    http.Header `json:"header"`
	Body      string      `json:"body"`
	Model     string      `json:"model"`
	MaxTokens int         `json:"maxTokens"`
	// Prompt is the last text that the user wrote, and Round the number of tool rounds since.
	Prompt string `json:"prompt"`
	Round  int    `json:"round"`
	// Usage is what the request is billed. Its output grows as the reply is written.
	Usage Usage `json:"usage"`
	// Fast doubles the price of that usage. Searches counts the web searches that the service ran.
	Fast     bool `json:"fast"`
	Searches int  `json:"searches"`
	// Advisor is the model that the service consulted, if any.
	Advisor      string `json:"advisor"`
	AdvisorUsage Usage  `json:"advisorUsage"`
	// Status is the code with which the request was rejected; 0 if it was not.
	Status int `json:"status"`
	// Ended is set once the reply has been written or the client has gone.
	Ended bool `json:"ended"`
}

// Get reads a part of the body by a gjson path.
func (r Request) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// part is the unit in which a prefix is cached: a tool, or a block of the system prompt or of a message.
type part struct {
	identity string
	tokens   int
	// ttl is set on a block that carries a cache mark.
	ttl time.Duration
}

// parse fills in what the body says, and returns it as the cache sees it.
func (r *Request) parse() (parts []part) {
	body := gjson.Parse(r.Body).Map()
	r.Model, r.MaxTokens = body["model"].String(), int(body["max_tokens"].Int())
	// Vertex AI names the model in the path.
	if r.Model == "" {
		r.Model, _, _ = strings.Cut(path.Base(r.Path), ":")
	}
	parts = append(parts, part{identity: r.Model})
	for _, tool := range body["tools"].Array() {
		parts = append(parts, r.newPart("tool", tool))
	}
	for _, block := range body["system"].Array() {
		// The API leaves this block out of the cache's key.
		if !strings.HasPrefix(block.Get("text").Str, "x-anthropic-billing-header") {
			parts = append(parts, r.newPart("system", block))
		}
	}
	parts = append(parts, part{identity: body["output_config"].Get("effort").Str + body["thinking"].Get("budget_tokens").Raw + body["speed"].Str})
	for _, message := range body["messages"].Array() {
		role, results := message.Get("role").Str, false
		for _, block := range message.Get("content").Array() {
			parts = append(parts, r.newPart(role, block))
			results = results || block.Get("type").Str == "tool_result"
			if text, _ := textOf(block); role == "user" && written(text) {
				r.Prompt, r.Round, results = text, 0, false
			}
		}
		if results {
			r.Round++
		}
	}
	return parts
}

// written tells the user's text from what a CLI adds in the user's name.
func written(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.HasPrefix(strings.TrimSpace(text), "<system-reminder>") &&
		!strings.HasPrefix(text, "[Image: ") && !strings.HasPrefix(text, "Output token limit hit")
}

func textOf(block gjson.Result) (text string, ok bool) {
	if block.Type == gjson.String {
		return block.Str, true
	}
	return block.Get("text").Str, block.Get("type").Str == "text"
}

func (r *Request) newPart(role string, block gjson.Result) part {
	var p part
	if text, ok := textOf(block); ok {
		// A CLI ends a block with a newline when it joins another to it.
		p.identity = strings.TrimSpace(text)
	} else {
		block.ForEach(func(key, value gjson.Result) bool {
			if key.Str != "cache_control" {
				p.identity += key.Str + value.Raw
			}
			return true
		})
	}
	p.identity, p.tokens = role+p.identity, blockTokens(r.Model, block)
	if control := block.Get("cache_control"); block.IsObject() && control.Exists() {
		if p.ttl = 5 * time.Minute; control.Get("ttl").Str == "1h" {
			p.ttl = time.Hour
		}
	}
	return p
}
