package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// transaction replaces several files, or none. Both versions of each are first written to a staging
// folder. From then on there are only renames, which a full disk can't stop halfway.
type transaction struct {
	prefix  string
	folders map[string]*os.Root
	// Deletions come first, since a file may take the place of a folder, or a folder that of a file.
	deletions, writes []replacement
}

type replacement struct {
	folder        *os.Root
	path          string
	before, after staged
}

// staged is a version, and the path at which it waits.
type staged struct {
	chat.FileVersion
	path string
}

// open returns a folder from which no path can lead out.
func (t *transaction) open(path string) (*os.Root, error) {
	if folder := t.folders[path]; folder != nil {
		return folder, nil
	}
	if resolved, _ := filepath.EvalSymlinks(path); resolved != path {
		return nil, fmt.Errorf("the folder %s has been moved or removed", path)
	}
	folder, err := os.OpenRoot(t.prefix + path)
	if err != nil {
		return nil, err
	}
	t.folders[path] = folder
	return folder, nil
}

func (t *transaction) close() {
	for _, folder := range t.folders {
		_ = folder.Close()
	}
}

func (t *transaction) add(folder *os.Root, path string, before, after chat.FileVersion) {
	step := replacement{folder: folder, path: path, before: staged{FileVersion: before}, after: staged{FileVersion: after}}
	if after.Exists {
		t.writes = append(t.writes, step)
	} else {
		t.deletions = append(t.deletions, step)
	}
}

func (t *transaction) commit() error {
	staging := ".asides-" + uuid.NewString()
	defer func() {
		for _, folder := range t.folders {
			_ = folder.RemoveAll(staging)
		}
	}()
	steps := slices.Concat(t.deletions, t.writes)
	for i := range steps {
		if err := steps[i].stage(filepath.Join(staging, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	for i, step := range steps {
		if err := step.replace(); err != nil {
			return errors.Join(err, undo(steps[:i]))
		}
	}
	return nil
}

func undo(done []replacement) error {
	var failures []error
	for _, step := range slices.Backward(done) {
		failures = append(failures, step.put(step.before))
	}
	return errors.Join(failures...)
}

func (r *replacement) stage(path string) error {
	r.before.path = path + ".before"
	r.after.path = path + ".after"
	if err := r.folder.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return errors.Join(r.before.write(r.folder), r.after.write(r.folder))
}

func (s staged) write(folder *os.Root) error {
	switch {
	case !s.Exists:
		return nil
	case s.IsLink():
		return folder.Symlink(string(s.Content), s.path)
	}
	if err := folder.WriteFile(s.path, s.Content, 0o600); err != nil {
		return err
	}
	return folder.Chmod(s.path, s.Mode)
}

// replace looks at the file once more, since the main agent may be at work on it.
func (r replacement) replace() error {
	current, _ := ReadVersion(r.folder, r.path) // What can't be read differs from a file that was.
	if !current.Equal(r.before.FileVersion) {
		return fmt.Errorf("%s changed just now", r.path)
	}
	return r.put(r.after)
}

func (r replacement) put(version staged) error {
	if !version.Exists {
		return r.remove()
	}
	if err := r.folder.MkdirAll(filepath.Dir(r.path), 0o777); err != nil {
		return err
	}
	r.removeEmptyFolders(r.path)
	return r.folder.Rename(version.path, r.path)
}

// remove deletes the file and, as git does, the folders that this leaves empty.
func (r replacement) remove() error {
	if err := r.folder.Remove(r.path); err != nil {
		return err
	}
	parent := filepath.Dir(r.path)
	for parent != "." && r.folder.Remove(parent) == nil {
		parent = filepath.Dir(parent)
	}
	return nil
}

// removeEmptyFolders clears a path of a folder that holds no file at any depth.
func (r replacement) removeEmptyFolders(path string) {
	if info, err := r.folder.Lstat(path); err != nil || !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(r.folder.FS(), filepath.ToSlash(path)) // What is left makes the rename fail.
	for _, entry := range entries {
		r.removeEmptyFolders(filepath.Join(path, entry.Name()))
	}
	_ = r.folder.Remove(path)
}
