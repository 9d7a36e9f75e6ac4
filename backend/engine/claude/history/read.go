package history

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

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

// ReadNew implements engine.Historian.
func (t *Transcripts) ReadNew(ctx context.Context, reading engine.Reading) (engine.ReadResult, error) {
	file, size, err := openTranscript(reading.Path)
	if err != nil {
		return engine.ReadResult{}, err
	}
	defer file.Close()
	return t.readNew(ctx, io.NewSectionReader(file, 0, size), reading)
}

func (t *Transcripts) readNew(ctx context.Context, file *io.SectionReader, reading engine.Reading) (engine.ReadResult, error) {
	result := engine.ReadResult{Size: file.Size()}
	from := func(offset int64) *io.SectionReader { return io.NewSectionReader(file, offset, file.Size()-offset) }
	var addedIDs map[string]int
	if 0 < reading.Seen && reading.Seen <= file.Size() {
		added, err := outline(ctx, from(reading.Seen), false)
		if err != nil {
			return result, err
		}
		if ours, err := onlyOurs(file, added, reading); ours || err != nil {
			return result, err
		}
		addedIDs = added.byID
	}
	whole, err := outline(ctx, from(0), false)
	if err != nil {
		return result, err
	}
	sides, err := compare(whole, addedIDs, reading)
	if err != nil {
		return result, err
	}
	resumesElsewhere := sides.chooseLeaf()
	if resumesElsewhere {
		result.ResumeAt = &engine.ResumePoint{Rewind: whole.rewound}
		if whole.leaf != none {
			result.ResumeAt.EntryID = whole.nodes[whole.leaf].id
		}
	}
	path := whole.path()
	rewound, crossed := sides.leftBehind(path)
	for _, n := range rewound {
		if n.beginsTurn() {
			result.Rewound = append(result.Rewound, n.id)
		}
	}
	stranded := sides.stranded(path)
	start, err := firstMissing(path, reading)
	if err != nil || start == len(path) && len(rewound)+len(crossed)+len(stranded) == 0 {
		return result, err
	}

	companion := strings.TrimSuffix(reading.Path, ".jsonl")
	missed := newReplay(ctx, reading.Folder, findSubagents(companion), func(row chat.Message, _ []chat.File) error {
		result.Missed = append(result.Missed, row)
		return nil
	})
	if err := cmp.Or(replayAll(missed, from(0), crossed), replayAll(missed, from(0), stranded)); err != nil {
		return result, err
	}
	out := newReplay(ctx, reading.Folder, findSubagents(companion), reading.Row)
	out.offTree = whole.offTree
	if reading.SourceOf == nil {
		start, err = out.replayEarlier(from(0), whole, path)
		if err != nil {
			return result, err
		}
	}
	if err := replayRewind(out, from(0), rewound, crossed); err != nil {
		return result, err
	}
	if len(result.Missed) > 0 {
		out.say("crossed/"+reading.Tip, chat.Notice, chat.Done, crossedNotice).CreatedAt = chat.Now()
	}
	if err := replayAll(out, from(0), stranded); err != nil {
		return result, err
	}
	size := newContextSize(path)
	lines := from(0)
	told := func(n node) bool { return start < len(path) && n.line >= path[start].line }
	wanted := slices.DeleteFunc(slices.Clone(path), func(n node) bool { return !told(n) && !size.needs(n) })
	err = visitEntries(ctx, lines, wanted, func(n node, read entry) error {
		if size.needs(n) {
			size.count(n, read)
		}
		if n.message {
			result.Tip = n.id
			result.UpdatedAt = max(result.UpdatedAt, read.millis())
		}
		if !told(n) {
			return nil
		}
		offset, _ := lines.Seek(0, io.SeekCurrent)
		reading.Progress(float64(offset) / float64(file.Size()))
		return out.addEntry(n, read)
	})
	if err != nil {
		return result, err
	}
	result.Moved = true
	result.Context = size.reading()
	result.WorkingFolder = size.workingFolder
	result.Context.Setup.MemoryFolder = t.MemoryFolder(reading.Folder)
	if size.sharesCache() {
		result.Context.Setup.Tools = t.Tools(reading.Folder, result.Context.CachedAt)
	}
	return result, out.flush()
}

