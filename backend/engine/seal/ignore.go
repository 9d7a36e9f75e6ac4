package seal

import (
	"path/filepath"
	"strings"

	"github.com/asides-app/asides/backend/git"
)

// ignoreRules tells which paths of a project git would ignore. The paths are relative to the project.
type ignoreRules struct {
	git                    git.Git
	folder, upper, scratch string
	// programHasOwn is set once the program has written a .gitignore.
	programHasOwn bool
	// tops remembers the answers of topOf.
	tops map[string]string
}

// ofProject goes by the real files. Each path is put to the nearest repository around it.
func (r *ignoreRules) ofProject(paths []string) map[string]bool {
	byTop := map[string][]string{}
	for _, path := range paths {
		top := r.topOf(filepath.Dir(filepath.Join(r.folder, path)))
		byTop[top] = append(byTop[top], path)
	}
	ignored := map[string]bool{}
	for top, paths := range byTop {
		if top == "" {
			for path := range r.git.IgnoredByFiles(r.folder, r.scratch, paths) {
				ignored[path] = true
			}
			continue
		}
		var fromTop []string
		for _, path := range paths {
			fromTop = append(fromTop, strings.TrimPrefix(r.folder+"/"+path, top+"/"))
		}
		verdicts := r.git.Ignored(top, fromTop)
		for i, path := range paths {
			ignored[path] = verdicts[fromTop[i]]
		}
	}
	return ignored
}

// ofProgram goes by the .gitignore files that the program has written.
func (r *ignoreRules) ofProgram(paths []string) map[string]bool {
	if !r.programHasOwn {
		return nil
	}
	return r.git.IgnoredByFiles(r.upper, r.scratch, paths)
}

// topOf finds the repository whose rules hold in a folder of the project. It is empty if there is none.
func (r *ignoreRules) topOf(folder string) string {
	top, known := r.tops[folder]
	switch {
	case known:
	case git.IsTop(folder):
		top = folder
	case folder != r.folder:
		top = r.topOf(filepath.Dir(folder))
	default:
		// A repository that ignores the whole project, as one for dotfiles might, has no say in it.
		top = git.Top(folder)
		whole := strings.TrimPrefix(folder, top+"/") + "/"
		if top != "" && r.git.Ignored(top, []string{whole})[whole] {
			top = ""
		}
	}
	r.tops[folder] = top
	return top
}
