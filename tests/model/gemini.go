package model

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"path"
	"strings"
)

// parseGemini reads a request of the Gemini API, which names its model in the path.
func (r *Request) parseGemini() []part {
	r.Model, _, _ = strings.Cut(path.Base(r.Path), ":")
	r.MaxTokens = math.MaxInt32
	parts := []part{{identity: r.Model}, r.newPart("system", r.Get("systemInstruction"))}
	for _, content := range r.Get("contents").Array() {
		parts = append(parts, r.newPart("content", content))
		if len(content.Get("parts.#.functionResponse").Array()) > 0 {
			r.Round++
		} else if content.Get("role").Str == "user" {
			r.hear(content.Get("parts.#.text"))
		}
	}
	return cachedWhole(parts)
}

func (r *response) writeGemini() {
	usage := r.request.Usage
	if strings.HasSuffix(r.request.Path, ":countTokens") {
		r.w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(r.w).Encode(object{"totalTokens": usage.Prompt()})
		return
	}
	send := func(finish any, parts ...object) {
		data, _ := json.Marshal(object{
			"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": finish}},
			"usageMetadata": object{
				"promptTokenCount": usage.Prompt(), "cachedContentTokenCount": usage.CacheRead,
				"candidatesTokenCount": r.tokens(), "totalTokenCount": usage.Prompt() + r.tokens(),
			},
		})
		_, _ = fmt.Fprintf(r.w, "data: %s\n\n", data)
		_ = http.NewResponseController(r.w).Flush()
	}
	if r.reply.Thinking != "" {
		send(nil, object{"text": r.reply.Thinking, "thought": true})
	}
	r.chunks(r.reply.Text, func(chunk string) { send(nil, object{"text": chunk}) })
	r.wait()
	last := []object{{"text": ""}}
	for _, tool := range r.reply.Tools {
		last = append(last, object{"functionCall": object{"name": tool.Name, "args": tool.Input}})
	}
	send("STOP", last...)
}
