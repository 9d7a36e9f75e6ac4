package history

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
	// leaf is the end of the conversation, or none. As read, it is the newest entry or the target of a later rewind.
	leaf    int
	rewound bool
	// named is the entry that the last "last-prompt" record names, or none.
	named int
	// odd is set by what the nodes do not show: a line that cannot be read, or a rewind with nothing after it.
	odd bool
	// sidechain says that the transcript is a subagent's.
	sidechain bool
	// askers holds the request shapes, and then the requests, that offered the tool for asking the user.
	askers  map[string]bool
	offTree *offTree
}

const none = -1

// requestBlob begins the lines that repeat the messages, which are much of a transcript.
var requestBlob = []byte(`{"type":"api-request-blob"`)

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
		number++
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(number, line, cut)
	})
}

func outline(ctx context.Context, r io.Reader, sidechain bool) (*tree, error) {
	t := &tree{byID: map[string]int{}, askers: map[string]bool{}, leaf: none, named: none, sidechain: sidechain, offTree: newOffTree()}
	return t, eachLine(ctx, r, func(number int, line []byte, cut bool) error {
		if !bytes.HasPrefix(line, requestBlob) {
			t.addLine(number, line, cut)
		}
		return nil
	})
}

func (t *tree) addLine(number int, line []byte, cut bool) {
	e := entryOf(line, cut)
	t.offTree.note(t, number, line, e)
	switch {
	case e == nil:
		// The id comes last in a line, so the next entry finds this one as its missing parent's stand-in.
		t.odd = true
		if bytes.HasPrefix(line, []byte(`{"parentUuid"`)) {
			t.nodes = append(t.nodes, node{line: number, parent: t.leaf})
			if cut {
				t.leaf = len(t.nodes) - 1
			}
		}
	case e.is("api-request-shape"):
		t.askers[strings.Clone(e["shapeHash"].Str)] = e["shape"].Get(`tools.#(name=="AskUserQuestion")`).Exists()
	case e.is("api-request") && t.askers[e["shapeHash"].Str]:
		t.askers[strings.Clone(e["id"].Str)] = true
	case e.is("last-prompt") && (e["leafUuid"].Exists() || e["explicit"].Bool()):
		t.name(e)
	case e["uuid"].Str != "" && e["parentUuid"].Exists() && (t.sidechain || !e["isSidechain"].Bool()):
		t.add(number, e)
	}
}

// name takes in a record of where to resume.
func (t *tree) name(record entry) {
	t.named = none
	at, known := t.byID[record["leafUuid"].Str]
	if known {
		t.named = at
	}
	if record["explicit"].Bool() && (known || record["rewound"].Bool()) {
		t.leaf = t.named
		t.rewound = true
		t.odd = true
	}
}

// resumesAt is the entry after which the CLI would carry on, or none.
func (t *tree) resumesAt() int {
	// A record that follows a message, such as a snapshot of the prompt, stands for that message.
	message := t.named
	for message != none && !t.nodes[message].message {
		message = t.nodes[message].parent
	}
	if message == none || t.ancestry(t.leaf)[message] {
		return t.leaf
	}
	return t.named
}

// ancestry marks a node and its ancestors.
func (t *tree) ancestry(leaf int) []bool {
	marked := make([]bool, len(t.nodes))
	for at := leaf; at != none; at = t.nodes[at].parent {
		marked[at] = true
	}
	return marked
}

// turns gives the node that begins each node's turn, or none.
func (t *tree) turns() []int {
	starts := make([]int, len(t.nodes))
	for at, n := range t.nodes {
		switch {
		case n.beginsTurn():
			starts[at] = at
		case n.parent == none:
			starts[at] = none
		default:
			starts[at] = starts[n.parent]
		}
	}
	return starts
}

func (t *tree) add(number int, e entry) {
	n := node{id: strings.Clone(e["uuid"].Str), line: number, parent: t.parentOf(e)}
	n.message = e.is("user") || e.is("assistant")
	n.boundary = e.isBoundary()
	if e.is("user") {
		n.voice, _ = e.said()
	} else if e.isResponse() {
		n.response = strings.Clone(e["message"].Get("id").Str)
		n.couldAsk = t.askers[e["requestRef"].Str]
	}
	// A record of any other kind may hang from an old entry, and must not pull the conversation back there.
	if n.message || n.boundary || n.parent == t.leaf {
		t.leaf = len(t.nodes)
		t.rewound = false
	}
	if n.boundary {
		t.named = none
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
	kept := make([]bool, len(t.nodes))
	responses := map[string]bool{}
	for at := t.leaf; at != none; at = t.nodes[at].parent {
		kept[at] = true
		responses[t.nodes[at].response] = true
	}
	for at, n := range t.nodes[:t.leaf+1] {
		sibling := n.response != "" && responses[n.response] || n.voice == toolResult && n.parent != none && kept[n.parent]
		kept[at] = kept[at] || sibling
		if kept[at] {
			path = append(path, n)
		}
	}
	return path
}

// visitEntries visits the entries of the nodes, which are in order. One that cannot be read is nil.
func visitEntries(ctx context.Context, r io.Reader, nodes []node, visit func(node, entry) error) error {
	return eachLine(ctx, r, func(number int, line []byte, cut bool) error {
		if len(nodes) == 0 || nodes[0].line != number {
			return nil
		}
		n := nodes[0]
		nodes = nodes[1:]
		return visit(n, entryOf(line, cut))
	})
}
