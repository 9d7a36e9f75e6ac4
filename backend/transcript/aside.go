package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// Aside is the stored rows of one aside.
type Aside struct {
	Question chat.Message
	Steps    []chat.Message
	// Answer is nil if the agent wrote nothing.
	Answer *chat.Message
}

// Asides groups rows, which are in order, by their aside.
func Asides(rows []chat.Message) (asides []*Aside) {
	byGroup := map[string]*Aside{}
	for _, row := range rows {
		aside := byGroup[row.SidechainGroupID]
		switch {
		case row.Role == chat.Operator:
			aside = &Aside{Question: row}
			byGroup[row.SidechainGroupID] = aside
			asides = append(asides, aside)
		case aside == nil:
		case row.IsStep():
			aside.Steps = append(aside.Steps, row)
		case row.Role == chat.Agent:
			aside.Answer = &row
		}
	}
	return asides
}

// A Summary keeps this much of a question and of an answer.
const questionBytes, answerBytes = 4 << 10, 16 << 10

// Summary writes the aside for a later one: its question and its answer, shortened if they are long.
func (a *Aside) Summary() string {
	return a.exchange(shorten(a.Question.Text, questionBytes), "", shorten(a.answerText(), answerBytes))
}

// Continuation writes asides whole, steps and all, for a conversation that carries on from them.
func Continuation(asides []*Aside) string {
	texts := []string{"At this point the user asked on the side, and was answered, as follows. The conversation now carries on from there. " +
		"Changes to files may have stayed in a private copy, so check a file before you count on one."}
	for _, aside := range asides {
		texts = append(texts, aside.exchange(aside.Question.Text, stepsText(aside.Steps), aside.answerText()))
	}
	return strings.Join(texts, "\n\n")
}

// AsTurn gives the rows that show the aside as a turn of the main thread: all that Continuation tells of it.
func (a *Aside) AsTurn() []chat.Message {
	rows := append([]chat.Message{a.Question}, a.Steps...)
	if a.Answer != nil {
		rows = append(rows, *a.Answer)
	}
	for i := range rows {
		row := &rows[i]
		if !row.IsStep() {
			row.State = chat.Done
		} else if row.State == chat.Running {
			row.End(chat.Stopped)
		}
		row.SidechainGroupID = ""
		row.Aside = nil
		row.TurnID = a.Question.ID
	}
	return rows
}

func (a *Aside) answerText() string {
	if a.Answer == nil {
		return ""
	}
	return a.Answer.Text
}

func (a *Aside) exchange(question, steps, answer string) string {
	return "<question>\n" + question + chat.Mention(a.Question.Attachments) + "\n</question>\n" +
		steps + "<answer>\n" + cmp.Or(answer, "[No answer.]") + "\n</answer>"
}

func stepsText(steps []chat.Message) string {
	var text strings.Builder
	for _, step := range steps {
		tool := step.Tool
		fmt.Fprintf(&text, "<tool-call name=%q state=%q>\n%s\n", tool.Name, step.State, cmp.Or(tool.Input, tool.Subject))
		for _, edit := range tool.Edits {
			fmt.Fprintf(&text, "<edit path=%q>\n%s\n</edit>\n", edit.Path, cmp.Or(edit.Patch, edit.New))
		}
		fmt.Fprintf(&text, "<result>\n%s\n</result>\n</tool-call>\n", tool.Output)
	}
	return text.String()
}

// shorten keeps the start and the end of a long text.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return chat.Clip(text, limit/2) + "\n[The middle is left out.]\n" + end
}
