package session

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// asideThread reads the rows of the asides that one was told of, and then its own.
func (all *Threads) asideThread(sessionID, groupID string) (thread [][]chat.Message, err error) {
	own, err := all.Store.Aside(sessionID, groupID)
	if err != nil {
		return nil, err
	}
	for _, id := range own[0].Aside.Earlier {
		earlier, err := all.Store.Aside(sessionID, id)
		switch deleted := chat.AsRefusal(err) != nil; {
		case deleted:
		case err != nil:
			return nil, err
		default:
			thread = append(thread, earlier)
		}
	}
	return append(thread, own), nil
}

// asTurns turns each aside into the rows of a main turn: its question, its steps and its answer.
func asTurns(thread [][]chat.Message) (turns []chat.Message) {
	for _, rows := range thread {
		question := rows[0]
		add := func(row chat.Message) {
			row.SidechainGroupID, row.Aside, row.TurnID = "", nil, question.ID
			turns = append(turns, row)
		}
		asked := question
		asked.State = chat.Done
		add(asked)
		for i, step := range question.Aside.Steps {
			call := chat.Message{ID: fmt.Sprint(question.ID, "-", i), Role: chat.Agent, Kind: chat.ToolCall, Tool: &step.Tool, CreatedAt: question.CreatedAt}
			call.End(step.State)
			if step.State == chat.Running {
				call.End(chat.Stopped)
			}
			add(call)
		}
		for _, row := range rows {
			if row.Role == chat.Agent {
				row.State = chat.Done
				add(row)
			}
		}
	}
	return turns
}

// retell writes for the model all that asTurns shows.
func (all *Threads) retell(thread [][]chat.Message) (engine.Input, error) {
	texts := []string{"At this point the user asked on the side, and was answered, as follows. The conversation now carries on from there. " +
		"Changes to files may have stayed in a private copy, so check a file before you count on one."}
	var attachments []chat.Attachment
	for _, rows := range thread {
		question, answer := rows[0], ""
		for _, row := range rows {
			if row.Role == chat.Agent {
				answer = row.Text
			}
		}
		attachments = append(attachments, question.Attachments...)
		texts = append(texts, chat.Exchange(question.Text+chat.Mention(question.Attachments), stepsText(question.Aside.Steps), answer))
	}
	files, err := all.Store.Files(chat.IDs(attachments))
	return engine.Input{Text: strings.Join(texts, "\n\n"), Files: files}, err
}

func stepsText(steps []chat.Step) string {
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
