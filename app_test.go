package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/api"
	"github.com/asides-app/asides/backend/chat"
)

func TestRefusalReachesTheWindowAsWritten(t *testing.T) {
	refusal := chat.Refuse("%s", strings.Repeat(`A long <sentence> with "quotes". `, 30)).Opening(chat.CostCapSetting)
	formatted := formatError(fmt.Errorf("wrapped: %w", refusal)).(string)
	var report chat.ErrorReport
	if err := json.Unmarshal([]byte(formatted), &report); err != nil {
		t.Fatal(err)
	}
	if report != (chat.ErrorReport{Code: "UNPROCESSABLE", Refusal: *refusal}) {
		t.Errorf("the failure is %+v", report)
	}
}

// Wails binds every exported method, so one that is exported by accident is open to the page.
func TestAppAddsOnlyTheCallsThatNeedADesktop(t *testing.T) {
	var added []string
	for method := range reflect.TypeFor[*App]().Methods() {
		_, inAPI := reflect.TypeFor[*api.Calls]().MethodByName(method.Name)
		if !inAPI {
			added = append(added, method.Name)
		}
	}
	const want = "AttachPath ExportSession OpenLink PickFolder Shapes"
	if strings.Join(added, " ") != want {
		t.Errorf("App adds %q, want %s", added, want)
	}
}
