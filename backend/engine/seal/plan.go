package seal

import (
	"os"
	"slices"

	"github.com/asides-app/asides/backend/engine/seal/launcher"
	"github.com/asides-app/asides/backend/git"
)

// Plan says what a view covers. Paths are absolute, may lead through links, and need not exist.
type Plan struct {
	// Working is the folder in which the program starts. Folders are the others that it may work in.
	// What it changes in all of these, and in the repositories around them, comes back as Changes.
	Working string
	Folders []string
	// Private folders are covered too, and what is written to them is thrown away.
	Private []string
	// Unkept folders are left out of Changes even if they lie in a project.
	Unkept []string
	// Config is a folder whose own files stay real, since a sign-in that is refreshed there must not be
	// lost. Its subfolders are covered if they are listed as Private.
	Config string
	// ReadOnly files and folders can't be written or replaced, unless they lie in a covered folder.
	ReadOnly []string
	// Emptied folders appear empty.
	Emptied []string
}

// projects lists the folders whose changes come back, each with the top of its repository.
func (p Plan) projects() []string {
	folders := existingFolders(append([]string{p.Working}, p.Folders...))
	for _, folder := range slices.Clone(folders) {
		if top := git.Top(folder); top != "" {
			folders = append(folders, top)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// layers decides what to mount, leaving out the refused folders. No layer shows a folder that holds the home or the config folder:
// tokens of all kinds are refreshed there.
func (p Plan) layers(home string, refused map[string]string) []launcher.Layer {
	projects := p.projects()
	wanted := slices.Concat(projects, p.Private)
	for _, project := range projects {
		if git.IsTop(project) {
			wanted = append(wanted, git.Folders(project)...)
		}
	}
	config := Resolve(p.Config)
	wanted = slices.DeleteFunc(existingFolders(wanted), func(folder string) bool {
		return Contains(folder, home) || Contains(folder, config) || refused[folder] != ""
	})
	// A folder sorts ahead of all that is in it.
	slices.Sort(wanted)
	var layers []launcher.Layer
	var covered, configParts []string
	for _, folder := range wanted {
		if anyContains(covered, folder) {
			continue
		}
		covered = append(covered, folder)
		if Contains(config, folder) {
			configParts = append(configParts, folder)
		} else {
			layers = append(layers, launcher.Layer{Folder: folder, Parts: []string{folder}})
		}
	}
	if len(configParts) > 0 {
		layers = append(layers, launcher.Layer{Folder: config, Parts: configParts})
	}
	return layers
}

// readOnlyPaths lists the plan's read-only paths, and the targets of those that are links. It leaves out
// those that lie in a layer, and those that hold something that must stay writable.
func (p Plan) readOnlyPaths(home string, layers []launcher.Layer) []string {
	var paths, covered []string
	for _, path := range p.ReadOnly {
		paths = append(paths, resolveParent(path), Resolve(path))
	}
	for _, layer := range layers {
		covered = append(covered, layer.Parts...)
	}
	writable := append([]string{home, Resolve(p.Config), Resolve(p.Working)}, covered...)
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return anyContains(covered, path) || slices.ContainsFunc(writable, func(folder string) bool { return Contains(path, folder) })
	})
}

func existingFolders(paths []string) (folders []string) {
	for _, path := range paths {
		if isFolder(path) {
			folders = append(folders, Resolve(path))
		}
	}
	return folders
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
