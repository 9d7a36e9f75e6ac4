package sandbox

import (
	"os/exec"
	"testing"
)

// claudeVariable names a copy of the pinned CLI, for a user who can't reach the original.
const claudeVariable = "ASIDES_TEST_CLAUDE"

// NeedNamespaces skips a test of private views on a system that allows none. It asks util-linux and not the
// app, so that a fault in the app can't pass for a limit of the system.
func NeedNamespaces(t testing.TB) {
	t.Helper()
	output, err := exec.Command("unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "true").CombinedOutput()
	if err != nil {
		t.Skipf("this system allows no private views: %v %s", err, output)
	}
}