// onlyOurs reports whether the lines added to a transcript are plainly our own process's, as most are.
func onlyOurs(file *io.SectionReader, added *tree, reading engine.Reading) (bool, error) {
	path := added.path()
	start, err := firstMissing(path, reading)
	if err != nil || added.odd || start < len(path) {
		return false, err
	}
	onPath := linesOf(path)
	if slices.ContainsFunc(added.nodes, func(n node) bool { return n.message && !onPath[n.line] }) {
		return false, nil
	}
	// A terminal's turn can also come ahead of one of ours.
	for _, n := range path {
		if n.voice != typed {
			continue
		}
		if source, err := reading.SourceOf(n.id); err != nil || source == engine.Missing {
			return false, err
		}
	}
	end, err := readEnding(file, file.Size()-endingBytes, file.Size())
	return end.atNewest(), err
}

const crossedNotice = "A terminal took a turn while one was running here. Both are kept: with your next message here, " +
	"the agent gets a written record of the one that it missed, with long tool results shortened."

// replayAll hands over the rows of some nodes.
func replayAll(out *replay, file io.Reader, nodes []node) error {
	if len(nodes) == 0 {
		return nil
	}
	if err := visitEntries(out.ctx, file, nodes, out.addEntry); err != nil {
		return err
	}
	return out.flush()
}

// replayRewind names the first of the user's messages that a rewind has taken away, and the first that is retold after them.
func replayRewind(out *replay, file io.Reader, rewound, crossed []node) error {
	isTyped := func(n node) bool { return n.voice == typed }
	if !slices.ContainsFunc(rewound, isTyped) {
		return nil
	}
	var named []node
	for _, nodes := range [][]node{rewound, crossed} {
		if first := slices.IndexFunc(nodes, isTyped); first >= 0 {
			named = append(named, nodes[first])
		}
	}
	var quotes []string
	err := visitEntries(out.ctx, file, named, func(_ node, read entry) error {
		_, text := read.said()
		quotes = append(quotes, "“"+chat.Headline(text, 60)+"”")
		return nil
	})
	if err != nil || len(quotes) == 0 {
		return err
	}
	notice := "The conversation was rewound in a terminal, so the agent no longer remembers your message " + quotes[0] + ", or what came after it"
	if len(quotes) > 1 {
		notice += " up to " + quotes[1]
	}
	notice += "."
	if slices.ContainsFunc(rewound, func(n node) bool { return n.voice == told }) {
		notice += " It has also lost the written record that it was given of turns that it had missed."
	}
	out.say("rewound/"+rewound[len(rewound)-1].id, chat.Notice, chat.Done, notice).CreatedAt = chat.Now()
	return nil
}

// firstMissing finds where in a path the rows must start. A copied turn that has grown is told again
// from its start, since the results of its calls change rows that the session has.
func firstMissing(path []node, reading engine.Reading) (start int, err error) {
	if reading.SourceOf == nil {
		return 0, nil
	}
	// next is the first turn that the session lacks, and grown says that a message follows the Tip.
	next := len(path)
	pastTip := false
	grown := false
	// A compaction is written ahead of the message that caused it, and belongs with that.
	adjoins := false
	for at, n := range slices.Backward(path) {
		pastTip = pastTip || n.id != "" && n.id == reading.Tip
		grown = grown || !pastTip && n.message
		adjoins = adjoins && !pastTip && n.response == ""
		if adjoins && n.boundary {
			next = at
		}
		if !n.beginsTurn() {
			continue
		}
		source, err := reading.SourceOf(n.id)
		switch {
		case err != nil:
			return 0, err
		case source == engine.Copied && grown:
			return at, nil
		case source != engine.Missing || pastTip || n.voice == told:
			return next, nil
		}
		next = at
		adjoins = true
	}
	if pastTip || !grown {
		return next, nil
	}
	return 0, nil
}
