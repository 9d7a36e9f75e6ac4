package history

import (
	"slices"

	"github.com/asides-app/asides/backend/engine"
)

// branches compares a session with a transcript that other programs may have written to. Two CLIs
// with one conversation open each grow a branch, and only one branch is resumed.
type branches struct {
	*tree
	reading engine.Reading
	// turnOf holds the node that begins each node's turn, or none.
	turnOf []int
	// tip is the session's newest entry, or none.
	tip int
	// foreign lists the nodes that begin the turns which other programs have added off the session's branch, or after it.
	foreign []int
}

// compare takes the ids of the entries that were added since the last reading. If nil, all were.
func compare(whole *tree, added map[string]int, reading engine.Reading) (*branches, error) {
	b := &branches{tree: whole, reading: reading, turnOf: whole.turns(), tip: none}
	if at, stored := whole.byID[reading.Tip]; stored {
		b.tip = at
	}
	if b.tip == none {
		return b, nil
	}
	own := whole.ancestry(b.tip)
	for at, n := range whole.nodes {
		_, isNew := added[n.id]
		if n.voice != typed || own[at] || added != nil && !isNew {
			continue
		}
		source, err := reading.SourceOf(n.id)
		if err != nil {
			return nil, err
		}
		if source == engine.Missing {
			b.foreign = append(b.foreign, at)
		}
	}
	return b, nil
}

// ranHere reports whether a node belongs to a turn that ran in Asides.
func (b *branches) ranHere(at int) bool {
	if at == none || b.turnOf[at] == none || b.reading.SourceOf == nil {
		return false
	}
	start := b.nodes[b.turnOf[at]]
	source, _ := b.reading.SourceOf(start.id) // If the store can't be read, the reading fails further on.
	return start.voice == told || source == engine.RanHere
}

// chooseLeaf moves the leaf to where the conversation should carry on: where the user's terminal left
// it. It reports whether our own CLI has written something that makes it resume elsewhere.
func (b *branches) chooseLeaf() (resumesElsewhere bool) {
	resumed := b.resumesAt()
	switch lastForeign := b.lastForeignMessage(); {
	case lastForeign != none && !b.rewound && b.ranHere(b.leaf) && !b.ancestry(b.leaf)[lastForeign]:
		// Our turn finished after the terminal's.
		b.leaf = lastForeign
		return resumed == none || !b.ancestry(resumed)[lastForeign]
	case resumed != b.leaf && b.ranHere(resumed) && (b.rewound || !b.ranHere(b.leaf)):
		return true
	}
	b.leaf = resumed
	return false
}

func (b *branches) lastForeignMessage() int {
	for at, n := range slices.Backward(b.nodes) {
		if _, isForeign := slices.BinarySearch(b.foreign, b.turnOf[at]); isForeign && n.message {
			return at
		}
	}
	return none
}

// leftBehind sorts the session's entries that are not on a path into those that a terminal rewound,
// and those of turns that were running while the terminal took its own.
func (b *branches) leftBehind(path []node) (rewound, crossed []node) {
	if b.tip == none {
		return nil, nil
	}
	onPath := linesOf(path)
	own := tree{nodes: b.nodes, leaf: b.tip}
	left := slices.DeleteFunc(own.path(), func(n node) bool { return onPath[n.line] })
	if startsMidTurn(left) {
		return nil, b.withTurnStart(left)
	}
	if len(b.foreign) == 0 {
		return left, nil
	}
	foreignLine := b.nodes[b.foreign[0]].line
	at := slices.IndexFunc(left, func(n node) bool { return n.line > foreignLine })
	if at < 0 {
		return left, nil
	}
	for at > 0 && !left[at].beginsTurn() {
		at--
	}
	return left[:at], left[at:]
}

// withTurnStart puts the message that began a turn ahead of the rest of that turn.
func (b *branches) withTurnStart(rest []node) []node {
	at, ok := b.byID[rest[0].id]
	if !ok || b.turnOf[at] == none {
		return rest
	}
	return append([]node{b.nodes[b.turnOf[at]]}, rest...)
}

// stranded lists the entries of the foreign turns that are off a path though nobody rewound them:
// they hang from the middle of a turn that the path carries on.
func (b *branches) stranded(path []node) (nodes []node) {
	if len(b.foreign) == 0 {
		return nil
	}
	place := map[int]int{}
	for at, n := range path {
		place[n.line] = at
	}
	isStranded := make([]bool, len(b.nodes))
	for at, n := range b.nodes {
		if _, onPath := place[n.line]; onPath || n.parent == none {
			continue
		}
		isStranded[at] = isStranded[n.parent]
		if fork, hangsFromPath := place[b.nodes[n.parent].line]; hangsFromPath {
			isStranded[at] = startsMidTurn(path[fork+1:])
		}
		if _, isForeign := slices.BinarySearch(b.foreign, b.turnOf[at]); isForeign && isStranded[at] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// startsMidTurn reports whether the model's work comes before any message of the user's.
func startsMidTurn(nodes []node) bool {
	for _, n := range nodes {
		if n.beginsTurn() {
			return false
		}
		if n.response != "" || n.voice == toolResult {
			return true
		}
	}
	return false
}

func linesOf(nodes []node) map[int]bool {
	lines := map[int]bool{}
	for _, n := range nodes {
		lines[n.line] = true
	}
	return lines
}
