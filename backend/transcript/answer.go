package transcript

import (
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// answer is an aside's one bubble.
type answer struct {
	// row is nil until there is something to read.
	row *chat.Message
	// blocks are its parts. The last may still be growing.
	blocks []*block
}

func (a *answer) text() string {
	var texts []string
	for _, part := range a.blocks {
		texts = append(texts, part.text.String())
	}
	return strings.Join(texts, "\n\n")
}

// Answered reports whether an aside's agent has written anything to read.
func (b *Builder) Answered() bool { return b.answer != nil && strings.TrimSpace(b.answer.text()) != "" }

func (b *Builder) writeAnswer(event engine.Wrote) (shown bool) {
	if event.ParentID != "" || event.Kind == chat.Thinking {
		return false
	}
	a := b.answer
	if len(a.blocks) == 0 || a.blocks[len(a.blocks)-1].id != event.ID {
		a.blocks = append(a.blocks, &block{id: event.ID})
	}
	last := a.blocks[len(a.blocks)-1]
	if event.Whole {
		last.text.Reset()
	}
	last.text.WriteString(event.Text)
	text := a.text()
	if strings.TrimSpace(text) == "" {
		return false
	}
	if a.row == nil {
		a.row = b.beginRow("", "", chat.Text)
	}
	a.row.Text = text
	b.out.Stream(a.row)
	return true
}

func (b *Builder) retractFromAnswer(blockIDs []string) (removed bool) {
	a := b.answer
	a.blocks = slices.DeleteFunc(a.blocks, func(part *block) bool { return slices.Contains(blockIDs, part.id) })
	if a.row == nil {
		return false
	}
	if len(a.blocks) == 0 {
		b.out.Remove(*a.row)
		a.row = nil
		return true
	}
	a.row.Text = a.text()
	b.out.Stream(a.row)
	return false
}

func (b *Builder) endAnswer(state chat.State) {
	if b.answer.row != nil {
		b.endRow(b.answer.row, state)
	}
}
