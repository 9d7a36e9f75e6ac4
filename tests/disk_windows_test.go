package tests

import "testing"

func fillDisk(t *testing.T) (free func()) {
	t.Skip("Windows has no limit on the size of a process's files")
	return nil
}
