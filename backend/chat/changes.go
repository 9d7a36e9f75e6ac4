package chat

import (
	"bytes"
	"io/fs"
	"path/filepath"
)

// FileVersion is a regular file or a link, at one moment. The zero value is a file that does not exist.
type FileVersion struct {
	Exists bool
	// Mode holds the permissions, or fs.ModeSymlink alone.
	Mode fs.FileMode
	// Content is the target, for a link.
	Content []byte
}

// IsLink reports whether the file is a symbolic link.
func (v FileVersion) IsLink() bool { return v.Mode&fs.ModeSymlink != 0 }

// Equal reports whether two versions are the same in every respect.
func (v FileVersion) Equal(other FileVersion) bool {
	return v.Exists == other.Exists && v.Mode == other.Mode && bytes.Equal(v.Content, other.Content)
}

// FileChange is what an aside did to one file in its private view.
type FileChange struct {
	// Folder is the project or another folder of the session's, and Path is relative to it.
	Folder, Path string
	// Base is the file that the aside started from, and New the file as it left it.
	Base, New FileVersion
	// Raced means that the real file changed just as the aside began to write its own copy. The copy
	// may lack that change although Base has it, so a merge could undo it.
	Raced bool
}

// FullPath is where the real file is.
func (c FileChange) FullPath() string { return filepath.Join(c.Folder, c.Path) }

// The limits on what is kept of one aside's changes.
const (
	MaxChangedFiles     = 2000
	MaxChangedFileBytes = 10 << 20
	MaxChangesBytes     = 50 << 20
)

// ChangeSet is all that an aside changed.
type ChangeSet struct {
	Files []FileChange
	// Omitted lists the files that were beyond the limits or could not be read.
	Omitted []string
}

// ChangesState says what the user has done with an aside's changes.
type ChangesState string

// The states of an aside's changes.
const (
	ChangesPending   ChangesState = "pending"
	ChangesApplied   ChangesState = "applied"
	ChangesDiscarded ChangesState = "discarded"
)

// Changes sums up a ChangeSet on its aside. The files themselves are read when they are shown.
type Changes struct {
	State ChangesState `json:"state" ts_type:"'pending' | 'applied' | 'discarded'"`
	Files int          `json:"files"`
	// Omitted counts the changed files that were not kept, and OmittedPaths names the first few.
	Omitted      int      `json:"omitted,omitempty"`
	OmittedPaths []string `json:"omittedPaths,omitempty"`
	// BuildsOn holds the ids of the earlier questions whose changes this aside started with.
	BuildsOn []string `json:"buildsOn,omitempty"`
}

// FileDiff shows a FileChange.
type FileDiff struct {
	Path string `json:"path"`
	// Patch is a unified diff. It is empty for a binary file, and cut short for a very long change.
	Patch string `json:"patch"`
	// Remark says what the patch does not, such as "deleted" or "binary".
	Remark  string `json:"remark"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}
