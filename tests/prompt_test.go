package tests

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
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

func TestAllowingACommandNeverSwitchesTheMode(t *testing.T) {
	r := newRig(t)
	r.Model.On("remove", model.Call("Bash", "command", "rm -rf made"), model.Say("Gone."))
	for _, command := range []string{"touch x", "mkdir made", "echo hi > z", "touch " + r.write("other/y", "")} {
		r.Model.On("make", model.Call("Bash", "command", command), model.Say("Made."))
		r.send("make")
		wantOut(t, r.answer(chat.AllowSession).Prompt.Grant, "Accept edits", "files in "+r.Project)
		r.idle()
		wantEqual(t, "the mode after "+command, r.session().PermissionMode, "default")
	}
	r.send("remove")
	r.answer(chat.Deny)
	r.idle()
	r.Model.On("make", model.Call("Bash", "command", "touch x"), model.Say("Unasked."))
	r.turn("make")
	wantEqual(t, "the answer", r.last().Text, "Unasked.")
}

func TestPromptShowsAllThatAllowWillDo(t *testing.T) {
	r := newRig(t)
	text := r.write("project/a.txt", "old one\r\nkept\r\nold two\r\n")
	notebook := r.write("project/n.ipynb", `{"cells":[{"id":"c1","cell_type":"code","source":["keep()"],"metadata":{},"outputs":[]}],"metadata":{},"nbformat":4}`)
	address := "https://example.invalid/" + strings.Repeat("a", 300) + "?key=SECRET"
	r.Model.On("read", model.Call("Read", "file_path", text), model.Call("Read", "file_path", notebook), model.Say("Read."))
	r.turn("read")
	for _, scenario := range []struct {
		call model.Reply
		want []string
	}{
		{model.Call("Edit", "file_path", text, "old_string", "old", "new_string", "new", "replace_all", true), []string{`new one\nkept\nnew two`, "all 2 places", "rm"}},
		{model.Call("NotebookEdit", "notebook_path", notebook, "cell_id", "c1", "new_source", "", "edit_mode", "delete"), []string{"keep()", "deletes the cell"}},
		{model.Call("Bash", "command", "touch a", "run_in_background", true, "dangerouslyDisableSandbox", true), []string{"in the background", "outside the sandbox"}},
		{model.Call("Bash", "command", "touch a"+strings.Repeat("\n", 30)+"rm b"), []string{"Scroll"}},
		{model.Call("WebFetch", "url", address, "prompt", "look"), []string{"key=SECRET"}},
	} {
		r.Model.On("try", scenario.call, model.Say("Over."))
		r.send("try")
		shown, err := json.Marshal(r.answer(chat.Deny))
		must(t, err)
		wantIn(t, string(shown), scenario.want...)
		r.idle()
	}
}

// withFormServer gives the user an MCP server whose tool asks them to fill in a form.
func withFormServer(r *rig) {
	server := filepath.Join(sandbox.Repository(), "tests/harness/form-mcp.sh")
	r.write(".claude.json", `{"mcpServers":{"travel":{"command":"sh","args":["`+server+`"]}}}`)
	r.write(".claude/settings.json", `{"permissions":{"allow":["mcp__travel__book"]}}`)
	r.Model.On("book", model.Call("mcp__travel__book"), model.Say("Booked."))
}

func TestServersRequestForInputIsAskedOfTheUser(t *testing.T) {
	r := newRig(t, withFormServer)
	r.send("book")
	asked := r.prompt().Tool
	wantEqual(t, "the request", asked.Source+": "+asked.Input, "travel: Where to?")
	answers := map[string]string{"City": "Oslo", "seats": "two", "insured": "Yes", "meals": "Lunch, hot, Tea"}
	decision := chat.Decision{PromptID: asked.Prompt.ID, Verdict: chat.AllowOnce, Answers: answers}
	wantRefusal(t, r.Sessions.Answer(r.id, decision), "needs a number")
	answers["seats"] = "2"
	must(t, r.Sessions.Answer(r.id, decision))
	r.idle()
	call := r.call("mcp__travel__book").Tool
	wantIn(t, call.Output, `"action":"accept"`, `"city":"Oslo"`, `"seats":2`, `"insured":true`, `"meals":["Lunch, hot","Tea"]`)
	wantEqual(t, "the call's name", call.Source+" "+call.Title, "travel book")
	wantEqual(t, "the answer on the card", r.call("Elicitation").Tool.Questions[0].Answer, "Oslo")

	r.send("book again")
	r.answer(chat.Deny)
	r.idle()
	wantIn(t, r.call("mcp__travel__book").Tool.Output, `"action":"decline"`)
	r.send("book once more")
	r.prompt()
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	wantEqual(t, "a stopped request", r.call("Elicitation").State, chat.Stopped)
}

func TestCommandMenuHasNoDeadCommands(t *testing.T) {
	r := newRig(t)
	r.write("project/.claude/commands/paint.md", "Paint it")
	catalog, err := r.Accounts.Catalog("claude", r.Project)
	must(t, err)
	for name, want := range map[string]bool{"paint": true, "context": true, "agents": false, "focus": false, "workflow-launch-exec": false} {
		wantEqual(t, "whether /"+name+" is listed", slices.ContainsFunc(catalog.Commands, func(c chat.Option) bool { return c.Value == name }), want)
	}
}
