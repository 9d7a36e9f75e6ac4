package api

import (
	"errors"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func TestPanicSettlesItsCall(t *testing.T) {
	// With no backend, the method dereferences nil.
	calls := NewConnection(About{}).Calls
	close(calls.ready)
	_, err := calls.GetSettings()
	report := chat.ReportError(err)
	if report == nil || report.Code != "INTERNAL" || !strings.Contains(report.Message, "internal error") {
		t.Errorf("the failure is %+v", report)
	}
}

func TestEveryCallGivesTheReasonForAFailedStart(t *testing.T) {
	reason := chat.Refuse("The database is damaged.")
	connection := NewConnection(About{})
	connection.Fail(reason)
	_, err := connection.Calls.Boot()
	if !errors.Is(err, reason) {
		t.Errorf("Boot's error is %v", err)
	}
}
