package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/engine/seal"
)

var (
	// instructionFiles are read in the working folder, in the folders above it, and in any below it where the agent works.
	instructionFiles = []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".mcp.json"}
	// These are in the config folder, and in each .claude folder.
	configFiles      = []string{"CLAUDE.md", "settings.json", "settings.local.json"}
	configSubfolders = []string{"rules", "skills", "agents", "commands", "output-styles"}
)

// instructions finds the files that the CLI reads to an agent, with those that they import or link to.
type instructions struct {
	home  string
	paths []string
	// read holds the files whose imports have been followed.
	read map[string]bool
}

// instructionsFor lists the paths, whether or not they exist, for an agent that works in some folders.
func (e *Engine) instructionsFor(folders ...string) []string {
	found := instructions{home: e.Host.Home(), read: map[string]bool{}}
	found.addConfig(e.configFolder())
	visited := map[string]bool{}
	for _, folder := range folders {
		for ; filepath.IsAbs(folder) && !visited[folder]; folder = filepath.Dir(folder) {
			visited[folder] = true
			found.addFolder(folder)
		}
	}
	return found.paths
}

func (i *instructions) addFolder(folder string) {
	for _, name := range instructionFiles {
		i.addFile(filepath.Join(folder, name))
	}
	config := filepath.Join(folder, ".claude")
	if _, err := os.Stat(config); err == nil {
		i.addConfig(config)
	}
}

func (i *instructions) addConfig(folder string) {
	for _, name := range configFiles {
		i.addFile(filepath.Join(folder, name))
	}
	for _, name := range configSubfolders {
		subfolder := filepath.Join(folder, name)
		i.paths = append(i.paths, subfolder)
		// The final separator makes the walk enter a subfolder that is itself a link.
		_ = filepath.WalkDir(subfolder+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil: // The subfolder does not exist.
			case entry.Type()&fs.ModeSymlink != 0, name == "rules" && !entry.IsDir():
				i.addFile(path)
			case name == "skills" && entry.IsDir() && filepath.Dir(path) == subfolder && entry.Name() != name:
				// A skill may bring a large tree of its own.
				return filepath.SkipDir
			}
			return nil
		})
	}
}

var importLine = regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s#])+)`)

func (i *instructions) addFile(path string) {
	i.paths = append(i.paths, path)
	const largest = 4 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest || filepath.Ext(path) == ".json" {
		return
	}
	target := seal.Resolve(path)
	if i.read[target] {
		return
	}
	i.read[target] = true
	text, _ := os.ReadFile(path) // The CLI can't read it either.
	for _, match := range importLine.FindAllSubmatch(text, -1) {
		imported := expandHome(i.home, strings.ReplaceAll(string(match[1]), `\ `, " "))
		for _, folder := range slices.Compact([]string{filepath.Dir(path), filepath.Dir(target)}) {
			candidate := absolute(folder, imported)
			if info, err := os.Stat(candidate); err != nil || !info.IsDir() {
				i.addFile(candidate)
			}
		}
	}
}

func expandHome(home, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// hasInstructionName reports whether the CLI would read a file for its name alone, wherever it is.
func hasInstructionName(path string) bool {
	names := strings.Split(filepath.ToSlash(foldCase(path)), "/")
	for i, name := range names {
		// A worktree in there is a project like any other.
		inWorktree := i+2 < len(names) && names[i+1] == "worktrees"
		if name == ".claude" && !inWorktree {
			return true
		}
	}
	last := names[len(names)-1]
	return last == ".claude.json" || slices.ContainsFunc(instructionFiles, func(name string) bool { return foldCase(name) == last })
}

// foldCase makes paths comparable on the systems whose file names ignore case.
func foldCase(path string) string {
	if runtime.GOOS == "linux" {
		return path
	}
	return strings.ToLower(path)
}
