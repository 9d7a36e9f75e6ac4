package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// merge combines a change with a file as it now is. An error says why the two conflict, in words that follow the file's name.
func (g Git) merge(change chat.FileChange, current chat.FileVersion) (chat.FileVersion, error) {
	base := change.Base
	wanted := change.New
	switch {
	case current.Equal(wanted):
		return current, nil
	case change.Raced:
		return current, errors.New("it changed at the same moment as the aside changed it")
	case current.Equal(base):
		return wanted, nil
	case !current.Exists:
		return current, errors.New("it has been deleted since")
	case !wanted.Exists:
		return current, errors.New("the aside deleted it, and it has changed since")
	case !base.Exists:
		return current, errors.New("another file of that name has been made since")
	case base.IsLink(), wanted.IsLink(), current.IsLink():
		return current, errors.New("it has changed since, and a link can't be merged")
	}
	merged := current
	if wanted.Mode != base.Mode {
		merged.Mode = wanted.Mode
	}
	var err error
	switch {
	case bytes.Equal(wanted.Content, base.Content), bytes.Equal(wanted.Content, current.Content):
	case bytes.Equal(current.Content, base.Content):
		merged.Content = wanted.Content
	case isBinary(base), isBinary(wanted), isBinary(current):
		err = errors.New("it has changed since, and a binary file can't be merged")
	default:
		merged.Content, err = g.mergeText(current.Content, base.Content, wanted.Content)
	}
	return merged, err
}

func (g Git) mergeText(current, base, wanted []byte) ([]byte, error) {
	folder, err := os.MkdirTemp("", "asides-merge")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for name, content := range map[string][]byte{"current": current, "base": base, "wanted": wanted} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	// The label tells git's conflict markers from any that the file holds.
	label := uuid.NewString()
	merged, conflicts, err := g.run(folder, nil, "merge-file", "-p", "-L", label, "current", "base", "wanted")
	if err != nil {
		return nil, fmt.Errorf("it has changed since, and %w", err)
	}
	if conflicts == 0 {
		return merged, nil
	}
	for _, edit := range udiff.Lines(string(current), string(merged)) {
		if strings.Contains(edit.New, label) {
			return nil, fmt.Errorf("line %d has changed since", 1+bytes.Count(current[:edit.Start], []byte("\n")))
		}
	}
	return nil, errors.New("it has changed since, and git could not merge it")
}
