package tests

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/tests/sandbox"
)

const module = "github.com/asides-app/asides/"

// importGraph maps each of the product's packages to what it imports on any platform. The product's
// own packages go by their folders, and the root is "main".
type importGraph map[string][]string

func readImports(t *testing.T) importGraph {
	graph := importGraph{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".", "./backend/...")
		list.Dir = sandbox.Repository()
		list.Env = append(list.Environ(), "GOOS="+system)
		output, err := list.Output()
		must(t, err)
		for line := range strings.Lines(string(output)) {
			names := strings.Fields(strings.ReplaceAll(line, module, ""))
			importer := names[0]
			if importer+"/" == module {
				importer = "main"
			}
			graph[importer] = append(graph[importer], names[1:]...)
		}
	}
	return graph
}

// importers lists the packages that import one whose name passes the test.
func (g importGraph) importers(test func(name string) bool) string {
	var found []string
	for _, name := range slices.Sorted(maps.Keys(g)) {
		if slices.ContainsFunc(g[name], test) {
			found = append(found, name)
		}
	}
	return strings.Join(found, " ")
}

// reaching lists the packages that import the target, directly or through others.
func (g importGraph) reaching(target string) []string {
	found := []string{target}
	for i := 0; i < len(found); i++ {
		for name, imports := range g {
			if slices.Contains(imports, found[i]) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
	}
	return slices.Sorted(slices.Values(found[1:]))
}

// An agent that asked a fork would get an answer that nobody remembers, or none and no error. So
// control and command, which agents can call, have no way to aside.
func TestAsidesAreForPeopleOnly(t *testing.T) {
	graph := readImports(t)
	wantEqual(t, "what reaches aside", strings.Join(graph.reaching("backend/aside"), " "), "backend backend/api main")
	if slices.Contains(graph["main"], "backend/aside") {
		t.Error("the root imports aside")
	}
}

func TestAsideAndSessionDoNotImportEachOther(t *testing.T) {
	graph := readImports(t)
	wantEqual(t, "what reaches session", strings.Join(graph.reaching("backend/session"), " "), "backend backend/api main")
	wantOut(t, strings.Join(graph.reaching("backend/aside"), " "), "backend/session")
}

func TestWailsStaysAtTheTop(t *testing.T) {
	isWails := func(name string) bool { return strings.HasPrefix(name, "github.com/wailsapp/") }
	wantEqual(t, "the importers of Wails", readImports(t).importers(isWails), "main")
}

func TestProductHoldsNoTestCode(t *testing.T) {
	isTestCode := func(name string) bool { return strings.HasPrefix(name, "tests/") }
	wantEqual(t, "the importers of tests", readImports(t).importers(isTestCode), "")
}
