package claude

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/asides-app/asides/backend/engine"
)

// tree is the outline of a transcript, which is not a list: a rewind starts a branch, parallel calls
// are siblings, and compaction starts a new root. It holds no text, so a long transcript fits in memory.
type tree struct {
	nodes []node
	byID  map[string]int
	// leaf is where the CLI would resume, or none.
	leaf int
	// odd is set by what the nodes do not show: a line that cannot be read, or a rewind with nothing after it.
	odd bool
	// sidechain says that the transcript is a subagent's.
	sidechain bool
	// askers holds the request shapes, and then the requests, that offered the tool for asking the user.
	askers  map[string]bool
	offTree *offTree
}

const none = -1

type node struct {
	id     string
	line   int
	parent int
	voice  voice
	// response is the id shared by the blocks of a model's response.
	response string
	// message is set for the user's role and the assistant's, and boundary for a compaction.
	message, boundary bool
	// couldAsk is set for a response to a request that had a user to ask, as ours all do. The CLI
	// leaves some tools out of the others.
	couldAsk bool
}

func (n node) beginsTurn() bool { return n.voice == typed || n.voice == told }

// eachLine numbers the lines that it visits.
func eachLine(ctx context.Context, r io.Reader, visit func(number int, line []byte, cut bool) error) error {
	number := -1
	return engine.ReadLines(r, maxEntryBytes, func(line []byte, cut bool) error {
		if number++; ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(number, line, cut)
	})
}

func outline(ctx context.Context, r io.Reader, sidechain bool) (*tree, error) {
	t := &tree{byID: map[string]int{}, askers: map[string]bool{}, leaf: none, sidechain: sidechain, offTree: newOffTree()}
	return t, eachLine(ctx, r, func(number int, line []byte, cut bool) error {
		// These repeat the messages, and are much of a transcript.
		if !bytes.HasPrefix(line, []byte(`{"type":"api-request-blob"`)) {
			t.take(number, line, cut)
		}
		return nil
	})
}

func (t *tree) take(number int, line []byte, cut bool) {
	e := entryOf(line, cut)
	t.offTree.note(t, number, line, e)
	switch {
	case e == nil:
		// The id comes last in a line, so the next entry finds this one as its missing parent's stand-in.
		if t.odd = true; bytes.HasPrefix(line, []byte(`{"parentUuid"`)) {
			if t.nodes = append(t.nodes, node{line: number, parent: t.leaf}); cut {
				t.leaf = len(t.nodes) - 1
			}
		}
	case e.is("api-request-shape"):
		t.askers[strings.Clone(e["shapeHash"].Str)] = e["shape"].Get(`tools.#(name=="AskUserQuestion")`).Exists()
	case e.is("api-request") && t.askers[e["shapeHash"].Str]:
		t.askers[strings.Clone(e["id"].Str)] = true
	case e.is("last-prompt") && e["explicit"].Bool():
		if at, ok := t.byID[e["leafUuid"].Str]; ok {
			t.leaf, t.odd = at, true
		} else if e["rewound"].Bool() {
			t.leaf, t.odd = none, true
		}
	case e["uuid"].Str != "" && e["parentUuid"].Exists() && (t.sidechain || !e["isSidechain"].Bool()):
		t.add(number, e)
	}
}

func (t *tree) add(number int, e entry) {
	n := node{id: strings.Clone(e["uuid"].Str), line: number, parent: t.parentOf(e)}
	n.message, n.boundary = e.is("user") || e.is("assistant"), e.isBoundary()
	if e.is("user") {
		n.voice, _ = e.said()
	} else if e.isResponse() {
		n.response, n.couldAsk = strings.Clone(e["message"].Get("id").Str), t.askers[e["requestRef"].Str]
	}
	// A record of any other kind may hang from an old entry, and must not pull the conversation back there.
	if n.message || n.boundary || n.parent == t.leaf {
		t.leaf = len(t.nodes)
	}
	t.byID[n.id] = len(t.nodes)
	t.nodes = append(t.nodes, n)
}

// parentOf only ever names an earlier node, so no file can make a cycle.
func (t *tree) parentOf(e entry) int {
	id := e["parentUuid"].Str
	if id == "" && e.isBoundary() {
		id = e["logicalParentUuid"].Str
	} else if id == "" {
		return none
	}
	if at, ok := t.byID[id]; ok {
		return at
	}
	return len(t.nodes) - 1
}

// path is the conversation as it now stands, in order: the leaf's ancestors, the other blocks of
// their responses, and the results of the calls in those.
func (t *tree) path() (path []node) {
	kept, responses := make([]bool, len(t.nodes)), map[string]bool{}
	for at := t.leaf; at != none; at = t.nodes[at].parent {
		kept[at], responses[t.nodes[at].response] = true, true
	}
	for at, n := range t.nodes[:t.leaf+1] {
		sibling := n.response != "" && responses[n.response] || n.voice == toolResult && n.parent != none && kept[n.parent]
		if kept[at] = kept[at] || sibling; kept[at] {
			path = append(path, n)
		}
	}
	return path
}

// follow visits the entries of the nodes, which are in order. One that cannot be read is nil.
func follow(ctx context.Context, r io.Reader, nodes []node, visit func(node, entry) error) error {
	return eachLine(ctx, r, func(number int, line []byte, cut bool) error {
		if len(nodes) == 0 || nodes[0].line != number {
			return nil
		}
		n := nodes[0]
		nodes = nodes[1:]
		return visit(n, entryOf(line, cut))
	})
}
