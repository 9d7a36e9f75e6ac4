package api

import (
	"encoding/json"
	"net/http"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// Handler serves the page what is too large for a call: attachments, and rows that came clipped.
func (c *Connection) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /attachments/{id}", func(w http.ResponseWriter, r *http.Request) {
		files, err := get(c.Calls, func(b *backend.Backend) ([]chat.File, error) { return b.Store.Files([]string{r.PathValue("id")}) })
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", files[0].MediaType)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "sandbox")
		_, _ = w.Write(files[0].Data)
	})
	// A result of megabytes would freeze the page on its way through a call.
	mux.HandleFunc("GET /messages/{id}", func(w http.ResponseWriter, r *http.Request) {
		message, err := get(c.Calls, func(b *backend.Backend) (chat.Message, error) { return b.Store.Message(r.PathValue("id")) })
		if err != nil {
			http.Error(w, chat.Explain(err), http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
	})
	return mux
}
