package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// programName is the name under which the app's binary acts as a launcher.
const programName = "asides-seal"

// Prepare makes a command for Path start a launcher. Once it has been started, the caller closes its ExtraFiles.
func Prepare(cmd *exec.Cmd) (*Control, error) {
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	cmd.Args = []string{programName}
	cmd.ExtraFiles = []*os.File{os.NewFile(uintptr(sockets[1]), "control")}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID,
		UidMappings: sameIDs(os.Geteuid(), "/proc/self/uid_map"),
		GidMappings: sameIDs(os.Getegid(), "/proc/self/gid_map"),
		// An overlay works with the capabilities of whoever mounted it. They count only inside the namespace.
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_SETPCAP},
	}
	return NewControl(os.NewFile(uintptr(sockets[0]), "control")), nil
}

// sameIDs maps ids to themselves. A user may map only their own. Root maps all that it has, so
// that it keeps its access to other users' files.
func sameIDs(own int, mapFile string) []syscall.SysProcIDMap {
	table, err := os.ReadFile(mapFile)
	if err != nil || os.Geteuid() != 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	var ranges []syscall.SysProcIDMap
	for line := range strings.Lines(string(table)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}
