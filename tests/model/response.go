package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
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

	// written counts the output, and index the blocks that are finished.
	written *tokenizer
	index   int
}

var errorTypes = map[int]string{
	http.StatusBadRequest: "invalid_request_error", http.StatusUnauthorized: "authentication_error",
	http.StatusNotFound: "not_found_error", http.StatusTooManyRequests: "rate_limit_error", 529: "overloaded_error",
}

func newID(prefix string) string { return prefix + strings.ReplaceAll(uuid.NewString(), "-", "")[:24] }

// fail writes an error in a shape that the clients of all three APIs read.
func (r *response) fail() {
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(r.reply.Status)
	kind := cmp.Or(errorTypes[r.reply.Status], "api_error")
	_ = json.NewEncoder(r.w).Encode(object{"type": "error", "error": object{"type": kind, "message": r.reply.Error}})
}

func (r *response) wait() {
	if r.gate != nil {
		select {
		case <-r.gate:
		case <-r.ctx.Done():
		}
	}
}

func (r *response) tokens() int { return min(max(1, r.written.count), r.request.MaxTokens) }

func (r *response) full() bool { return r.written.count >= r.request.MaxTokens }

// chunks writes text in pieces, and bills each as it goes: a client that hangs up pays for no more.
func (r *response) chunks(text string, write func(chunk string)) {
	for chunk := range slices.Chunk([]rune(text), cmp.Or(r.reply.Chunk, 24)) {
		time.Sleep(time.Duration(r.reply.PauseMillis) * time.Millisecond)
		if r.full() || r.ctx.Err() != nil {
			return
		}
		r.written.add(string(chunk))
		r.charge(func(request *Request) { request.Usage.Output = r.tokens() })
		write(string(chunk))
	}
}

func (r *response) charge(change func(*Request)) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	change(r.request)
}

func (r *response) event(kind string, fields object) {
	fields["type"] = kind
	data, _ := json.Marshal(fields)
	_, _ = fmt.Fprintf(r.w, "event: %s\ndata: %s\n\n", kind, data)
	_ = http.NewResponseController(r.w).Flush()
}
