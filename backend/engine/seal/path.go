package seal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Contains reports whether a path is a folder or lies in it. Both are clean, and no link is followed.
func Contains(folder, path string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return found && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]))
}

func anyContains(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Contains(folder, path) })
}

// Resolve follows the links in an absolute path, which need not exist.
func Resolve(path string) string { return resolveBeneath("", path) }

// resolveParent is Resolve, but leaves a link at the end as it is.
func resolveParent(path string) string {
	return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
}

// resolveBeneath is Resolve in a tree of files that is reached through a prefix.
func resolveBeneath(prefix, path string) string {
	const mostLinks = 40
	if path == "" {
		return ""
	}
	resolved, names := splitPath(path)
	for links := 0; len(names) > 0; {
		next := filepath.Join(resolved, names[0])
		names = names[1:]
		target, err := os.Readlink(prefix + next)
		if err != nil || links == mostLinks {
			resolved = next
			continue
		}
		links++
		root, targetNames := splitPath(target)
		if filepath.IsAbs(target) {
			resolved = root
		}
		names = append(targetNames, names...)
	}
	return resolved
}

// splitPath gives the root of a path's volume, and the names in the path.
func splitPath(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}
