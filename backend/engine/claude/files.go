package claude

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// configFolder is where the CLI keeps its settings, transcripts and memory.
func (e *Engine) configFolder() string {
	return cmp.Or(e.Host.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(e.Host.Home(), ".claude"))
}

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9]`)

// glob lists the paths in a folder that match a pattern. The folder's own name is taken literally.
func glob(folder, pattern string) (paths []string) {
	found, _ := fs.Glob(os.DirFS(folder), pattern) // Only a malformed pattern is an error.
	for _, path := range found {
		paths = append(paths, filepath.Join(folder, path))
	}
	return paths
}

// transcript finds a conversation's file. It is empty if there is none.
func (e *Engine) transcript(folder, conversationID string) string {
	projects, file := filepath.Join(e.configFolder(), "projects"), conversationID+".jsonl"
	usual := filepath.Join(projects, unsafeInName.ReplaceAllString(folder, "-"), file)
	if _, err := os.Stat(usual); err == nil {
		return usual
	}
	// A long folder name is shortened with a hash, and a conversation can move to a worktree.
	return cmp.Or(glob(projects, "*/"+file)...)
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

// Stored implements engine.Forker.
func (e *Engine) Stored(folder, conversationID string) string {
	return stamp(e.transcript(folder, conversationID))
}

// Holds implements engine.Forker. It reads from the end, where the entry is if it is there at all.
func (e *Engine) Holds(folder, conversationID, tip string) bool {
	const chunk, reach = 128 << 10, 64 << 20
	file, err := os.Open(e.transcript(folder, conversationID))
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	wanted := []byte(`"uuid":"` + tip + `"`)
	buffer := make([]byte, chunk+len(wanted))
	// Only a line that has been written to its end counts.
	lineEnds := false
	for end := info.Size(); end > max(0, info.Size()-reach); end -= chunk {
		n, _ := file.ReadAt(buffer, max(0, end-chunk))
		if at := bytes.LastIndex(buffer[:n], wanted); at >= 0 {
			return lineEnds || bytes.IndexByte(buffer[at:n], '\n') >= 0
		}
		lineEnds = lineEnds || bytes.IndexByte(buffer[:n], '\n') >= 0
	}
	return false
}
