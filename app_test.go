package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func failureOf(t *testing.T, err error) (failure Failure) {
	t.Helper()
	if err := json.Unmarshal([]byte(formatError(err).(string)), &failure); err != nil {
		t.Fatal(err)
	}
	return failure
}

func TestPanicSettlesItsCall(t *testing.T) {
	// With no backend, the method dereferences nil.
	app := &App{ready: make(chan struct{})}
	close(app.ready)
	_, err := app.GetSettings()
	if failure := failureOf(t, err); failure.Code != "INTERNAL" || !strings.Contains(failure.Message, "internal error") {
		t.Errorf("the failure is %+v", failure)
	}
}

func TestRefusalReachesTheWindowAsWritten(t *testing.T) {
	refusal := chat.Refuse("%s", strings.Repeat(`A long <sentence> with "quotes". `, 30)).Opening(chat.CostCapSetting)
	if failure := failureOf(t, fmt.Errorf("wrapped: %w", refusal)); failure != (Failure{"UNPROCESSABLE", *refusal}) {
		t.Errorf("the failure is %+v", failure)
	}
}
