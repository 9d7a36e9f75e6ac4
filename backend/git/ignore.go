package git

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ignored reports which of some paths a repository ignores. A tracked file never is. The paths are
// relative to the top, and a folder's ends with a slash. If git can't tell, nothing is ignored.
func (g Git) Ignored(top string, paths []string) map[string]bool {
	// Git compares each path with every tracked file, so only those that match a rule are looked up there.
	matching := g.checkIgnore(top, paths, "check-ignore", "--no-index")
	return g.checkIgnore(top, slices.Collect(maps.Keys(matching)), "check-ignore")
}

// IgnoredByFiles is Ignored for any folder. Of what is in the folder it reads only the .gitignore
// files, and no repository's configuration. It keeps an empty repository in the scratch folder.
func (g Git) IgnoredByFiles(folder, scratch string, paths []string) map[string]bool {
	empty := filepath.Join(scratch, "empty.git")
	err := errors.Join(
		os.MkdirAll(filepath.Join(empty, "objects"), 0o700),
		os.MkdirAll(filepath.Join(empty, "refs"), 0o700),
		os.WriteFile(filepath.Join(empty, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
	if err != nil {
		return nil
	}
	return g.checkIgnore(folder, paths, "-c", "core.excludesFile="+os.DevNull,
		"--git-dir", empty, "--work-tree", folder, "check-ignore", "--no-index")
}

func (g Git) checkIgnore(folder string, paths []string, args ...string) map[string]bool {
	if len(paths) == 0 {
		return nil
	}
	// The prefix keeps a name that begins with a colon from being read as a pathspec's options.
	const prefix = "./"
	input := prefix + strings.Join(paths, "\x00"+prefix) + "\x00"
	output, _, _ := g.run(folder, []byte(input), append(args, "-z", "--stdin")...)
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		if path != "" {
			ignored[strings.TrimPrefix(path, prefix)] = true
		}
	}
	return ignored
}
