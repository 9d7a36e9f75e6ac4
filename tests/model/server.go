package model

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Server answers Anthropic's Messages API, also at Vertex AI's address, OpenAI's Responses API and the Gemini API by its rules.
// With none that match, it says "Answer N.", where N counts its requests.
//
// Tests in other languages drive it over HTTP: POST /script takes a Rule, POST /release/{gate} opens
// a gate, POST /forget empties the cache, and GET /requests lists what it received. POST /drain
// lists them without their bodies, and forgets them.
type Server struct {
	*http.ServeMux

	mu       sync.Mutex
	rules    []Rule
	requests []*Request
	cache    cache
	// markLimit is the number of cache marks that a request may have.
	markLimit int
	gates     map[string]chan struct{}
	// changed is closed and replaced whenever a request begins or ends.
	changed chan struct{}
}

// New makes a Server with an empty cache.
func New() *Server {
	s := &Server{ServeMux: http.NewServeMux(), cache: cache{}, markLimit: mostMarks, gates: map[string]chan struct{}{}, changed: make(chan struct{})}
	s.speak("POST /v1/messages", (*Request).parse, (*response).writeMessage)
	s.speak("POST /projects/{project}/locations/{region}/publishers/anthropic/models/{call}", (*Request).parse, (*response).writeMessage)
	s.speak("POST /v1/responses", (*Request).parseResponses, (*response).writeResponses)
	s.speak("POST /v1beta/models/{call}", (*Request).parseGemini, (*response).writeGemini)
	s.HandleFunc("POST /script", func(w http.ResponseWriter, r *http.Request) {
		var rule Rule
		if err := json.NewDecoder(r.Body).Decode(&rule); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.Add(rule)
	})
	s.HandleFunc("POST /release/{gate}", func(_ http.ResponseWriter, r *http.Request) { s.Release(r.PathValue("gate")) })
	s.HandleFunc("POST /forget", func(http.ResponseWriter, *http.Request) { s.Forget() })
	s.HandleFunc("GET /requests", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(s.Requests()) })
	s.HandleFunc("POST /drain", func(w http.ResponseWriter, _ *http.Request) {
		requests := s.Drain()
		for i := range requests {
			requests[i].Body = ""
		}
		_ = json.NewEncoder(w).Encode(requests)
	})
	return s
}

// On adds a rule that goes by the user's last text alone.
func (s *Server) On(match string, replies ...Reply) { s.Add(Rule{Match: match, Replies: replies}) }

// Add adds a rule.
func (s *Server) Add(rule Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rule)
}

// Forget empties the cache.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cache = cache{}
}

// NeverCache turns the cache off.
func (s *Server) NeverCache() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cache = nil
}

// LimitMarks makes the server reject a request with more cache marks, as a gateway that adds one of its own does.
func (s *Server) LimitMarks(most int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.markLimit = most
}

func (s *Server) gate(name string) chan struct{} {
	if s.gates[name] == nil {
		s.gates[name] = make(chan struct{})
	}
	return s.gates[name]
}

// Release opens a gate for good.
func (s *Server) Release(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.gate(name):
	default:
		close(s.gate(name))
	}
}

// Requests lists what the server has received.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := make([]Request, len(s.requests))
	for i, request := range s.requests {
		requests[i] = *request
	}
	return requests
}

// Drain is Requests, after which the server forgets those that have ended.
func (s *Server) Drain() (requests []Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = slices.DeleteFunc(s.requests, func(request *Request) bool {
		requests = append(requests, *request)
		return request.Ended
	})
	return requests
}

// Await returns the newest request that passes the test, once there is one.
func (s *Server) Await(ctx context.Context, test func(Request) bool) (Request, error) {
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		for _, request := range slices.Backward(s.Requests()) {
			if test(request) {
				return request, nil
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Request{}, ctx.Err()
		}
	}
}

func (s *Server) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// speak serves one maker's API, given how its requests are read and its replies written.
func (s *Server) speak(pattern string, parse func(*Request) []part, write func(*response)) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, parse, write) })
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, parse func(*Request) []part, write func(*response)) {
	request := &Request{At: time.Now(), Path: r.URL.Path, Header: r.Header}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request.Body = string(body)
	parts := parse(request)
	out := &response{server: s, request: request, w: w, ctx: r.Context(), written: tokenizerOf(request.Model)}
	s.change(func() {
		s.requests = append(s.requests, request)
		out.reply = s.reply(*request)
		if reason := checkMarks(parts, s.markLimit); reason != "" {
			out.reply = Reply{Status: http.StatusBadRequest, Error: reason}
		}
		if messages := request.Get("messages"); messages.IsArray() && len(messages.Array()) == 0 {
			out.reply = Reply{Status: http.StatusBadRequest, Error: "messages: at least one message is required"}
		}
		request.Status, request.Fast = out.reply.Status, out.reply.Speed == "fast"
		if request.Status == 0 {
			request.Usage = s.cache.bill(request.Model, parts)
		}
		if out.reply.Gate != "" {
			out.gate = s.gate(out.reply.Gate)
		}
	})
	defer s.change(func() { request.Ended = true })
	if out.reply.Status != 0 {
		out.fail()
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	write(out)
}

func (s *Server) reply(request Request) Reply {
	for _, rule := range slices.Backward(s.rules) {
		reply, ok := rule.reply(request)
		if ok && reply.Retried != nil && s.repeats(request) {
			return *reply.Retried
		}
		if ok {
			return reply
		}
	}
	return Say(fmt.Sprintf("Answer %d.", len(s.requests)))
}

// repeats reports whether the newest request was made before.
func (s *Server) repeats(request Request) bool {
	return slices.ContainsFunc(s.requests[:len(s.requests)-1], func(earlier *Request) bool {
		return strings.TrimSpace(earlier.Prompt) == strings.TrimSpace(request.Prompt) && earlier.Round == request.Round && earlier.Status == 0
	})
}
