package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/asides-app/asides/backend/engine"
)

// The CLI resumes a conversation at the entry that the transcript's last "last-prompt" record names,
// or at the newest entry if that descends from the named one and the record is not an explicit
// rewind. Every CLI writes such a record for its own branch as it exits, and now and then as it runs.

// endingBytes is how much of a transcript's end is read to see where it resumes.
const endingBytes = 1 << 20

// ending is what the end of a transcript says about where it resumes.
type ending struct {
	// order lists the entries' ids as they were written.
	order         []string
	parents       map[string]string
	newest, named string
	// rewound is set while an explicit record is the last word.
	rewound bool
}

// readEnding reads up to the end of a section. A line that it starts in the middle of is skipped.
func readEnding(file io.ReaderAt, from, to int64) (ending, error) {
	end := ending{parents: map[string]string{}}
	from = max(0, from)
	err := eachLine(context.Background(), io.NewSectionReader(file, from, to-from), func(_ int, line []byte, cut bool) error {
		if !bytes.HasPrefix(line, requestBlob) {
			end.addEntry(entryOf(line, cut))
		}
		return nil
	})
	return end, err
}

func (end *ending) addEntry(e entry) {
	switch {
	case e.is("last-prompt") && e["leafUuid"].Exists():
		named := e["leafUuid"].Str
		end.rewound = e["explicit"].Bool() || end.rewound && named == end.named
		end.named = named
	case e["uuid"].Str != "" && e["parentUuid"].Exists() && !e["isSidechain"].Bool():
		end.newest = e["uuid"].Str
		end.order = append(end.order, end.newest)
		end.parents[end.newest] = e["parentUuid"].Str
		end.rewound = false
		if e.isBoundary() {
			end.named = ""
		}
	}
}

func (end ending) descends(id, ancestor string) bool {
	// A damaged file can make a cycle.
	for range len(end.parents) + 1 {
		if id == ancestor {
			return true
		}
		id = end.parents[id]
	}
	return false
}

// atNewest reports whether the conversation plainly resumes at its newest entry.
func (end ending) atNewest() bool {
	return !end.rewound && (end.named == "" || end.descends(end.newest, end.named))
}

func (end ending) resumesAt() string {
	if end.atNewest() {
		return end.newest
	}
	return end.named
}

// ResumeAt implements engine.Historian, with the record that the CLI itself writes.
func (t *Transcripts) ResumeAt(path string, point engine.ResumePoint) error {
	record := struct {
		Type      string  `json:"type"`
		Leaf      *string `json:"leafUuid"`
		Explicit  bool    `json:"explicit,omitempty"`
		Rewound   bool    `json:"rewound,omitempty"`
		SessionID string  `json:"sessionId"`
	}{Type: "last-prompt", Explicit: point.Rewind, Rewound: point.Rewind, SessionID: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
	if point.EntryID != "" {
		record.Leaf = &point.EntryID
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(record), file.Close())
}

// KeepResumePoint implements engine.Historian.
func (t *Transcripts) KeepResumePoint(folder, conversationID string, exit func()) error {
	path := t.Transcript(folder, conversationID)
	file, sizeBefore, err := openTranscript(path)
	exit()
	if err != nil {
		return nil // Without a transcript there is nothing to keep.
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	before, err := readEnding(file, sizeBefore-endingBytes, sizeBefore)
	if err != nil {
		return err
	}
	after, err := readEnding(file, sizeBefore-endingBytes, info.Size())
	if err != nil {
		return err
	}
	wanted := engine.ResumePoint{EntryID: before.resumesAt(), Rewind: before.rewound}
	// A terminal may have gone on from there while our process was exiting.
	for _, id := range after.order[min(len(before.order), len(after.order)):] {
		if after.parents[id] == wanted.EntryID {
			wanted = engine.ResumePoint{EntryID: id}
		}
	}
	now := after.resumesAt()
	grew := !wanted.Rewind && (wanted.EntryID == "" || after.descends(now, wanted.EntryID))
	if now == wanted.EntryID || grew {
		return nil
	}
	return t.ResumeAt(path, wanted)
}
