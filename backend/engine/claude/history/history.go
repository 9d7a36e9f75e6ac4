// Package history reads the conversations that Claude Code has stored on disk.
package history

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/asides-app/asides/backend/engine/child"
)

// Transcripts implements engine.Historian.
type Transcripts struct {
	Host *child.Host
	// Tools is the digest of a folder's tool settings, or empty if they may have changed since a time in Unix milliseconds.
	Tools func(folder string, since int64) string
	// MemoryFolder is where a folder's settings put the agent's memory, if they move it.
	MemoryFolder func(folder string) string
}

// ConfigFolder is where the CLI keeps its settings, transcripts and memory.
func ConfigFolder(host *child.Host) string {
	return cmp.Or(host.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(host.Home(), ".claude"))
}

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9]`)

// Glob lists the paths in a folder that match a pattern. The folder's own name is taken literally.
func Glob(folder, pattern string) (paths []string) {
	found, _ := fs.Glob(os.DirFS(folder), pattern) // Only a malformed pattern is an error.
	for _, path := range found {
		paths = append(paths, filepath.Join(folder, path))
	}
	return paths
}

// Transcript finds a conversation's file. It is empty if there is none.
func (t *Transcripts) Transcript(folder, conversationID string) string {
	projects := filepath.Join(ConfigFolder(t.Host), "projects")
	file := conversationID + ".jsonl"
	usual := filepath.Join(projects, unsafeInName.ReplaceAllString(folder, "-"), file)
	if _, err := os.Stat(usual); err == nil {
		return usual
	}
	// A long folder name is shortened with a hash, and a conversation can move to a worktree.
	return cmp.Or(Glob(projects, "*/"+file)...)
}

// Holds implements engine.Historian. It reads from the end, where the entry is if it is there at all.
func (t *Transcripts) Holds(folder, conversationID, tip string) bool {
	const chunk, reach = 128 << 10, 64 << 20
	file, err := os.Open(t.Transcript(folder, conversationID))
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

// ResumeCommand implements engine.Historian.
func (t *Transcripts) ResumeCommand(conversationID string) string {
	return "claude --resume " + conversationID
}
