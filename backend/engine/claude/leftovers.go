package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/engine/claude/history"
	"github.com/asides-app/asides/backend/engine/seal"
)

const markerSuffix = ".throwaway"

// markThrowAway notes in the scratch folder that a conversation is to leave nothing behind, with the files in
// which the CLI has put its long tool results. Should the app be killed, the next start reads the note.
func (e *Engine) markThrowAway(conversationID, spilled string) {
	if file, err := os.OpenFile(filepath.Join(e.Scratch, conversationID+markerSuffix), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
		_, _ = file.WriteString(spilled + "\n")
		_ = file.Close()
	}
}

// RemoveOrphans deletes what the forks of an app that was killed have left.
func (e *Engine) RemoveOrphans() {
	seal.RemoveOrphans(e.Scratch)
	for _, marker := range history.Glob(e.Scratch, "*"+markerSuffix) {
		if id := strings.TrimSuffix(filepath.Base(marker), markerSuffix); uuid.Validate(id) == nil {
			// Its process id may be another's by now.
			e.removeLeftovers(id, 0)
		}
	}
}

// ownTempFolder holds the CLI's scratchpads and the output of its commands.
var ownTempFolder = "claude-" + strconv.Itoa(os.Getuid())

// socketFolder holds the sockets on which sessions take messages from each other.
const socketFolder = "cc-socks"

// inTempFolders lists the places where the CLI may have a temporary folder of this name.
func (e *Engine) inTempFolders(name string) (paths []string) {
	for _, temp := range []string{e.Host.Getenv("CLAUDE_CODE_TMPDIR"), e.Host.Getenv("XDG_RUNTIME_DIR"), e.Host.Getenv("TMPDIR")} {
		if temp != "" {
			paths = append(paths, filepath.Join(temp, name))
		}
	}
	if e.Host.Getenv("CLAUDE_CODE_TMPDIR") == "" {
		paths = append(paths, filepath.Join(os.TempDir(), name), filepath.Join("/tmp", name))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// removeLeftovers deletes what a CLI writes even with no session persistence, and what it leaves when killed.
func (e *Engine) removeLeftovers(conversationID string, pid int) {
	config := e.configFolder()
	process := strconv.Itoa(pid)
	var leftovers []string
	for _, pattern := range []string{"projects/*/" + conversationID + "*", "*/" + conversationID + "*", "sessions/" + process + ".*"} {
		leftovers = append(leftovers, history.Glob(config, pattern)...)
	}
	for _, folder := range e.inTempFolders(ownTempFolder) {
		leftovers = append(leftovers, history.Glob(folder, "*/"+conversationID)...)
	}
	for _, folder := range e.inTempFolders(socketFolder) {
		leftovers = append(leftovers, filepath.Join(folder, process+".sock"))
	}
	for _, path := range leftovers {
		_ = os.RemoveAll(path)
	}
	marker := filepath.Join(e.Scratch, conversationID+markerSuffix)
	spilled, _ := os.ReadFile(marker)
	for path := range strings.SplitSeq(string(spilled), "\n") {
		removeSpilled(filepath.Join(config, "projects"), path)
	}
	_ = os.Remove(marker)
}

// removeSpilled deletes a long tool result, which a fork keeps under an id of its own. The path was
// read from a tool's output, so it must have the right shape and belong to no stored conversation.
func removeSpilled(projects, path string) {
	results := filepath.Dir(filepath.Clean(path))
	conversation := filepath.Dir(results)
	if filepath.Base(results) != "tool-results" || filepath.Dir(filepath.Dir(conversation)) != projects {
		return
	}
	if _, err := os.Stat(conversation + ".jsonl"); err != nil {
		// The folders go only if they are empty.
		_ = os.Remove(path)
		_ = os.Remove(results)
		_ = os.Remove(conversation)
	}
}
