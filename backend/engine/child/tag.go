package child

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// tagVariable marks a program and everything that it starts. A process group would not do: agents
// put each shell command in a group of its own.
const tagVariable = "ASIDES_PROCESS"

// A tag is sixteen hexadecimal digits, so that it also fits in a number (see mark). The first ten are
// the Host's tag, and the rest count its programs.
func newHostTag() string { return fmt.Sprintf("4%09x", rand.Uint64N(1<<36)) }

func (h *Host) newTag() string { return fmt.Sprintf("%s%06x", h.tag, h.started.Add(1)%(1<<24)) }

func hasTag(pid int32, tag string) bool {
	if strings.HasPrefix(markOf(pid), tag) {
		// A zombie keeps its mark, and can't be killed again.
		status, _ := (&process.Process{Pid: pid}).Status()
		return !slices.Contains(status, process.Zombie)
	}
	// Other users' processes cannot be read, and are not ours.
	environ, _ := (&process.Process{Pid: pid}).Environ()
	return slices.ContainsFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, tagVariable+"="+tag) })
}

// Foreign reports whether a process that had begun by the given time still runs, and is none of the Host's.
func (h *Host) Foreign(pid int32, by time.Time) bool {
	// A later process may have been given the number. The system dates each from its boot time, which drifts.
	const drift = time.Minute
	other := &process.Process{Pid: pid}
	began, err := other.CreateTime()
	status, _ := other.Status() // Windows gives none, and has no zombies.
	return err == nil && !slices.Contains(status, process.Zombie) && began <= by.Add(drift).UnixMilli() && !hasTag(pid, h.tag)
}
