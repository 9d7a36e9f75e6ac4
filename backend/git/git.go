// Package git works on the user's files through the user's own git. It never changes a repository's
// index, objects or refs.
package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/asides-app/asides/backend/engine/child"
)

// Git runs the git that the user's agents would.
type Git struct{ Host *child.Host }

var errMissing = errors.New("git is not installed")

// run returns git's output and exit status. Several commands answer with their status, so only a
// failure to run is an error.
func (g Git) run(folder string, input []byte, args ...string) (output []byte, status int, err error) {
	path, found := g.Host.Find("git")
	if !found {
		return nil, 0, errMissing
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := g.Host.Cmd(ctx, child.Command{
		Path: path, Folder: folder, Args: append([]string{"-c", "core.fsmonitor=false"}, args...),
		// These are set when the app is started from a hook, and name that hook's repository.
		Env: map[string]string{"GIT_DIR": "", "GIT_WORK_TREE": "", "GIT_INDEX_FILE": "", "GIT_COMMON_DIR": ""},
	})
	cmd.Stdin = bytes.NewReader(input)
	output, err = cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return output, exit.ExitCode(), nil
	}
	return output, 0, err
}

// IsTop reports whether a folder is the top of a working tree.
func IsTop(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// Top finds the top of the working tree that holds a folder. It is empty if there is none.
// Like Folders, it reads the files itself, since starting git would delay every aside.
func Top(folder string) string {
	for !IsTop(folder) {
		parent := filepath.Dir(folder)
		if parent == folder {
			return ""
		}
		folder = parent
	}
	return folder
}

// Folders lists where a working tree keeps its repository. For a linked worktree or a submodule that
// is outside the tree.
func Folders(top string) []string {
	own := filepath.Join(top, ".git")
	if named := readPath(own, "gitdir: "); named != "" {
		own = named
	}
	if common := readPath(filepath.Join(own, "commondir"), ""); common != "" {
		return []string{own, common}
	}
	return []string{own}
}

// readPath reads a file that holds one path, which may be relative to the file's folder.
func readPath(file, prefix string) string {
	content, _ := os.ReadFile(file) // Most repositories have no such file.
	path, found := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	if !found || path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
