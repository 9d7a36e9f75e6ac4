package child

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// mark writes a program's tag into its limit on file locks, which Linux has not enforced since 2.4.
// Every descendant inherits the limit, even one that clears its environment or rewrites its title.
func mark(pid int, tag string) {
	// An app that runs under another Asides leaves the outer one's mark in place.
	var own unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_LOCKS, &own) != nil || own.Max != unix.RLIM_INFINITY {
		return
	}
	number, _ := strconv.ParseUint(tag, 16, 64) // A tag is hexadecimal.
	// This fails only if the program has already ended.
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: number, Max: number}, nil)
	// A script may have started the real program in the moment before.
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, pid))
	for field := range strings.FieldsSeq(string(children)) {
		if child, err := strconv.Atoi(field); err == nil {
			mark(child, tag)
		}
	}
}

var hardLockLimit = regexp.MustCompile(`Max file locks +\S+ +(\d+)`)

// markOf reads the tag that mark gave a process or its ancestor.
func markOf(pid int32) string {
	var limit unix.Rlimit
	err := unix.Prlimit(int(pid), unix.RLIMIT_LOCKS, nil, &limit)
	// A program that has changed its group, as screen does, shows its limits only in /proc.
	if errors.Is(err, unix.EPERM) && unix.Kill(int(pid), 0) == nil {
		table, _ := os.ReadFile(fmt.Sprintf("/proc/%d/limits", pid))
		if found := hardLockLimit.FindSubmatch(table); found != nil {
			limit.Max, _ = strconv.ParseUint(string(found[1]), 10, 64)
		}
	}
	return fmt.Sprintf("%016x", limit.Max)
}
