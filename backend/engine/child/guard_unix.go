//go:build !windows

package child

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// sweepVariable makes the app's binary sweep a tag and exit, in place of starting.
const sweepVariable = "ASIDES_SWEEP"

// The sweep runs from init so that it works in every binary that links this package.
func init() {
	if tag := os.Getenv(sweepVariable); tag != "" {
		sweep(tag)
		os.Exit(0)
	}
}

// startGuard leaves a shell waiting on a pipe. However the app dies, the pipe closes and the shell
// runs the sweep. A shell waits in a fraction of the memory that the app's own binary would hold.
func startGuard(tag string) (end func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("/bin/sh", "-c", `read -r _; exec "$0"`, self)
	cmd.Env = []string{sweepVariable + "=" + tag}
	cmd.Dir = "/"
	cmd.SysProcAttr = detached()
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, nil
}

// detached keeps a program away from the app's terminal and its signals.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// startOwned starts a program so that sweep can find it and all that it starts.
func startOwned(cmd *exec.Cmd, tag string) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	mark(cmd.Process.Pid, tag)
	return nil
}

// terminate signals the whole group, since the program may be a launcher for the real one.
func terminate(process *os.Process, _ string) { _ = syscall.Kill(-process.Pid, syscall.SIGTERM) }

func loginShell(configured string) string {
	if runtime.GOOS == "darwin" {
		return cmp.Or(configured, "/bin/zsh")
	}
	return cmp.Or(configured, "/bin/sh")
}
