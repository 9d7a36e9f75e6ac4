package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// Conflicts is Apply's error when the files have changed in ways that can't be merged.
type Conflicts []Conflict

// Conflict is one file that stands in the way.
type Conflict struct {
	Change chat.FileChange
	Reason string
}

func (c Conflicts) Error() string {
	const named = 5
	var parts []string
	for _, conflict := range c[:min(named, len(c))] {
		parts = append(parts, conflict.Change.Path+": "+conflict.Reason+".")
	}
	if len(c) > named {
		parts = append(parts, fmt.Sprintf("And %d more.", len(c)-named))
	}
	return strings.Join(parts, " ")
}

// Apply merges changes into the files as they now are, all or nothing. The folders are looked for
// beneath a prefix, which is empty for the real ones.
func (g Git) Apply(prefix string, changes []chat.FileChange) error {
	work := transaction{prefix: prefix, folders: map[string]*os.Root{}}
	defer work.close()
	deleted := map[string]bool{}
	for _, change := range changes {
		deleted[change.FullPath()] = !change.New.Exists
	}
	var conflicts Conflicts
	for _, change := range changes {
		if err := g.plan(&work, change, deleted); err != nil {
			conflicts = append(conflicts, Conflict{change, err.Error()})
		}
	}
	if len(conflicts) > 0 {
		return conflicts
	}
	return work.commit()
}

func (g Git) plan(work *transaction, change chat.FileChange, deleted map[string]bool) error {
	folder, err := work.open(change.Folder)
	if err != nil {
		return err
	}
	current, err := readCurrent(folder, change, deleted)
	if err != nil {
		return err
	}
	merged, err := g.merge(change, current)
	if err == nil && !merged.Equal(current) {
		work.add(folder, change.Path, current, merged)
	}
	return err
}

// readCurrent reads the file that a change is for. What is in its way counts as gone if the same changes delete it.
func readCurrent(folder *os.Root, change chat.FileChange, deleted map[string]bool) (chat.FileVersion, error) {
	parent := ""
	for name := range strings.SplitSeq(filepath.Dir(change.Path), string(filepath.Separator)) {
		parent = filepath.Join(parent, name)
		info, err := folder.Lstat(parent)
		if err != nil || info.IsDir() {
			continue
		}
		if deleted[filepath.Join(change.Folder, parent)] || !change.New.Exists {
			return chat.FileVersion{}, nil
		}
		// Writing through a link would change some other file.
		return chat.FileVersion{}, fmt.Errorf("%s is no longer a folder", parent)
	}
	current, err := ReadVersion(folder, change.Path)
	if errors.Is(err, ErrNotAFile) && (!change.New.Exists || isEmptied(folder, change, deleted)) {
		return chat.FileVersion{}, nil
	}
	return current, err
}

// isEmptied reports whether the changes delete every file in the folder that is at a change's path.
func isEmptied(folder *os.Root, change chat.FileChange, deleted map[string]bool) bool {
	return nil == fs.WalkDir(folder.FS(), filepath.ToSlash(change.Path), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !deleted[filepath.Join(change.Folder, path)] {
			return ErrNotAFile
		}
		return err
	})
}
