// Package control is the local HTTP server through which scripts and other agents reach sessions,
// and its client. It knows nothing of asides, which are for people only.
package control

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/loopback"
)

// FileName names the file in the data folder that says how to reach the server while it is on.
const FileName = "control.json"

// Address is that file's content.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Server can be turned on and off.
type Server struct {
	// Folder is the data folder.
	Folder   string
	Sessions func() []chat.Session
	// Send puts a peer's message on a session's main thread, or in its queue.
	Send func(sessionID, text string) error

	mu      sync.Mutex
	running *loopback.Server
}

// Set turns the server on, with a new port and token, or off. Turning it off also removes a file
// that a crash has left.
func (s *Server) Set(on bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if on && s.running != nil {
		return nil
	}
	if s.running != nil {
		s.running.Close()
		s.running = nil
	}
	path := filepath.Join(s.Folder, FileName)
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if !on || err != nil {
		return err
	}
	token := rand.Text()
	server, err := loopback.Serve(s.routes(token), refuseBrowser)
	if err != nil {
		return chat.Refuse("The control server couldn't start: %v.", err)
	}
	if err := publish(path, Address{server.URL, token}); err != nil {
		server.Close()
		return chat.Refuse("The control server couldn't write %s: %v.", path, err)
	}
	s.running = server
	return nil
}

// publish makes the file appear whole, and readable by its owner alone from the start.
func publish(path string, address Address) error {
	file, err := os.CreateTemp(filepath.Dir(path), FileName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(address), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
