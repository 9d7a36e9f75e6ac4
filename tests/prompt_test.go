package tests

import (
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func TestDeniedCallSaysSoAndKeepsTheReason(t *testing.T) {
	r := newRig(t)
	r.Model.On("make", model.Call("Bash", "command", "touch made"), model.Say("Understood."))
	r.send("make")
	must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: r.prompt().Tool.Prompt.ID, Verdict: chat.Deny, Note: "Use the build folder"}))
	r.idle()
	r.restart()
	call := r.call("Bash")
	wantEqual(t, "the state", call.State, chat.Denied)
	wantEqual(t, "the reason", call.Tool.DenialReason, "Use the build folder")
	wantIn(t, r.request("make").Body, "Use the build folder")
}
