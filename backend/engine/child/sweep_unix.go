//go:build !windows

package child

import (
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// sweep kills the processes whose tag starts with the given one, and their descendants, which may
// have cleared their environment. It repeats until it finds none, since one may have forked meanwhile.
func sweep(tag string) {
	for range 100 {
		found := tagged(tag)
		if len(found) == 0 {
			return
		}
		kill(withDescendants(found))
		time.Sleep(5 * time.Millisecond)
	}
}

func kill(pids []int32) {
	for _, pid := range pids {
		_ = (&process.Process{Pid: pid}).Kill() // It may have ended by itself.
	}
}

func tagged(tag string) (found []int32) {
	pids, _ := process.Pids()
	for _, pid := range pids {
		if hasTag(pid, tag) {
			found = append(found, pid)
		}
	}
	return found
}

func withDescendants(family []int32) []int32 {
	children := map[int32][]int32{}
	pids, _ := process.Pids()
	for _, pid := range pids {
		if parent, err := (&process.Process{Pid: pid}).Ppid(); err == nil && !slices.Contains(family, pid) {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i]]...)
	}
	return family
}
