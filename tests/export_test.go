package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/export"
	"github.com/asides-app/asides/tests/model"
)

func (r *rig) exported(format export.Format, asides bool) string {
	r.t.Helper()
	path := r.write("exports/session", "an older export")
	must(r.t, r.Export(r.id, export.Options{Format: format, Asides: asides}, path))
	info, err := os.Stat(path)
	must(r.t, err)
	wantEqual(r.t, "the file's mode", info.Mode(), 0o600)
	data, err := os.ReadFile(path)
	must(r.t, err)
	wantOut(r.t, string(data), "dummy", "an older export")
	return string(data)
}

func TestExportHasTheWholeSessionWithOrWithoutAsides(t *testing.T) {
	r := newRig(t)
	long := filler(4000) + "THE END"
	file := r.write(filepath.Join(r.Project, "notes.md"), "```\n"+long)
	r.Model.On("Look", model.Call("Read", "file_path", file), model.Reply{Thinking: "Hmm.", Text: "It is <b>long</b>.", Gate: "aside"})
	r.Model.On("quokka", model.Say("A marsupial.\n\nA small one."))
	r.send("Look at\nthe notes", r.attach("sketch.txt", []byte("A sketch")))
	r.rowWith("It is")
	r.ask("What is a quokka?")
	r.Model.Release("aside")
	r.idle()

	markdown := r.exported(export.Markdown, true)
	wantIn(t, markdown, "# Look at the notes\n", "Look at  \nthe notes\n\nAttached: sketch.txt\n\n## Agent\n\n**Read** notes.md\n\n````text\n", long+"\n````",
		"*Thinking*", `It is \<b>long\</b>.`, "> **Aside** · ", "> What is a quokka?\n>\n> **Answer**\n>\n> A marsupial.\n> \n> A small one.\n")
	before, _, _ := strings.Cut(markdown, "> **Aside**")
	wantEqual(t, "the export without asides", r.exported(export.Markdown, false), before)

	whole := r.exported(export.JSON, true)
	wantEqual(t, "valid", gjson.Valid(whole), true)
	wantEqual(t, "messages", int(gjson.Get(whole, "messages.#").Int()), len(r.rows()))
	wantEqual(t, "the text", gjson.Get(whole, "messages.0.text").Str, "Look at\nthe notes")
	wantIn(t, gjson.Get(whole, "messages.1.tool.output").Str, long)
	wantEqual(t, "the aside", gjson.Get(whole, `messages.#(sidechainGroupId!="")#.text|@ugly`).Raw, `["What is a quokka?","A marsupial.\n\nA small one."]`)
	main := r.exported(export.JSON, false)
	wantEqual(t, "messages without asides", int(gjson.Get(main, "messages.#").Int()), len(r.rows())-2)
	wantOut(t, main, "quokka", "marsupial")
	wantNear(t, "the cost without asides", gjson.Get(main, "session.costUsd").Num, r.session().SpendUSD-r.session().AsideSpendUSD, 0.001)
}

func TestExportKeepsWhatWasTypedAndPutsAnAsideAfterItsTurn(t *testing.T) {
	r := newRig(t)
	r.Model.On("Fix", model.Call("Bash", "command", "touch made"), model.Say("Left it alone."))
	r.send("Fix __init__.py\n# now")
	prompt := r.prompt()
	r.ask("Is this safe?")
	must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: prompt.Tool.Prompt.ID, Verdict: chat.Deny, Note: "Use *make*"}))
	r.idle()
	r.turn("if a:\n    b")

	rest := r.exported(export.Markdown, true)
	for _, part := range []string{
		"Fix \\_\\_init\\_\\_.py  \n\\# now", "*(denied)*", `Use \*make\*`, "Left it alone.", "> Is this safe?", "## You", "```text\nif a:\n    b\n```",
	} {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is not next in %q", part, rest)
		}
		rest = after
	}
}

func TestExportThatFailsSaysWhyAndLeavesNothing(t *testing.T) {
	r := newRig(t)
	wantEqual(t, "an empty session's messages", gjson.Get(r.exported(export.JSON, true), "messages|@ugly").Raw, "[]")
	folder := filepath.Join(r.Home, "exports")
	r.write("exports/taken/file", "")
	wantRefusal(t, r.Export(r.id, export.Options{Format: export.JSON}, filepath.Join(folder, "nowhere/a")), "nowhere/a: no such file or directory")
	wantRefusal(t, r.Export(r.id, export.Options{Format: export.JSON}, filepath.Join(folder, "taken")), "Nothing was exported")
	wantRefusal(t, r.Export(r.id, export.Options{Format: "pdf"}, filepath.Join(folder, "a")), "Markdown or as JSON")
	left, err := os.ReadDir(folder)
	must(t, err)
	wantEqual(t, "the files", len(left), 2)
}
