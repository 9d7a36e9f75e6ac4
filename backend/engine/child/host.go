// Package child finds and starts the agents' programs, and sees that none outlives the app.
package child

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Host starts programs in the user's environment.
type Host struct {
	environ   []string
	tag       string
	loginPath func() string
	withheld  []string
	started   atomic.Uint32
	spare     spareLauncher

	mu sync.Mutex
	// endGuard is nil until a program has been started.
	endGuard func()
}

// NewHost makes a Host whose programs inherit the given environment.
func NewHost(environ []string) *Host {
	h := &Host{environ: environ, tag: newHostTag()}
	h.loginPath = sync.OnceValue(h.askLoginShell)
	return h
}

// Withhold removes variables from every program's environment. Getenv still reads them. It must come before any Start.
func (h *Host) Withhold(names ...string) { h.withheld = append(h.withheld, names...) }

// Getenv reads a variable of the user's environment.
func (h *Host) Getenv(name string) string {
	for _, entry := range slices.Backward(h.environ) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Home is the user's home folder.
func (h *Host) Home() string {
	if runtime.GOOS == "windows" {
		return h.Getenv("USERPROFILE")
	}
	return h.Getenv("HOME")
}

// Find looks for a program on the app's PATH and then on the login shell's, which a desktop
// launcher does not pass on.
func (h *Host) Find(name string) (path string, found bool) {
	for _, folders := range []func() string{func() string { return h.Getenv("PATH") }, h.loginPath} {
		for _, folder := range filepath.SplitList(folders()) {
			// A relative entry would run a program out of the project folder.
			if !filepath.IsAbs(folder) {
				continue
			}
			if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
				return path, true
			}
		}
	}
	return "", false
}

// path is the PATH that programs get. It includes the login shell's, where they find tools such as node.
func (h *Host) path() string {
	merged := mergePaths(filepath.SplitList(h.Getenv("PATH")), filepath.SplitList(h.loginPath()))
	return strings.Join(merged, string(os.PathListSeparator))
}

var systemFolders = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}

// mergePaths puts the login shell's folders ahead of the system's, so that a launch from the desktop
// finds the same git, node and python as a terminal. What the app was given ahead of the system's
// folders, such as a virtual environment, stays first.
func mergePaths(own, login []string) (merged []string) {
	firstSystem := slices.IndexFunc(own, func(folder string) bool { return slices.Contains(systemFolders, folder) })
	if firstSystem < 0 {
		firstSystem = len(own)
	}
	for _, folder := range slices.Concat(own[:firstSystem], login, own[firstSystem:]) {
		if !slices.Contains(merged, folder) {
			merged = append(merged, folder)
		}
	}
	return merged
}

func (h *Host) askLoginShell() string {
	shell := loginShell(h.Getenv("SHELL"))
	if shell == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// Start-up files may print anything, so the answer is marked.
	const mark = "\n__asides_path__\n"
	cmd := exec.CommandContext(ctx, shell, "-i", "-l", "-c", "echo; echo __asides_path__; printenv PATH")
	cmd.Env = h.environ
	cmd.SysProcAttr = detached()
	cmd.WaitDelay = 200 * time.Millisecond
	out, _ := cmd.Output() // A shell that fails has added nothing to PATH.
	_, answer, _ := strings.Cut(string(out), mark)
	path, _, _ := strings.Cut(answer, "\n")
	return path
}

// ensureGuard starts the guard, a process that ends all programs if the app dies, unless it is running.
func (h *Host) ensureGuard() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.endGuard == nil {
		h.endGuard, err = startGuard(h.tag)
	}
	return err
}

// Close ends everything that the programs have left running.
func (h *Host) Close() {
	h.spare.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.endGuard != nil {
		sweep(h.tag)
		h.endGuard()
		h.endGuard = nil
	}
}
