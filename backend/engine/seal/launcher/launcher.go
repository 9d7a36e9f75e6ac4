// Package launcher is the first process in a private view's namespaces. It is the app's own binary,
// started again under another name. It makes the mounts, starts one program, and ends when that
// program or the app does. The kernel then kills every other process in the namespaces.
package launcher

import (
	"encoding/gob"
	"errors"
	"os"
	"sync"
)

// Path is the app's own binary. It still works after an upgrade has replaced the file.
const Path = "/proc/self/exe"

// Signalled plus a signal's number is a launcher's exit status when that signal ended its program.
const Signalled = 128

// Layer is a copy-on-write view of one folder.
type Layer struct {
	Folder string
	// Parts are the folders in which the view shows: Folder itself, or some of its subfolders.
	Parts []string
	// Upper receives what is written. Work is the kernel's, on the same file system.
	Upper, Work string
}

// Mounts describes a view. No path has a link in it, but for the last part of a ReadOnly one.
type Mounts struct {
	Layers []Layer
	// ReadOnly lists files and folders that can't be written or replaced.
	ReadOnly []string
	// Emptied lists folders that are replaced with empty ones.
	Emptied []string
}

// Program is what runs in a view.
type Program struct {
	Path, Folder string
	Args, Env    []string
	// PID is the id that the program should get in its namespace. Programs name files after their id,
	// so it must not be one that a process outside has.
	PID int
}

// request has one field set.
type request struct {
	Mount   *Mounts
	Run     *Program
	Refresh bool
}

type reply struct {
	Failure string
	// LayerFailures has an entry for each layer, which is empty if it was mounted.
	LayerFailures []string
}

// ErrEnded is the error of every call once the launcher has gone.
var ErrEnded = errors.New("the launcher has ended")

// Control is the app's line to a launcher. The launcher ends when it closes.
type Control struct {
	socket *os.File

	mu       sync.Mutex
	requests *gob.Encoder
	replies  *gob.Decoder
}

// NewControl takes the app's end of a launcher's socket.
func NewControl(socket *os.File) *Control {
	return &Control{socket: socket, requests: gob.NewEncoder(socket), replies: gob.NewDecoder(socket)}
}

func (c *Control) call(asked request) (reply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var answer reply
	// Either fails only if the socket has closed.
	if c.requests.Encode(asked) != nil || c.replies.Decode(&answer) != nil {
		return answer, ErrEnded
	}
	if answer.Failure != "" {
		return answer, errors.New(answer.Failure)
	}
	return answer, nil
}

// Mount makes the view. It returns why each layer could not be mounted, or "" for one that was.
func (c *Control) Mount(mounts Mounts) ([]string, error) {
	answer, err := c.call(request{Mount: &mounts})
	return answer.LayerFailures, err
}

// Run starts the program, with the launcher's own input and output.
func (c *Control) Run(program Program) error {
	_, err := c.call(request{Run: &program})
	return err
}

// Refresh makes the view forget the files that it has looked up, which may have been replaced since.
func (c *Control) Refresh() error {
	_, err := c.call(request{Refresh: true})
	return err
}

// Close ends the launcher and all that runs in its view.
func (c *Control) Close() { _ = c.socket.Close() }
