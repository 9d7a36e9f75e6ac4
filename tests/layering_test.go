package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/tests/sandbox"
)

const module = "github.com/asides-app/asides/"

// importers lists the product's source files that import a package or one beneath it.
func importers(t *testing.T, wanted string) (files []string) {
	tree := os.DirFS(sandbox.Repository())
	must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && name != "." && !strings.HasPrefix(name, "backend") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(sandbox.Repository(), name), nil, parser.ImportsOnly)
		for _, imported := range file.Imports {
			if strings.HasPrefix(strings.Trim(imported.Path.Value, `"`)+"/", wanted+"/") {
				files = append(files, name)
			}
		}
		return err
	}))
	return slices.Compact(files)
}

// An agent that asked a fork would get an answer that nobody remembers, or none and no error.
func TestAsidesAreForPeopleOnly(t *testing.T) {
	wantEqual(t, "the importers of aside", strings.Join(importers(t, module+"backend/aside"), " "), "backend/backend.go")
	// Whoever can name the Backend can reach its Asides.
	for _, file := range importers(t, module+"backend") {
		source, err := os.ReadFile(path.Join(sandbox.Repository(), file))
		must(t, err)
		if strings.Contains(file, "/") && strings.Contains(string(source), `"`+module+`backend"`) {
			t.Errorf("%s imports the whole backend", file)
		}
	}
}

func TestAsideAndSessionAreStrangers(t *testing.T) {
	for _, file := range importers(t, module+"backend/session") {
		wantOut(t, file, "backend/aside/")
	}
}

func TestWailsStaysAtTheTop(t *testing.T) {
	wantEqual(t, "the importers of Wails", strings.Join(importers(t, "github.com/wailsapp"), " "), "app.go desktop.go main.go")
}

func TestProductHoldsNoTestCode(t *testing.T) {
	wantEqual(t, "the importers of tests", len(importers(t, module+"tests")), 0)
}
