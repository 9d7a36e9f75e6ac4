package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// RanAsAnotherUser is for a test that root would pass too easily. Run by root, it runs the test again
// as a user with no privileges and returns true, and the caller then returns. Otherwise it does nothing.
func RanAsAnotherUser(t *testing.T) bool {
	t.Helper()
	if os.Geteuid() != 0 {
		return false
	}
	// The user may not be allowed into the folders that hold the test and the CLI.
	folder, err := os.MkdirTemp("", "asides-user")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	if err := os.Chmod(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable() // Linux always knows it.
	cmd := exec.Command(share(t, self, folder), "-test.v", "-test.timeout=5m", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	cmd.Dir = folder
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	if _, err := os.Stat(Claude()); err == nil {
		cmd.Env = append(cmd.Env, claudeVariable+"="+share(t, Claude(), folder))
	}
	const user = 54321
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	output, err := cmd.CombinedOutput()
	switch {
	case err != nil:
		t.Fatalf("as another user: %v\n%s", err, output)
	case !strings.Contains(string(output), "--- PASS: "+t.Name()+" "):
		t.Skipf("as another user:\n%s", output)
	}
	return true
}

// share puts a program in a folder, as a hard link if it can.
func share(t *testing.T, program, folder string) string {
	shared := filepath.Join(folder, filepath.Base(program))
	if os.Link(program, shared) != nil {
		if output, err := exec.Command("cp", program, shared).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	if err := os.Chmod(shared, 0o755); err != nil {
		t.Fatal(err)
	}
	return shared
}
