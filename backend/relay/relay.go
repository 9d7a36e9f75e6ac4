// Package relay stands between the Claude binary and a vendor. The binary is given the relay's
// address and never the key, and the relay passes on none of the binary's credentials. So neither
// can go astray, whatever the user's environment and settings hold.
package relay

import (
	"crypto/rand"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/loopback"
)

// Target is where a vendor's requests go.
type Target struct {
	// Name is the vendor's.
	Name     string
	Endpoint *url.URL
	Key      string
	Network  Network
}

// Relay forwards Messages API requests.
type Relay struct {
	// find is asked at each request, so that a changed or removed key counts at once.
	find func(vendorID string) (Target, error)

	mu     sync.Mutex
	server *loopback.Server
	routes *http.ServeMux
	// tokens holds each vendor's secret path. Without it, any user of this computer could spend the key.
	tokens map[string]string
	closed bool
	// outward carries requests to the vendors, by way of network.
	outward *http.Transport
	network Network
}

// New makes a Relay, which listens once it is asked for an address.
func New(find func(vendorID string) (Target, error)) *Relay {
	return &Relay{find: find, routes: http.NewServeMux(), tokens: map[string]string{}}
}

// URL is the base address that stands for a vendor's endpoint.
func (r *Relay) URL(vendorID string) (address string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return "", http.ErrServerClosed
	}
	if r.server == nil {
		r.server, err = loopback.Serve(r.routes.ServeHTTP, http.NotFound)
		if err != nil {
			return "", err
		}
	}
	if r.tokens[vendorID] == "" {
		r.tokens[vendorID] = "/" + rand.Text()
		for _, path := range []string{messagesPath, messagesPath + "/count_tokens"} {
			r.routes.HandleFunc("POST "+r.tokens[vendorID]+path, func(w http.ResponseWriter, request *http.Request) {
				r.forward(w, request, vendorID, path)
			})
		}
	}
	return r.server.URL + r.tokens[vendorID], nil
}

const messagesPath = "/v1/messages"

// forwardedHeaders are the only headers that a vendor is sent.
var forwardedHeaders = []string{"Accept", "Content-Type", "Content-Encoding", "Anthropic-Version", "Anthropic-Beta", "User-Agent", "X-App"}

func (r *Relay) forward(w http.ResponseWriter, request *http.Request, vendorID, path string) {
	target, err := r.find(vendorID)
	if err != nil {
		writeError(w, http.StatusBadRequest, chat.Explain(err))
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: r.transportFor(target.Network), FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Path = path
			p.Out.URL.RawPath = ""
			p.SetURL(target.Endpoint)
			p.Out.Header = http.Header{"Authorization": {"Bearer " + target.Key}, "X-Api-Key": {target.Key}}
			for _, name := range forwardedHeaders {
				if values := p.In.Header[name]; values != nil {
					p.Out.Header[name] = values
				}
			}
		},
		ModifyResponse: target.check,
		ErrorHandler:   func(w http.ResponseWriter, _ *http.Request, err error) { target.fail(w, err) },
	}
	proxy.ServeHTTP(w, request)
}

// Close stops the relay.
func (r *Relay) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	if r.server != nil {
		r.server.Close()
	}
	r.closeIdleConnections()
}
