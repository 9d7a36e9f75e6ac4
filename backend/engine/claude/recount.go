package claude

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Transcript implements engine.Historian.
func (e *Engine) Transcript(folder, conversationID string) string {
	return e.transcript(folder, conversationID)
}

// openTranscript fixes the size, so that every pass sees the same lines while a CLI goes on writing.
func openTranscript(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Recount implements engine.Historian.
func (e *Engine) Recount(ctx context.Context, reading engine.Reading) (engine.Recounted, error) {
	file, size, err := openTranscript(reading.Path)
	if err != nil {
		return engine.Recounted{}, err
	}
	defer file.Close()
	return e.recount(ctx, io.NewSectionReader(file, 0, size), reading)
}

func (e *Engine) recount(ctx context.Context, file *io.SectionReader, reading engine.Reading) (engine.Recounted, error) {
	result := engine.Recounted{Size: file.Size()}
	from := func(offset int64) *io.SectionReader { return io.NewSectionReader(file, offset, file.Size()-offset) }
	// Most growth is our own process's, and the new lines alone show that.
	if 0 < reading.Seen && reading.Seen <= file.Size() {
		added, err := outline(ctx, from(reading.Seen), false)
		if err != nil {
			return result, err
		}
		path := added.path()
		if start, err := firstLacking(path, reading); err != nil || !added.odd && start == len(path) {
			return result, err
		}
	}
	whole, err := outline(ctx, from(0), false)
	if err != nil {
		return result, err
	}
	path := whole.path()
	start, err := firstLacking(path, reading)
	_, stored := whole.byID[reading.Tip]
	rewound := stored && !slices.ContainsFunc(path, func(n node) bool { return n.id == reading.Tip })
	if err != nil || start == len(path) && !rewound {
		return result, err
	}

	out := newNarrator(ctx, reading.Folder, strings.TrimSuffix(reading.Path, ".jsonl"), reading.Row)
	out.offTree = whole.offTree
	if reading.Holds == nil {
		if start, err = out.tellEarlier(from(0), whole, path); err != nil {
			return result, err
		}
	}
	if rewound {
		out.say("rewound/"+reading.Tip, chat.Notice, chat.Done, rewoundNotice).CreatedAt = chat.Now()
	}
	meter, lines := newGauge(path), from(0)
	told := func(n node) bool { return start < len(path) && n.line >= path[start].line }
	wanted := slices.DeleteFunc(slices.Clone(path), func(n node) bool { return !told(n) && !meter.needs(n) })
	err = follow(ctx, lines, wanted, func(n node, read entry) error {
		if meter.needs(n) {
			meter.take(n, read)
		}
		if n.message {
			result.Tip, result.UpdatedAt = n.id, max(result.UpdatedAt, read.millis())
		}
		if !told(n) {
			return nil
		}
		offset, _ := lines.Seek(0, io.SeekCurrent)
		reading.Progress(float64(offset) / float64(file.Size()))
		return out.take(n, read)
	})
	if err != nil {
		return result, err
	}
	result.Moved, result.Context = true, meter.reading()
	if result.Context.Setup.MemoryFolder = e.memoryFolder(reading.Folder); meter.sharesCache() {
		result.Context.Setup.Tools = e.toolsSince(reading.Folder, result.Context.CachedAt)
	}
	return result, out.flush()
}

const rewoundNotice = "The conversation was rewound in a terminal, so the agent no longer remembers the last of the messages above."

// firstLacking finds where in a path the rows must start. A copied turn that has grown is told again
// from its start, since the results of its calls change rows that the session has.
func firstLacking(path []node, reading engine.Reading) (start int, err error) {
	if reading.Holds == nil {
		return 0, nil
	}
	// next is the first turn that the session lacks, and grown says that a message follows the Tip.
	next, pastTip, grown := len(path), false, false
	// A compaction is written ahead of the message that caused it, and belongs with that.
	adjoins := false
	for at, n := range slices.Backward(path) {
		pastTip = pastTip || n.id != "" && n.id == reading.Tip
		grown = grown || !pastTip && n.message
		if adjoins = adjoins && !pastTip && n.response == ""; adjoins && n.boundary {
			next = at
		}
		if !n.beginsTurn() {
			continue
		}
		holding, err := reading.Holds(n.id)
		switch {
		case err != nil:
			return 0, err
		case holding == engine.Copied && grown:
			return at, nil
		case holding != engine.Lacking || pastTip || n.voice == told:
			return next, nil
		}
		next, adjoins = at, true
	}
	if pastTip || !grown {
		return next, nil
	}
	return 0, nil
}
