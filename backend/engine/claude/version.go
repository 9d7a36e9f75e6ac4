package claude

import (
	"context"
	"io"
	"regexp"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
)

// OldestVersion is the oldest CLI that the tests run. In some before it, every aside ends with no answer.
const OldestVersion = "2.1.287"

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// CheckVersion refuses a CLI that is too old, given what it says its version is. One that names none passes.
func CheckVersion(path, said string) error {
	version := versionNumber.FindString(said)
	if version == "" || semver.Compare("v"+version, "v"+OldestVersion) >= 0 {
		return nil
	}
	return chat.Refuse("%s at %s is version %s, and Asides needs %s or later. Run `claude update` in a terminal, then try again.",
		name, path, version, OldestVersion)
}

// printedVersions holds what each program has printed for --version, by its stamp.
var printedVersions sync.Map

// checkVersion is given the version in the CLI's greeting. An older CLI has none there, and a much
// older one rejects its arguments and never greets, so those are asked apart.
func (e *Engine) checkVersion(ctx context.Context, greeted string) error {
	if greeted != "" {
		return CheckVersion(e.Path, greeted)
	}
	key := e.Path + stamp(e.Path)
	if known, ok := printedVersions.Load(key); ok {
		return CheckVersion(e.Path, known.(string))
	}
	printed := e.printVersion(ctx)
	err := CheckVersion(e.Path, printed)
	// A refusal is not remembered, since an update can leave a launcher script as it was.
	if err == nil && printed != "" {
		printedVersions.Store(key, printed)
	}
	return err
}

// printVersion returns nothing if the CLI can't be run.
func (e *Engine) printVersion(ctx context.Context) string {
	program, err := e.Host.Start(child.Command{Name: name, Path: e.Path, Args: []string{"--version"}, Folder: e.Scratch})
	if err != nil {
		return ""
	}
	defer program.End(true)
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	defer context.AfterFunc(ctx, program.Kill)()
	printed, _ := io.ReadAll(io.LimitReader(program, 4096)) // Reading ends with the program.
	return string(printed)
}
