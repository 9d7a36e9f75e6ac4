package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/export"
	"github.com/asides-app/asides/tests/model"
)

// steps reads the tool calls of a question's aside.
func (r *rig) steps(question chat.Message) []chat.Message {
	r.t.Helper()
	steps, err := r.Store.Steps(question.SessionID, question.SidechainGroupID)
	must(r.t, err)
	return steps
}

func TestStepsAreExportedInsideTheirAside(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	first := model.Call("Bash", "command", "echo ONE")
	first.Text = "Looking."
	r.Model.On("Count", first, model.Call("Bash", "command", "echo TWO"), model.Say("Counted."))
	rows := r.ask("Count")
	wantEqual(t, "the one answer", rows[1].Text, "Looking.\n\nCounted.")

	exported := func(format export.Format) string {
		path := filepath.Join(t.TempDir(), "session")
		must(t, export.Write(r.Store, r.session(), export.Options{Format: format, Asides: true}, path))
		data, err := os.ReadFile(path)
		must(t, err)
		return string(data)
	}
	messages := gjson.Get(exported(export.JSON), "messages")
	wantEqual(t, "the kinds of message", messages.Get("#.kind").Raw, `["text","text","text","text"]`)
	wantEqual(t, "the steps", messages.Get("2.aside.steps.#.[state,tool.output]").Raw, `[["done","ONE"],["done","TWO"]]`)
	wantOut(t, messages.Get("2.aside.steps.0.id").Str, rows[0].ID)
	order := regexp.MustCompile(`echo ONE|echo TWO|Looking`).FindAllString(exported(export.Markdown), -1)
	wantEqual(t, "the order in Markdown", strings.Join(order, ", "), "echo ONE, echo TWO, Looking")
}
