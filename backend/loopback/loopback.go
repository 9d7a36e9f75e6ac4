// Package loopback serves HTTP to programs on this computer, and to no web page.
package loopback

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/asides-app/asides/backend/fault"
)

// Server is a running server.
type Server struct {
	// URL has no slash at its end.
	URL     string
	server  *http.Server
	serving fault.Group
}

// Serve listens on a free port. refuse answers a request that a web page may have made: one with
// an Origin, or with another site's name for a Host, as after DNS rebinding.
func Serve(handler, refuse http.HandlerFunc) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	s := &Server{URL: "http://" + address, server: &http.Server{
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(io.Discard, "", 0), DisableGeneralOptionsHandler: true,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if len(r.Header["Origin"]) > 0 || !slices.Contains([]string{address, "localhost:" + port}, r.Host) {
				refuse(w, r)
				return
			}
			handler(w, r)
		}),
	}}
	s.serving.Go("serve on loopback", func() { _ = s.server.Serve(listener) })
	return s, nil
}

// Close stops listening at once, and gives the requests under way a moment to be answered.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_ = s.server.Shutdown(ctx)
	_ = s.server.Close()
	s.serving.Wait()
}
