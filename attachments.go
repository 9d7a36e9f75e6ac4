package main

import (
	"net/http"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
)

// attachments serves stored attachments to the window, for their previews.
func (a *App) attachments() http.Handler {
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
	return mux
}
