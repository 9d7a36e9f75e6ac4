//go:build unix

package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
)

func text(content string) chat.FileVersion {
	return chat.FileVersion{Exists: true, Mode: 0o644, Content: []byte(strings.ReplaceAll(content, " ", "\n"))}
}

func setUp(t *testing.T) (Git, *os.Root) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root, err := os.OpenRoot(folder)
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	return Git{child.NewHost([]string{"PATH=/usr/bin:/bin", "SHELL=/bin/false"})}, root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMerge(t *testing.T) {
	var none chat.FileVersion
	executable := text("a b c d e ")
	executable.Mode = 0o755
	merged := text("a b c d E ")
	merged.Mode = 0o755
	link := chat.FileVersion{Exists: true, Mode: fs.ModeSymlink, Content: []byte("other")}
	for name, c := range map[string]struct {
		base, wanted, current, result chat.FileVersion
		conflict                      string
	}{
		"apart":           {base: text("a b c d e "), wanted: text("A b c d e "), current: text("a b c d E "), result: text("A b c d E ")},
		"CRLF":            {base: text("a\r b\r c\r d"), wanted: text("A\r b\r c\r d"), current: text("a\r b\r c\r D"), result: text("A\r b\r c\r D")},
		"mode and text":   {base: text("a b c d e "), wanted: executable, current: text("a b c d E "), result: merged},
		"already applied": {base: text("a "), wanted: text("b "), current: text("b "), result: text("b ")},
		"both deleted":    {base: text("a "), wanted: none, current: none, result: none},
		"same line":       {base: text("a b c d e "), wanted: text("x y z a b c d 1 "), current: text("a b n c d 2 "), conflict: "line 6 has changed"},
		"deleted there":   {base: text("a "), wanted: text("b "), current: none, conflict: "deleted since"},
		"deleted here":    {base: text("a "), wanted: none, current: text("b "), conflict: "the aside deleted it"},
		"both new":        {base: none, wanted: text("a "), current: text("b "), conflict: "another file"},
		"binary":          {base: text("\x00 a b c "), wanted: text("\x00 A b c "), current: text("\x00 a b C "), conflict: "binary"},
		"now a link":      {base: text("a "), wanted: text("b "), current: link, conflict: "link"},
	} {
		t.Run(name, func(t *testing.T) {
			g, root := setUp(t)
			must(t, staged{c.current, "file"}.write(root))
			err := g.Apply("", []chat.FileChange{
				{Folder: root.Name(), Path: "first", New: text("x")}, {Folder: root.Name(), Path: "file", Base: c.base, New: c.wanted},
			})
			if c.conflict != "" {
				c.result = c.current
			}
			if (err != nil) != (c.conflict != "") || !strings.Contains(fmt.Sprint(err), c.conflict) {
				t.Errorf("the error is %v", err)
			}
			if got, _ := ReadVersion(root, "file"); !got.Equal(c.result) {
				t.Errorf("the file is %v %q", got.Mode, got.Content)
			}
			if first, _ := ReadVersion(root, "first"); first.Exists != (c.conflict == "") {
				t.Errorf("whether the other file was written is %v", first.Exists)
			}
		})
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	g, root := setUp(t)
	outside := t.TempDir()
	must(t, root.Symlink(outside, "sub"))
	for _, change := range []chat.FileChange{{Folder: root.Name(), Path: "sub/a"}, {Folder: root.Name() + "/sub", Path: "a"}} {
		change.New = text("x")
		if _, ok := errors.AsType[Conflicts](g.Apply("", []chat.FileChange{change})); !ok {
			t.Errorf("%+v is no conflict", change)
		}
	}
	if entries, _ := os.ReadDir(outside); len(entries) > 0 {
		t.Errorf("%v was written outside", entries)
	}
}

func TestFailureHalfwayIsUndone(t *testing.T) {
	g, root := setUp(t)
	must(t, errors.Join(root.Mkdir("sub", 0o755), staged{text("a"), "sub/deleted"}.write(root), staged{text("a"), "edited"}.write(root)))
	// No file can be made beneath one that the same changes write.
	err := g.Apply("", []chat.FileChange{
		{Folder: root.Name(), Path: "sub/deleted", Base: text("a")}, {Folder: root.Name(), Path: "edited", Base: text("a"), New: text("b")},
		{Folder: root.Name(), Path: "new", New: text("b")}, {Folder: root.Name(), Path: "new/beneath", New: text("b")},
	})
	deleted, _ := ReadVersion(root, "sub/deleted")
	edited, _ := ReadVersion(root, "edited")
	entries, _ := os.ReadDir(root.Name())
	if err == nil || !deleted.Equal(text("a")) || !edited.Equal(text("a")) || len(entries) != 2 {
		t.Errorf("after %v, the folder holds %v, with %q and %q", err, entries, deleted.Content, edited.Content)
	}
}

func TestLongDiffIsCutButCountedWhole(t *testing.T) {
	diff := Diffs([]chat.FileChange{{Base: text("--a b "), New: text("b " + strings.Repeat("line ", 100_000))}})[0]
	if diff.Added != 100_000 || diff.Removed != 1 || len(diff.Patch) > 256<<10 || diff.Remark != "too long to show whole" {
		t.Errorf("+%d -%d in %d bytes, %q", diff.Added, diff.Removed, len(diff.Patch), diff.Remark)
	}
}
