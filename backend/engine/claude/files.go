package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/asides-app/asides/backend/engine/claude/history"
)

// configFolder is where the CLI keeps its settings, transcripts and memory.
func (e *Engine) configFolder() string {
	return history.ConfigFolder(e.Host)
}

// stamp describes files by size and time of change.
func stamp(paths ...string) string {
	var out strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(&out, info.Size(), info.ModTime().UnixNano())
		}
		out.WriteByte(';')
	}
	return out.String()
}

func absolute(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
