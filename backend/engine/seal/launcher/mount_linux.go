package launcher

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// isolate gives the namespace its own /proc. It is also the first use of the launcher's capabilities,
// and so is what fails where AppArmor withholds them.
func isolate() error {
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount /proc: %w", err)
	}
	return nil
}

// view is what a launcher has mounted.
type view struct {
	// overlays holds an open root of each overlay.
	overlays []*os.File
	readOnly []string
}

func (v *view) mount(mounts Mounts) []string {
	failures := make([]string, len(mounts.Layers))
	// One layer may cover the folder that holds the others' files, so all are opened before any is mounted.
	options := make([]string, len(mounts.Layers))
	for i, layer := range mounts.Layers {
		options[i] = overlayOptions(layer)
	}
	for i, layer := range mounts.Layers {
		if err := v.overlay(layer, options[i]); err != nil {
			failures[i] = err.Error()
		}
	}
	for _, folder := range mounts.Emptied {
		_ = unix.Mount("tmpfs", folder, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=700") // The folder may not exist.
	}
	v.readOnly = mounts.ReadOnly
	v.protect()
	return failures
}

// overlayOptions names the folders by descriptor, since a comma, a colon or a backslash in a path
// would be read as syntax. A folder that can't be opened makes the mount fail.
func overlayOptions(layer Layer) string {
	open := func(folder string) string {
		descriptor, _ := unix.Open(folder, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		return "/proc/self/fd/" + strconv.Itoa(descriptor)
	}
	// Without volatile, the end of a view would wait for its whole file system to be written to disk.
	return "userxattr,volatile,lowerdir=" + open(layer.Folder) + ",upperdir=" + open(layer.Upper) + ",workdir=" + open(layer.Work)
}

// overlay mounts a layer over its whole folder, and then keeps only its parts. One overlay for all the
// parts takes a fraction of the time that one for each would.
func (v *view) overlay(layer Layer, options string) error {
	if err := unix.Mount("overlay", layer.Folder, "overlay", 0, options); err != nil {
		return err
	}
	var parts []*os.File
	var failures []error
	for _, path := range layer.Parts {
		part, err := cloneMount(path)
		parts = append(parts, part)
		failures = append(failures, err)
	}
	failures = append(failures, unix.Unmount(layer.Folder, unix.MNT_DETACH))
	if err := errors.Join(failures...); err != nil {
		return err
	}
	for i, part := range parts {
		if err := attach(part, layer.Parts[i]); err != nil {
			return err
		}
	}
	v.overlays = append(v.overlays, parts[0])
	return nil
}

// cloneMount makes a mount of a path that is not yet attached anywhere. A link is not followed.
func cloneMount(path string) (*os.File, error) {
	descriptor, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func attach(mount *os.File, path string) error {
	return unix.MoveMount(int(mount.Fd()), "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

// protect mounts each read-only file over itself, unless it is mounted already. Such a mount is lost
// when the file is replaced from outside, and a file that is missing may be there next time.
func (v *view) protect() {
	for _, path := range v.readOnly {
		var status unix.Statx_t
		err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, 0, &status)
		if err != nil || status.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0 {
			continue
		}
		mount, err := cloneMount(path)
		if err != nil {
			continue
		}
		if unix.MountSetattr(int(mount.Fd()), "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}) == nil {
			_ = attach(mount, path) // It fails only if the file has just been removed.
		}
		_ = mount.Close()
	}
}

// refresh reconfigures each overlay with no change, which makes the kernel drop its cached lookups.
func (v *view) refresh() error {
	v.protect()
	for _, overlay := range v.overlays {
		context, err := unix.Fspick(int(overlay.Fd()), "", unix.FSPICK_EMPTY_PATH|unix.FSPICK_CLOEXEC)
		if err != nil {
			return err
		}
		if err := errors.Join(unix.FsconfigReconfigure(context), unix.Close(context)); err != nil {
			return err
		}
	}
	return nil
}
