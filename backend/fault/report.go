package fault

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/getsentry/sentry-go"
)

// SetReports sends faults to a Sentry DSN from now on. An empty one turns reports off.
func SetReports(dsn string) {
	outlets.Lock()
	defer outlets.Unlock()
	if old := outlets.reporter; old != nil && old.Options().Dsn != dsn {
		outlets.reporter = nil
		old.Flush(2 * time.Second)
		old.Close()
	}
	if outlets.reporter == nil && dsn != "" {
		// The settings have checked the DSN. Without a client, reports stay off.
		outlets.reporter, _ = sentry.NewClient(sentry.ClientOptions{
			Dsn: dsn, Release: "asides@" + outlets.version, Environment: "production", DisableClientReports: true,
			Integrations: func([]sentry.Integration) []sentry.Integration { return nil },
			// The client would add the computer's name.
			BeforeSend: func(event *sentry.Event, _ *sentry.EventHint) *sentry.Event {
				event.ServerName = ""
				return event
			},
		})
	}
	if outlets.crash != nil {
		report(*outlets.crash)
		outlets.crash = nil
	}
}

func report(found entry) {
	if outlets.reporter == nil {
		return
	}
	stack := &sentry.Stacktrace{}
	for _, call := range slices.Backward(found.stack) {
		stack.Frames = append(stack.Frames, sentry.Frame{Function: call.function, Lineno: call.line})
	}
	outlets.reporter.CaptureEvent(&sentry.Event{
		Level: sentry.LevelError, Tags: map[string]string{"platform": runtime.GOOS + "/" + runtime.GOARCH},
		Exception: []sentry.Exception{{Type: "could not " + found.action, Value: strings.Join(found.causes, ": "), Stacktrace: stack}},
	}, nil, nil)
}
