package seal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// project is a folder whose changes come back. Its paths are relative to it, but for skipped and unreadable.
type project struct {
	folder string
	// upper is the folder's counterpart in its layer, somewhere in the folder of all layers.
	upper, layers string
	skipped       []string
	rules         ignoreRules

	files map[string]*file
	// ignored has the verdict on each path that has been judged. A folder's path ends with a slash.
	ignored map[string]bool
	// listed holds the real folders that the program has removed, once their files are known.
	listed map[string]bool
	// written and unreadable are what the last scan found: the files in the layer, and the folders that it could not list.
	written    map[string]bool
	unreadable []string
}

func newProject(v *View, folder string, skipped []string) *project {
	upper := v.upperPath(folder)
	return &project{
		folder: folder, upper: upper, layers: v.folder, skipped: skipped,
		rules: ignoreRules{git: v.git, folder: folder, upper: upper, scratch: v.folder, tops: map[string]string{}},
		files: map[string]*file{}, ignored: map[string]bool{}, listed: map[string]bool{},
	}
}

// kind is what is at a path, in the layer or among the real files.
type kind int

const (
	// nothing includes what can't be a change, such as a socket.
	nothing kind = iota
	// plainFile includes a link.
	plainFile
	directory
	// whiteout is the layer's mark for something that has been deleted.
	whiteout
)

func kindOf(mode fs.FileMode) kind {
	switch {
	case mode.IsDir():
		return directory
	case mode.IsRegular(), mode&fs.ModeSymlink != 0:
		return plainFile
	case mode&fs.ModeCharDevice != 0:
		return whiteout
	}
	return nothing
}

func kindAt(path string) kind {
	info, err := os.Lstat(path)
	if err != nil {
		return nothing
	}
	return kindOf(info.Mode())
}

// entry is a path at which the view may differ from the real files.
type entry struct {
	path        string
	upper, real kind
	// hidden means that nothing real shows at or beneath the path.
	hidden bool
}

func (e entry) isFile() bool { return e.upper == plainFile || e.real == plainFile }

func (e entry) isFolder() bool { return e.upper == directory || e.real == directory }

// scan calls found for each file that it has not met before. It goes a level at a time, so that git is
// asked about many paths at once, and an ignored folder is never entered.
func (p *project) scan(found func(entry)) {
	p.written = map[string]bool{}
	p.unreadable = nil
	for folders := []entry{p.top()}; len(folders) > 0; {
		var level []entry
		for _, folder := range folders {
			level = append(level, p.list(folder)...)
		}
		p.findIgnored(level)
		folders = nil
		for _, e := range level {
			if e.isFile() && !p.ignored[e.path] && p.files[e.path] == nil {
				found(e)
			}
			if e.upper == plainFile {
				p.written[e.path] = true
			}
			if e.isFolder() && !p.ignored[e.path+"/"] {
				folders = append(folders, e)
			}
		}
	}
}

// top is the project's own folder. The program may have removed it, or a folder around it.
func (p *project) top() entry {
	top := entry{path: ".", upper: kindAt(p.upper), real: directory}
	for folder := p.upper; folder != p.layers; folder = filepath.Dir(folder) {
		if found := kindAt(folder); found == whiteout || found == plainFile {
			return entry{path: ".", upper: whiteout, real: directory, hidden: true}
		}
		top.hidden = top.hidden || isOpaque(folder)
	}
	return top
}

// list gives what the layer has in a folder and, if the folder hides a real one, what that holds.
func (p *project) list(folder entry) []entry {
	upper := filepath.Join(p.upper, folder.path)
	realFolder := filepath.Join(p.folder, folder.path)
	kinds := map[string]kind{}
	if folder.upper == directory {
		folder.hidden = folder.hidden || isOpaque(upper)
		for _, item := range p.readFolder(upper, realFolder) {
			kinds[item.Name()] = kindOf(item.Type())
		}
	}
	// Only once: a file that someone else adds later was not deleted by the program.
	if folder.hidden && folder.real == directory && !p.listed[folder.path] {
		p.listed[folder.path] = true
		for _, item := range p.readFolder(realFolder, realFolder) {
			if _, inLayer := kinds[item.Name()]; !inLayer {
				kinds[item.Name()] = whiteout
			}
		}
	}
	var entries []entry
	for name, upperKind := range kinds {
		realPath := filepath.Join(realFolder, name)
		if name == ".git" || slices.Contains(p.skipped, realPath) {
			continue
		}
		e := entry{path: filepath.Join(folder.path, name), upper: upperKind, hidden: folder.hidden || upperKind != directory}
		if folder.real == directory {
			e.real = kindAt(realPath)
		}
		entries = append(entries, e)
	}
	return entries
}

func (p *project) readFolder(folder, shownAs string) []fs.DirEntry {
	items, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		p.unreadable = append(p.unreadable, shownAs)
	}
	return items
}

// findIgnored finds out which of the entries are ignored, unless that is known.
func (p *project) findIgnored(entries []entry) {
	var all, added []string
	consider := func(path string, e entry) {
		if _, known := p.ignored[path]; known {
			return
		}
		all = append(all, path)
		if e.real == nothing {
			added = append(added, path)
		}
	}
	for _, e := range entries {
		if e.upper == plainFile && filepath.Base(e.path) == ".gitignore" {
			p.rules.programHasOwn = true
		}
		if e.isFile() {
			consider(e.path, e)
		}
		if e.isFolder() {
			consider(e.path+"/", e)
		}
	}
	byProject := p.rules.ofProject(all)
	byProgram := p.rules.ofProgram(added)
	for _, path := range all {
		p.ignored[path] = byProject[path] || byProgram[path]
	}
}

// forgetNewlyIgnored drops the new files that the program made first and ignored later.
func (p *project) forgetNewlyIgnored() {
	var added []string
	for path, f := range p.files {
		if p.written[path] && !f.Base.Exists && !f.lost {
			added = append(added, path)
		}
	}
	for path := range p.rules.ofProgram(added) {
		delete(p.files, path)
	}
}
