// Package sandbox makes a throw-away user: a home, a project folder, the pinned CLI and a scripted
// model. Nothing of the real user's environment gets in.
package sandbox

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"

	"github.com/asides-app/asides/tests/model"
)

// Sandbox is one throw-away user.
type Sandbox struct {
	Model *model.Server `json:"-"`
	// URL is the scripted model's.
	URL string `json:"url"`
	// Root holds all of the other folders.
	Root    string `json:"root"`
	Home    string `json:"home"`
	Project string `json:"project"`
	// Data is the app's data folder.
	Data string `json:"data"`
	// Bin is first on PATH, and holds claude.
	Bin string `json:"bin"`
	// Environ is the whole environment for the app and the CLI.
	Environ []string `json:"environ"`

	server *httptest.Server
}

// Repository is the folder of the source tree.
func Repository() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Claude is the path of the pinned Claude Code binary.
func Claude() string {
	if copied := os.Getenv(claudeVariable); copied != "" {
		return copied
	}
	arch := map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	return filepath.Join(Repository(), "tests/cli/node_modules/@anthropic-ai", "claude-code-"+runtime.GOOS+"-"+arch, "claude")
}

// New makes a sandbox in the system's temporary folder.
func New() (*Sandbox, error) {
	if _, err := os.Stat(Claude()); err != nil {
		return nil, fmt.Errorf("the pinned CLI is missing; `make test` installs it: %w", err)
	}
	root, err := os.MkdirTemp("", "asides")
	if err != nil {
		return nil, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	s := &Sandbox{Model: model.New(), Root: root, Home: filepath.Join(root, "home"), Data: filepath.Join(root, "data"), Bin: filepath.Join(root, "bin")}
	s.Project = filepath.Join(s.Home, "project")
	s.server = httptest.NewServer(s.Model)
	s.URL = s.server.URL
	temp := filepath.Join(root, "tmp")
	s.Environ = []string{
		"HOME=" + s.Home, "PATH=" + s.Bin + ":/usr/bin:/bin", "LANG=C.UTF-8", "ASIDES_HOME=" + s.Data,
		"TMPDIR=" + temp, "CLAUDE_CODE_TMPDIR=" + temp, "XDG_RUNTIME_DIR=" + temp,
		// A real login shell would put this machine's own programs on PATH.
		"SHELL=/bin/false",
		"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
	err = errors.Join(os.MkdirAll(s.Project, 0o700), os.Mkdir(s.Bin, 0o700), os.Mkdir(temp, 0o700),
		os.Symlink(Claude(), filepath.Join(s.Bin, "claude")))
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close stops the model and removes the folders.
func (s *Sandbox) Close() error {
	s.server.CloseClientConnections()
	s.server.Close()
	return os.RemoveAll(s.Root)
}
