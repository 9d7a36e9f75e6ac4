// Package fault is the edge at which unexpected errors are caught, logged and reported. An error's
// text can hold a prompt, a path or a key, so none of it is ever recorded: only fixed phrases, type
// names, codes and the names of functions.
package fault

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"github.com/asides-app/asides/backend/chat"
)

// Note records that an action failed. The action is a fixed phrase, never the user's data.
// A refusal is not a fault, and passes unrecorded.
func Note(action string, err error) {
	if err == nil || chat.AsRefusal(err) != nil || errors.Is(err, context.Canceled) {
		return
	}
	found := entry{action: action, causes: slices.Compact(causesOf(err)), stack: callers()}
	if caught, ok := errors.AsType[*panicked](err); ok {
		found.stack = caught.stack
	}
	record(found)
}

// entry is all that is known of a fault outside the window.
type entry struct {
	action string
	causes []string
	// stack is innermost first.
	stack []frame
}

type frame struct {
	function string
	line     int
}

func callers() (stack []frame) {
	counters := make([]uintptr, 32)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	for more := true; more; {
		var next runtime.Frame
		next, more = frames.Next()
		stack = append(stack, frame{next.Function, next.Line})
	}
	return stack
}

// causesOf describes an error and those that it wraps, outermost first.
func causesOf(err error) []string {
	cause := fmt.Sprintf("%T", err)
	switch err := err.(type) { //nolint:errorlint // It walks the chain itself.
	case nil:
		return nil
	case *during:
		cause = err.action
	case *panicked:
		cause = fmt.Sprintf("panic with %T", err.value)
	case syscall.Errno, *exec.ExitError:
		cause = err.Error()
	case interface{ Code() int }:
		cause += fmt.Sprint(" ", err.Code())
	case interface{ Unwrap() []error }:
		var causes []string
		for _, inner := range err.Unwrap() {
			causes = append(causes, causesOf(inner)...)
		}
		return causes
	}
	return append([]string{cause}, causesOf(errors.Unwrap(err))...)
}

type during struct {
	action string
	err    error
}

func (d *during) Error() string { return d.action + ": " + d.err.Error() }
func (d *during) Unwrap() error { return d.err }

// During wraps an error, if there is one, with a fixed phrase that the log may keep.
func During(action string, err error) error {
	if err == nil {
		return nil
	}
	return &during{action, err}
}

type panicked struct {
	value any
	stack []frame
}

func (p *panicked) Error() string { return fmt.Sprint("Asides hit an internal error: ", p.value) }

// Catch runs work and turns a panic into an error.
func Catch(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicked{value, callers()}
		}
	}()
	return work()
}

// Recover runs work, and notes a panic in place of ending the app.
func Recover(action string, work func()) {
	Note(action, Catch(func() error {
		work()
		return nil
	}))
}
