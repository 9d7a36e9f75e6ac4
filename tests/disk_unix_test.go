//go:build unix

package tests

import (
	"syscall"
	"testing"
)

// fillDisk makes every write of this process to a file fail, until free is called.
func fillDisk(t *testing.T) (free func()) {
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 0, Max: limit.Max}))
	free = func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }
	t.Cleanup(free)
	return free
}
