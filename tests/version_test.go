package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

func oldestClaude() string {
	return strings.Replace(sandbox.Claude(), "@anthropic-ai", "claude-code-oldest/node_modules/@anthropic-ai", 1)
}

func (r *rig) installClaude(path string) {
	link := filepath.Join(r.Bin, "claude")
	must(r.t, os.Remove(link))
	must(r.t, os.Symlink(path, link))
}

func TestOldestSupportedCLIRunsTurnsAndAsides(t *testing.T) {
	r := newRig(t, func(r *rig) { r.installClaude(oldestClaude()) })
	r.Model.On("Make", model.Call("Bash", "command", "touch made"), model.Say("Made it."))
	r.Model.On("Why", model.Say("Because you asked."))
	// Unlike the current version, this one starts in Auto, which the picker must show.
	catalog, err := r.Accounts.Catalog("claude", r.Project)
	must(t, err)
	wantEqual(t, "the default mode", catalog.Defaults.PermissionMode, "auto")
	r.configure(func(c *chat.Choices) { c.PermissionMode = "default" })
	r.send("Make the PELICAN file")
	r.answer(chat.AllowOnce)
	r.idle()
	wantEqual(t, "the version", r.session().Context.Setup.Version, claude.OldestVersion)
	wantEqual(t, "the answer", r.last().Text, "Made it.")

	wantEqual(t, "the aside's answer", r.ask("Why a QUOKKA?")[1].Text, "Because you asked.")
	wantIn(t, r.request("QUOKKA").Body, "PELICAN")
	r.restart()
	r.turn("Go on")
	wantIn(t, r.request("Go on").Body, "PELICAN")
	wantOut(t, r.request("Go on").Body, "QUOKKA")
	wantEqual(t, "files with the aside", len(r.filesWith("QUOKKA")), 0)
}

func TestOlderCLIIsRefusedUntilItIsUpdated(t *testing.T) {
	// Each says that it is older than it is.
	for name, start := range map[string]string{"one that starts": `exec "` + oldestClaude() + `" "$@"`, "one that rejects its arguments": "exit 1"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.installClaude(r.write("old-claude", "#!/bin/sh\n[ \"$1\" = --version ] && exec echo '2.1.240 (Claude Code)'\n"+start+"\n"))
			const want = "is version 2.1.240, and Asides needs " + claude.OldestVersion + " or later"
			_, err := r.Accounts.Catalog("claude", r.Project)
			wantRefusal(t, err, want)
			r.turn("Hello")
			wantIn(t, r.dump(), want)
			wantEqual(t, "model requests", len(r.Model.Requests()), 0)

			r.installClaude(sandbox.Claude())
			r.turn("Hello again")
			wantIn(t, r.last().Text, "Answer")
		})
	}
}
