// Package fault is the edge at which unexpected errors are caught, logged and reported.
package fault

import (
	"fmt"
	"log/slog"
	"sync"

	"github.com/asides-app/asides/backend/chat"
)

// Note records that an action failed. The action is a fixed phrase, never the user's data.
// A refusal is not a fault, and passes unrecorded.
func Note(action string, err error) {
	if err == nil || chat.AsRefusal(err) != nil {
		return
	}
	slog.Error(action, "type", fmt.Sprintf("%T", err))
}

// Catch runs work and turns a panic into an error.
func Catch(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error: %v", value)
		}
	}()
	return work()
}

// Guard runs work, and notes a panic in place of ending the app.
func Guard(action string, work func()) {
	Note(action, Catch(func() error { work(); return nil }))
}

// Group is a set of guarded goroutines that their owner waits for.
type Group struct{ running sync.WaitGroup }

// Go starts work in the group.
func (g *Group) Go(action string, work func()) { g.running.Go(func() { Guard(action, work) }) }

// Wait returns when all the work has ended.
func (g *Group) Wait() { g.running.Wait() }
