// Package seal runs a program in a private, copy-on-write view of some folders, at their usual paths.
// The program reads the real files and writes only to its own layers, and all of its processes end
// when it does. Only Linux has such views.
package seal

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/seal/launcher"
	"github.com/asides-app/asides/backend/git"
)

// OffVariable makes the app act as if the system had no views, when the user's environment sets it to anything.
const OffVariable = "ASIDES_NO_SEAL"

// View is what one program sees. Where a view can't be made it covers nothing, and the program runs as any other.
type View struct {
	host *child.Host
	git  git.Git
	// problem says why the working folder is not covered.
	problem string

	// The rest is unset if nothing is covered.
	launcher *child.Launcher
	// folder holds the layers.
	folder  string
	layers  []launcher.Layer
	opened  time.Time
	tracker *tracker
	closing sync.Once
}

// Possible reports whether a view is worth trying.
func Possible(host *child.Host) bool {
	return runtime.GOOS == "linux" && host.Getenv(OffVariable) == ""
}

// Open makes a view, and keeps its layers in the scratch folder. The caller closes it.
func Open(host *child.Host, scratch string, plan Plan) *View {
	v := &View{host: host, git: git.Git{Host: host}, opened: time.Now()}
	switch {
	case runtime.GOOS != "linux":
		v.problem = "Only Linux can give an aside a private copy of the project."
	case host.Getenv(OffVariable) != "":
		v.problem = OffVariable + " is set."
	default:
		if err := v.mount(scratch, plan); err != nil {
			v.Close()
			return &View{host: host, problem: explain(err)}
		}
	}
	return v
}

// Check says why a view would not cover a plan's working folder, and is empty if it would.
func Check(host *child.Host, scratch string, plan Plan) string {
	v := Open(host, scratch, plan)
	defer v.Close()
	return v.Problem()
}

func (v *View) mount(scratch string, plan Plan) (err error) {
	v.launcher, err = v.host.TakeLauncher()
	if err != nil {
		return err
	}
	v.folder, err = os.MkdirTemp(scratch, folderPrefix)
	if err != nil {
		return err
	}
	working := Resolve(plan.Working)
	home := Resolve(v.host.Home())
	// A folder that can't be covered may hold others that can, and they get their turn in the next round.
	refused := map[string]string{}
	for before := -1; len(refused) > before; {
		before = len(refused)
		if err := v.mountRound(plan, home, refused); err != nil {
			return err
		}
	}
	if !v.coversResolved(working) {
		v.problem = cmp.Or(refused[working], "The project folder holds your home folder or the agent's sign-in, which must stay real.")
	}
	v.tracker = newTracker(v, plan)
	return nil
}

// mountRound mounts the layers that are still missing. It adds the folders that it can't cover to refused, with the reason.
func (v *View) mountRound(plan Plan, home string, refused map[string]string) error {
	refuse := func(layer launcher.Layer, reason string) {
		for _, part := range layer.Parts {
			refused[part] = "The project folder can't be copied privately: " + reason + "."
		}
	}
	var layers []launcher.Layer
	for _, layer := range plan.layers(home, refused) {
		switch {
		case v.coversResolved(layer.Parts[0]):
		case !canCopy(layer.Folder):
			refuse(layer, "it belongs to another user or group")
		default:
			if err := makeLayerFolders(&layer, v.folder); err != nil {
				return err
			}
			layers = append(layers, layer)
		}
	}
	readOnly := plan.readOnlyPaths(home, slices.Concat(v.layers, layers))
	failures, err := v.launcher.Mount(launcher.Mounts{Layers: layers, ReadOnly: readOnly, Emptied: plan.Emptied})
	for i, failure := range failures {
		if failure == "" {
			v.layers = append(v.layers, layers[i])
		} else {
			refuse(layers[i], "it has another file system mounted in it, or it or the data folder is on one that overlays don't support ("+failure+")")
		}
	}
	return err
}

func makeLayerFolders(layer *launcher.Layer, parent string) error {
	info, err := os.Stat(layer.Folder)
	if err != nil {
		return err
	}
	layer.Upper = filepath.Join(parent, rand.Text())
	layer.Work = layer.Upper + ".work"
	// The view's top folder has the mode of the upper one.
	return errors.Join(os.Mkdir(layer.Work, 0o700), os.Mkdir(layer.Upper, 0o700), os.Chmod(layer.Upper, info.Mode().Perm()))
}

