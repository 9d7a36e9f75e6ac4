package tests

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/asides-app/asides/tests/sandbox"
)

// eachString visits the string literals of the backend's source files, but for those of its tests.
func eachString(t *testing.T, visit func(file, text string)) {
	must(t, fs.WalkDir(os.DirFS(sandbox.Repository()), "backend", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(sandbox.Repository(), name), nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				visit(name, text)
			}
		}
		return nil
	}))
}

func TestAnEnginesOwnWordsStayInItsPackage(t *testing.T) {
	for _, rule := range []struct{ what, home, pattern string }{
		{"Claude's variables", "claude", `\b(CLAUDE|ANTHROPIC)_[A-Z]`},
		{"Claude's files", "claude", `CLAUDE\.md|\.claude\b[^.]|\.jsonl`},
		{"Claude's flags", "claude", `--(resume|fork-session|max-budget-usd|session-id)`},
		{"Claude's tools", "claude", `^(Bash|MultiEdit|NotebookEdit|WebFetch|WebSearch|TodoWrite|AskUserQuestion|Skill)$|\badvisor\b.* `},
		{"Claude's wire format", "claude", `control_re(quest|sponse)|stream_event|tool_use|PreToolUse|API Error`},
		{"Codex's wire format", "codex", `^(thread|turn|item)/`},
		{"the Agent Client Protocol", "acp", `^(session|cursor)/|sessionUpdate`},
	} {
		pattern := regexp.MustCompile(rule.pattern)
		foundAtHome := false
		eachString(t, func(file, text string) {
			switch {
			case !pattern.MatchString(text):
			case strings.HasPrefix(file, "backend/engine/"+rule.home+"/"):
				foundAtHome = true
			default:
				t.Errorf("%s knows %s: %q", file, rule.what, text)
			}
		})
		if !foundAtHome {
			t.Errorf("the pattern for %s matches nothing in the engine itself", rule.what)
		}
	}
}

func TestSentencesOfAsidesAndAccountsNameNoEngine(t *testing.T) {
	named := regexp.MustCompile(`Claude|Codex|\bCLI\b`)
	eachString(t, func(file, text string) {
		folder := path.Dir(file)
		if (folder == "backend/aside" || folder == "backend/account") && named.MatchString(text) {
			t.Errorf("%s names an engine: %q", file, text)
		}
	})
}
