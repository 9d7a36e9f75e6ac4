package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

type object = map[string]any

// response writes one reply as server-sent events.
type response struct {
	server  *Server
	request *Request
	reply   Reply
	gate    chan struct{}
	w       http.ResponseWriter
	ctx     context.Context

	index, weight int
}

var errorTypes = map[int]string{
	http.StatusBadRequest: "invalid_request_error", http.StatusUnauthorized: "authentication_error",
	http.StatusNotFound: "not_found_error", http.StatusTooManyRequests: "rate_limit_error", 529: "overloaded_error",
}

// PlanFile in a tool's input stands for the file in which the CLI has told the model to write its plan.
const PlanFile = "$PLAN_FILE"

var planFile = regexp.MustCompile(`/[^\s"\\]*/plans/[\w-]+\.md`)

func newID(prefix string) string { return prefix + strings.ReplaceAll(uuid.NewString(), "-", "")[:24] }

// fail writes an error in a shape that the clients of all three APIs read.
func (r *response) fail() {
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(r.reply.Status)
	kind := cmp.Or(errorTypes[r.reply.Status], "api_error")
	_ = json.NewEncoder(r.w).Encode(object{"type": "error", "error": object{"type": kind, "message": r.reply.Error}})
}

func (r *response) writeMessage() {
	usage := r.request.Usage
	r.event("message_start", object{"message": object{
		"id": newID("msg_"), "type": "message", "role": "assistant", "model": r.request.Model, "content": []any{},
		"usage": object{
			"input_tokens": usage.Input, "output_tokens": 1, "speed": cmp.Or(r.reply.Speed, "standard"), "cache_read_input_tokens": usage.CacheRead,
			"cache_creation_input_tokens": usage.CacheWrite + usage.CacheWriteHour,
			"cache_creation":              object{"ephemeral_5m_input_tokens": usage.CacheWrite, "ephemeral_1h_input_tokens": usage.CacheWriteHour},
		},
	}})
	stop := "end_turn"
	r.content()
	if r.full() {
		stop = "max_tokens"
	} else if len(r.reply.Tools) > 0 {
		stop = "tool_use"
	}
	r.event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": r.tokens()}})
	r.event("message_stop", object{})
}

func (r *response) content() {
	if r.reply.Thinking != "" {
		r.block(object{"type": "thinking", "thinking": "", "signature": ""}, func() {
			r.stream("thinking_delta", "thinking", r.reply.Thinking)
			r.delta(object{"type": "signature_delta", "signature": "c2NyaXB0ZWQ="})
		})
	}
	if r.reply.Text != "" || r.reply.Endless {
		r.block(object{"type": "text", "text": ""}, func() {
			r.stream("text_delta", "text", r.reply.Text)
			for n := 1; r.reply.Endless && !r.full() && r.ctx.Err() == nil; n++ {
				r.stream("text_delta", "text", fmt.Sprintf(" And there is also point %d to consider, which takes a line or so.", n))
			}
			r.wait()
		})
	}
	r.wait()
	for _, tool := range r.reply.Tools {
		input, _ := json.Marshal(tool.Input)
		input = bytes.ReplaceAll(input, []byte(PlanFile), []byte(planFile.FindString(r.request.Body)))
		r.block(object{"type": "tool_use", "id": newID("toolu_"), "name": tool.Name, "input": object{}}, func() {
			r.stream("input_json_delta", "partial_json", string(input))
		})
	}
}

func (r *response) wait() {
	if r.gate != nil {
		select {
		case <-r.gate:
		case <-r.ctx.Done():
		}
	}
}

func (r *response) tokens() int { return min(max(1, (r.weight+3)/4), r.request.MaxTokens) }

func (r *response) full() bool { return r.weight >= 4*r.request.MaxTokens }

func (r *response) block(start object, fill func()) {
	r.event("content_block_start", object{"index": r.index, "content_block": start})
	fill()
	r.event("content_block_stop", object{"index": r.index})
	r.index++
}

// chunks writes text in pieces, and bills each as it goes: a client that hangs up pays for no more.
func (r *response) chunks(text string, write func(chunk string)) {
	for chunk := range slices.Chunk([]rune(text), cmp.Or(r.reply.Chunk, 24)) {
		time.Sleep(time.Duration(r.reply.PauseMillis) * time.Millisecond)
		if r.full() || r.ctx.Err() != nil {
			return
		}
		r.weight += chat.Weight(string(chunk))
		r.server.mu.Lock()
		r.request.Usage.Output = r.tokens()
		r.server.mu.Unlock()
		write(string(chunk))
	}
}

func (r *response) stream(kind, field, text string) {
	r.chunks(text, func(chunk string) { r.delta(object{"type": kind, field: chunk}) })
}

func (r *response) delta(delta object) {
	r.event("content_block_delta", object{"index": r.index, "delta": delta})
}

func (r *response) event(kind string, fields object) {
	fields["type"] = kind
	data, _ := json.Marshal(fields)
	_, _ = fmt.Fprintf(r.w, "event: %s\ndata: %s\n\n", kind, data)
	_ = http.NewResponseController(r.w).Flush()
}
