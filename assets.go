package main

import (
	"encoding/json"
	"net/http"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// stored serves the window what is too large for a bound call: attachments, and rows that came clipped.
func (a *App) stored() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /attachments/{id}", func(w http.ResponseWriter, r *http.Request) {
		files, err := get(a, func(b *backend.Backend) ([]chat.File, error) { return b.Store.Files([]string{r.PathValue("id")}) })
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", files[0].MediaType)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "sandbox")
		_, _ = w.Write(files[0].Data)
	})
	// A result of megabytes would freeze the window on its way through a bound call.
	mux.HandleFunc("GET /messages/{id}", func(w http.ResponseWriter, r *http.Request) {
		message, err := get(a, func(b *backend.Backend) (chat.Message, error) { return b.Store.Message(r.PathValue("id")) })
		if err != nil {
			http.Error(w, chat.Explain(err), http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
	})
	return mux
}
