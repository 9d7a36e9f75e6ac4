package history

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// offTree collects what a transcript holds outside the chain of entries that the CLI resumes.
// Most of it comes from older versions.
type offTree struct {
	// restarts holds, by line, the messages with which the chain leaves earlier ones behind without a rewind.
	restarts map[int]restart
	// roots holds the first entry of each node's chain.
	roots []int

	queue midTurnQueue
	// midTurn holds the messages that were typed during a turn, by the line of the response that first saw them.
	midTurn map[int][]queuedMessage

	// Claude Code 1.0 kept its subagents' entries in the main transcript. Each subagent's lines are
	// listed under the prompt that it was given, and under the id of each of its entries.
	subagentsByPrompt map[string][]*bytes.Buffer
	subagentsByEntry  map[string]*bytes.Buffer
}

type restart struct {
	// node is the message, and left the end of the conversation before it.
	node, left int
	// cleared means that nothing came along, as when a plan is carried out in a fresh context.
	cleared bool
}

func newOffTree() *offTree {
	return &offTree{
		restarts: map[int]restart{}, midTurn: map[int][]queuedMessage{},
		subagentsByPrompt: map[string][]*bytes.Buffer{}, subagentsByEntry: map[string]*bytes.Buffer{},
	}
}

// note is given each entry just before the tree takes it.
func (o *offTree) note(t *tree, number int, line []byte, e entry) {
	switch {
	case t.sidechain:
	case e["isSidechain"].Bool():
		o.noteSubagent(line, e)
	case e.is("queue-operation"):
		o.queue.apply(number, e)
	case e["attachment"].Get("type").Str == "queued_command":
		o.queue.recordedOnTree = true
	case e.isResponse():
		if seen := o.queue.drainDelivered(); seen != nil {
			o.midTurn[number] = seen
		}
	case e.is("user") && e["uuid"].Str != "" && e["parentUuid"].Exists():
		o.noteUser(t, number, e)
	}
}

func (o *offTree) noteUser(t *tree, number int, e entry) {
	if e.isToolResult() {
		return
	}
	if !e["isMeta"].Bool() {
		// The turn has ended, so no response saw what was waiting for one.
		o.queue.drainDelivered()
	}
	parent := t.parentOf(e)
	if t.leaf == none || parent == t.leaf {
		return
	}
	cleared := parent == none || o.rootOf(t, parent) != o.rootOf(t, t.leaf)
	// Version 1.0 wrote one caveat for all of a session's local commands, and hung each of them from it.
	fromOldCaveat := !cleared && strings.HasPrefix(e["version"].Str, "1.") && t.nodes[parent].voice == unseen && e.isLocalCommand()
	if cleared || fromOldCaveat {
		o.restarts[number] = restart{node: len(t.nodes), left: t.leaf, cleared: cleared}
	}
}

func (o *offTree) rootOf(t *tree, at int) int {
	for next := len(o.roots); next <= at; next++ {
		root := next
		if parent := t.nodes[next].parent; parent != none {
			root = o.roots[parent]
		}
		o.roots = append(o.roots, root)
	}
	return o.roots[at]
}

// beforeRestarts lists all that was said before a path's last restart, and gives that restart's place in the path.
func (o *offTree) beforeRestarts(t *tree, path []node) (earlier []node, last int) {
	for at, n := range slices.Backward(path) {
		lastRestart, ok := o.restarts[n.line]
		if !ok {
			continue
		}
		joined := tree{nodes: slices.Clone(t.nodes), leaf: lastRestart.left}
		for _, each := range o.restarts {
			joined.nodes[each.node].parent = each.left
		}
		return joined.path(), at
	}
	return nil, 0
}

func (o *offTree) noteSubagent(line []byte, e entry) {
	lines := o.subagentsByEntry[e["parentUuid"].Str]
	if lines == nil {
		lines = &bytes.Buffer{}
		prompt := strings.Clone(wire.OutputOf(e.content()))
		o.subagentsByPrompt[prompt] = append(o.subagentsByPrompt[prompt], lines)
	}
	lines.Write(line)
	lines.WriteByte('\n')
	if id := e["uuid"].Str; id != "" {
		o.subagentsByEntry[strings.Clone(id)] = lines
	}
}

// nextSubagent returns the lines of the next subagent that was given a prompt, or nil.
func (o *offTree) nextSubagent(prompt string) []byte {
	waiting := o.subagentsByPrompt[prompt]
	if len(waiting) == 0 {
		return nil
	}
	o.subagentsByPrompt[prompt] = waiting[1:]
	return waiting[0].Bytes()
}

// midTurnQueue replays the CLI's queue of messages. Some versions record nothing else of a message
// that is handed to the model in the middle of a turn.
type midTurnQueue struct {
	waiting, delivered []queuedMessage
	// recordedOnTree is set once the transcript shows that its CLI gives such messages entries of their own.
	recordedOnTree bool
}

type queuedMessage struct {
	line    int
	at      int64
	content gjson.Result
}

func (q *midTurnQueue) apply(number int, e entry) {
	switch operation := e["operation"].Str; {
	case operation == "enqueue":
		q.waiting = append(q.waiting, queuedMessage{line: number, at: e.millis(), content: e["content"]})
	case operation == "popAll":
		q.waiting = nil
	case len(q.waiting) > 0:
		named := slices.IndexFunc(q.waiting, func(message queuedMessage) bool { return message.content.Raw == e["content"].Raw })
		at := max(0, named)
		// A dequeued message begins a turn, and has an entry. Any other reason for a removal is a cancellation.
		if operation == "remove" && cmp.Or(e["reason"].Str, "absorbed_mid_turn") == "absorbed_mid_turn" {
			q.delivered = append(q.delivered, q.waiting[at])
		}
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
}

func (q *midTurnQueue) drainDelivered() []queuedMessage {
	delivered := q.delivered
	q.delivered = nil
	if q.recordedOnTree {
		return nil
	}
	return delivered
}
