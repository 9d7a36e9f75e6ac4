package control

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
)

// Session is what a peer may know of a session. It is a type of its own so that nothing about
// asides, not even their cost, is included by accident.
type Session struct {
	ID       string      `json:"id"`
	Title    string      `json:"title"`
	Folder   string      `json:"folder"`
	Provider string      `json:"provider"`
	Status   chat.Status `json:"status"`
	Archived bool        `json:"archived"`
}

type peerMessage struct {
	Text string `json:"text"`
}

type failure struct {
	Error string `json:"error"`
}

// maxBodyBytes leaves room for the longest message with JSON's usual escapes.
const maxBodyBytes = 2 * chat.MaxTextBytes

var errTooLong = chat.Refuse("A message may hold %s of text.", chat.Size(chat.MaxTextBytes))

func (s *Server) routes(token string) http.HandlerFunc {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /sessions", s.listSessions)
	routes.HandleFunc("POST /sessions/{id}/peer-message", s.sendPeerMessage)
	routes.HandleFunc("POST /sessions/{id}/peer-aside", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusGone, failure{"peer-aside is retired: asides are for people only. " +
			"Use POST /sessions/{id}/peer-message, which lands a real turn that the agent remembers."})
	})
	return func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeJSON(w, http.StatusUnauthorized, failure{"Send the token from " + FileName + " as a bearer token."})
			return
		}
		routes.ServeHTTP(w, r)
	}
}

func refuseBrowser(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusForbidden, failure{"The control server takes no request with an Origin, or addressed to another host."})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have gone.
}

func (s *Server) listSessions(w http.ResponseWriter, _ *http.Request) {
	all := s.Sessions()
	listed := make([]Session, len(all))
	for i, session := range all {
		listed[i] = Session{session.ID, session.Title, session.Project, session.Provider, session.Status, session.Archived}
	}
	writeJSON(w, http.StatusOK, listed)
}

func (s *Server) sendPeerMessage(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(30 * time.Second))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	var message peerMessage
	if err == nil {
		err = json.Unmarshal(body, &message)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || len(message.Text) > chat.MaxTextBytes {
		writeJSON(w, http.StatusRequestEntityTooLarge, failure{errTooLong.Message})
		return
	}
	if err != nil || strings.TrimSpace(message.Text) == "" {
		writeJSON(w, http.StatusBadRequest, failure{`The body must be JSON of the form {"text": "..."}, with some text.`})
		return
	}
	switch err := s.Send(r.PathValue("id"), message.Text); {
	case err == nil:
		writeJSON(w, http.StatusAccepted, map[string]bool{"accepted": true})
	case errors.Is(err, feed.ErrNoSession):
		writeJSON(w, http.StatusNotFound, failure{"No session has that id. `asides sessions` lists them."})
	case chat.AsRefusal(err) != nil:
		writeJSON(w, http.StatusUnprocessableEntity, failure{chat.Explain(err)})
	default:
		fault.Note("take a peer's message", err)
		writeJSON(w, http.StatusInternalServerError, failure{err.Error()})
	}
}
