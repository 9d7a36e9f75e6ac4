package seal

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// changedSince goes by the time of the last change of any kind, which no program can set back.
func changedSince(path string, since time.Time) bool {
	var status unix.Stat_t
	return unix.Lstat(path, &status) == nil && time.Unix(status.Ctim.Unix()).After(since)
}

// isOpaque reports whether an upper folder hides the real one, as it does when it was removed and made again.
func isOpaque(folder string) bool {
	value := make([]byte, 1)
	_, err := unix.Lgetxattr(folder, "user.overlay.opaque", value)
	return err == nil && value[0] == 'y'
}

// canCopy reports whether an overlay could copy a folder's files. It keeps their owner and group, and
// a user's namespace knows only the user's own.
func canCopy(folder string) bool {
	var status unix.Stat_t
	if unix.Stat(folder, &status) != nil {
		return false
	}
	return os.Geteuid() == 0 || int(status.Uid) == os.Geteuid() && int(status.Gid) == os.Getegid()
}
