package history

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// replaySubagent hands over the rows of the subagent that a call started, if it started one.
func (r *replay) replaySubagent(call *heldRow) error {
	if path := r.agents.claim(call.callID, call.agentID); path != "" {
		file, size, err := openTranscript(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return r.nest(call.ID, file, size)
	}
	if call.Tool == nil || call.Tool.Kind != chat.AgentTool {
		return nil
	}
	lines := r.offTree.nextSubagent(call.Tool.Input)
	return r.nest(call.ID, bytes.NewReader(lines), int64(len(lines)))
}

func (r *replay) nest(parentID string, transcript io.ReaderAt, size int64) error {
	whole, err := outline(r.ctx, io.NewSectionReader(transcript, 0, size), true)
	if err != nil {
		return err
	}
	inner := newReplay(r.ctx, r.folder, r.agents, r.row)
	inner.parentID = parentID
	inner.turnID = r.turnID
	if err := visitEntries(r.ctx, io.NewSectionReader(transcript, 0, size), whole.path(), inner.addEntry); err != nil {
		return err
	}
	return inner.flush()
}

// subagents finds the transcripts of a conversation's subagents.
type subagents struct {
	// paths holds the transcripts by agent, and byCall the agent of each call.
	paths, byCall map[string]string
	// project is the folder of the main transcript, where Claude Code 2.0 kept those of subagents too.
	project string
	taken   map[string]bool
}

func findSubagents(companion string) *subagents {
	found := &subagents{paths: map[string]string{}, byCall: map[string]string{}, project: filepath.Dir(companion), taken: map[string]bool{}}
	for _, path := range Glob(companion, "subagents/agent-*.jsonl") {
		base := strings.TrimSuffix(path, ".jsonl")
		id := strings.TrimPrefix(filepath.Base(base), "agent-")
		found.paths[id] = path
		// A subagent that was stopped, or still runs, has no result to name it.
		about, _ := os.ReadFile(base + ".meta.json")
		if callID := gjson.GetBytes(about, "toolUseId").Str; callID != "" {
			found.byCall[callID] = id
		}
	}
	return found
}

var plainAgentID = regexp.MustCompile(`^[\w-]+$`)

// claim returns each transcript only once, so that none can nest itself.
func (s *subagents) claim(callID, agentID string) string {
	id := cmp.Or(s.byCall[callID], agentID)
	if id == "" || s.taken[id] {
		return ""
	}
	s.taken[id] = true
	if s.paths[id] != "" || !plainAgentID.MatchString(id) {
		return s.paths[id]
	}
	beside := filepath.Join(s.project, "agent-"+id+".jsonl")
	if info, err := os.Stat(beside); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return beside
}