// explain says why no view at all could be made.
func explain(err error) string {
	restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // Only Ubuntu's kernels have it.
	if string(restricted) == "1\n" {
		return fmt.Sprintf("AppArmor may be keeping Asides from using user namespaces (%v). The .deb package installs a profile that allows it.", err)
	}
	return fmt.Sprintf("This system doesn't let Asides make a private view in user namespaces (%v).", err)
}

// Problem says why the working folder is not covered, and is empty if it is.
func (v *View) Problem() string { return v.problem }

// Start is Host.Start, in the view. It may be called once.
func (v *View) Start(command child.Command) (*child.Process, error) {
	if v.launcher == nil {
		return v.host.Start(command)
	}
	return v.launcher.Start(command)
}

// Root is the prefix beneath which the app finds the files that the program sees.
func (v *View) Root() string {
	if v.launcher == nil {
		return ""
	}
	return fmt.Sprintf("/proc/%d/root", v.launcher.PID())
}

// Resolve follows the links in a path as the program would, with the links that it has made itself.
func (v *View) Resolve(path string) string { return resolveBeneath(v.Root(), path) }

// Covers reports whether what the program writes to an absolute path stays in the view.
func (v *View) Covers(path string) bool { return v.coversResolved(v.Resolve(path)) }

// coversResolved is Covers for a path that has no link in it.
func (v *View) coversResolved(path string) bool { return v.upperPath(path) != "" }

// upperPath is where a layer keeps what is written to a path. It is empty for a path outside the view.
func (v *View) upperPath(path string) string {
	for _, layer := range v.layers {
		if anyContains(layer.Parts, path) {
			return filepath.Join(layer.Upper, path[len(layer.Folder):])
		}
	}
	return ""
}

// Begin brings the view up to date, lays earlier changes over it, and from then on tracks what the
// program changes. It reports which of the earlier sets could be laid over the files as they now are.
func (v *View) Begin(earlier [][]chat.FileChange) (laid []bool, err error) {
	laid = make([]bool, len(earlier))
	if v.launcher == nil {
		return laid, nil
	}
	for _, layer := range v.layers {
		v.dropOutdatedCopies(layer)
	}
	refreshed := time.Now()
	if err := v.launcher.Refresh(); err != nil {
		return laid, fmt.Errorf("refresh the private view: %w", err)
	}
	for i, changes := range earlier {
		// Outside the view, this would write the real files.
		outside := slices.ContainsFunc(changes, func(change chat.FileChange) bool { return !v.coversResolved(change.Folder) })
		laid[i] = !outside && v.git.Apply(v.Root(), changes) == nil
	}
	v.tracker.begin(refreshed)
	return laid, nil
}

// dropOutdatedCopies uncovers the real files that have changed since the program, or one of its
// start-up hooks, copied or deleted them while it waited.
func (v *View) dropOutdatedCopies(layer launcher.Layer) {
	_ = filepath.WalkDir(layer.Upper, func(copied string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && changedSince(layer.Folder+copied[len(layer.Upper):], v.opened) {
			_ = os.Remove(copied) // The program may just have removed it.
		}
		return nil
	})
}

// Sync notes what the program has changed so far, and shows it the real files as they now are. It
// belongs between the program's steps.
func (v *View) Sync() {
	if v.launcher != nil {
		v.tracker.sync(v.launcher.Refresh)
	}
}

// Changes is what the program has changed since Begin. The first call fixes the result, and may come after Close.
func (v *View) Changes() chat.ChangeSet {
	if v.tracker == nil {
		return chat.ChangeSet{}
	}
	return v.tracker.result()
}

// Close ends every process in the view, and deletes the layers.
func (v *View) Close() {
	v.closing.Do(func() {
		if v.launcher != nil {
			v.launcher.Close()
		}
		v.Changes()
		if v.folder != "" {
			removeLayers(v.folder)
		}
	})
}

const folderPrefix = "view-"

// RemoveOrphans deletes the layers that an app that was killed has left in its scratch folder.
func RemoveOrphans(scratch string) {
	names, _ := fs.Glob(os.DirFS(scratch), folderPrefix+"*") // Only a malformed pattern is an error.
	for _, name := range names {
		removeLayers(filepath.Join(scratch, name))
	}
}

// removeLayers first opens up each folder: the kernel's own has no permissions at all, and programs make read-only ones.
func removeLayers(folder string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(folder) // The next start tries again.
}
