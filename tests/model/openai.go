package model

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// parseResponses reads a request of OpenAI's Responses API, whose cache needs no breakpoints.
func (r *Request) parseResponses() []part {
	r.Model, r.MaxTokens = r.Get("model").Str, math.MaxInt32
	parts := []part{{identity: r.Model}, r.newPart("system", r.Get("instructions"))}
	for _, item := range r.Get("input").Array() {
		parts = append(parts, r.newPart("item", item))
		if strings.HasSuffix(item.Get("type").Str, "_call_output") {
			r.Round++
		}
		if item.Get("role").Str == "user" {
			r.hear(item.Get("content.#.text"))
		}
	}
	return cachedWhole(parts)
}

// notes are what Codex and Gemini add in the user's name.
var notes = regexp.MustCompile(`(?s)^\s*<.*>\s*$`)

// hear takes the texts of a user message.
func (r *Request) hear(texts gjson.Result) {
	for _, text := range texts.Array() {
		if written(text.Str) && !notes.MatchString(text.Str) {
			r.Prompt, r.Round = text.Str, 0
		}
	}
}

func cachedWhole(parts []part) []part {
	parts[len(parts)-1].ttl = 5 * time.Minute
	return parts
}

func (r *response) writeResponses() {
	id := newID("resp_")
	r.event("response.created", object{"response": object{"id": id}})
	if r.reply.Thinking != "" {
		r.item(object{"type": "reasoning", "summary": []any{}}, "response.reasoning_summary_text.delta", r.reply.Thinking,
			"summary", []object{{"type": "summary_text", "text": r.reply.Thinking}})
	}
	if r.reply.Text != "" {
		r.item(object{"type": "message", "role": "assistant", "content": []any{}}, "response.output_text.delta", r.reply.Text,
			"content", []object{{"type": "output_text", "text": r.reply.Text}})
	}
	r.wait()
	for _, tool := range r.reply.Tools {
		arguments, _ := json.Marshal(tool.Input)
		call := object{"type": "function_call", "call_id": newID("call_"), "name": tool.Name, "arguments": string(arguments)}
		r.event("response.output_item.done", object{"item": call})
	}
	usage := r.request.Usage
	r.event("response.completed", object{"response": object{"id": id, "usage": object{
		"input_tokens": usage.Prompt(), "input_tokens_details": object{"cached_tokens": usage.CacheRead},
		"output_tokens": r.tokens(), "total_tokens": usage.Prompt() + r.tokens(),
	}}})
}

// item streams an output item's text, and ends it with the field filled in.
func (r *response) item(item object, deltaEvent, text, field string, filled any) {
	item["id"] = newID("item_")
	r.event("response.output_item.added", object{"item": item})
	r.chunks(text, func(chunk string) {
		r.event(deltaEvent, object{"item_id": item["id"], "summary_index": 0, "delta": chunk})
	})
	if item["type"] == "message" {
		r.wait()
	}
	item[field] = filled
	r.event("response.output_item.done", object{"item": item})
}
