package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/tests/sandbox"
)

func TestDoctorNamesACLIThatIsTooOld(t *testing.T) {
	r := newRig(t)
	must(t, os.Remove(filepath.Join(r.Bin, "claude")))
	r.write(filepath.Join(r.Bin, "claude"), "#!/bin/sh\necho '2.1.240 (Claude Code)'\n")
	out, _, code := r.execute("", filepath.Join(sandbox.Repository(), "build/bin/asides"), "doctor")
	wantEqual(t, "exit status", code, 1)
	wantIn(t, out, "FAIL  Claude ", "is version 2.1.240, and Asides needs "+claude.OldestVersion)
}
