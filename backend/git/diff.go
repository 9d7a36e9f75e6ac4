package git

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/asides-app/asides/backend/chat"
)

// Diffs describes changes for the window. The patches are cut to a size that it can take at once.
func Diffs(changes []chat.FileChange) []chat.FileDiff {
	const mostForOne, mostForAll = 256 << 10, 1 << 20
	diffs := make([]chat.FileDiff, 0, len(changes))
	room := mostForAll
	for _, change := range changes {
		diff := chat.FileDiff{Path: change.FullPath()}
		remarks := remarksOn(change)
		if isBinary(change.Base) || isBinary(change.New) {
			remarks = append(remarks, "binary")
		} else {
			diff.Patch = patchOf(change)
		}
		diff.Added = strings.Count(diff.Patch, "\n+")
		diff.Removed = strings.Count(diff.Patch, "\n-")
		if limit := min(room, mostForOne); len(diff.Patch) > limit {
			diff.Patch = diff.Patch[:strings.LastIndexByte(diff.Patch[:limit], '\n')+1]
			remarks = append(remarks, "too long to show whole")
		}
		room -= len(diff.Patch)
		diff.Remark = strings.Join(remarks, ", ")
		diffs = append(diffs, diff)
	}
	return diffs
}

// patchOf gives the hunks of a unified diff, without its header.
func patchOf(change chat.FileChange) string {
	unified := udiff.Unified("a", "b", string(change.Base.Content), string(change.New.Content))
	return strings.TrimPrefix(unified, "--- a\n+++ b\n")
}

func remarksOn(change chat.FileChange) (remarks []string) {
	base := change.Base
	now := change.New
	switch {
	case !base.Exists:
		remarks = append(remarks, "new")
	case !now.Exists:
		remarks = append(remarks, "deleted")
	case base.Mode != now.Mode && !base.IsLink() && !now.IsLink():
		remarks = append(remarks, fmt.Sprintf("mode %o → %o", base.Mode, now.Mode))
	}
	if now.IsLink() {
		remarks = append(remarks, "link")
	} else if base.IsLink() {
		remarks = append(remarks, "was a link")
	}
	return remarks
}
