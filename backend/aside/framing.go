package aside

import (
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// note comes before every question. A fork made in the middle of a turn is told by its engine that
// the session ended, and would otherwise take up the task.
const note = "<side-question-note>\n" +
	"What follows is a side question. Answer it directly, and use tools only if it needs them. " +
	"Do not continue, resume or redo the main task: it may still be running elsewhere, even if a call above looks interrupted. " +
	"The main conversation will never see this exchange.\n" +
	"</side-question-note>"

// followUps is the most earlier asides that a fork is told of.
const followUps = 20

// followUp writes the newest of the given asides for a fork, so that "and why?" has something to refer to.
func followUp(rows []chat.Message) string {
	groups := map[string][]chat.Message{}
	var order []string
	for _, row := range rows {
		// An aside asked before the last main message may have been answered after it.
		if id := row.SidechainGroupID; row.Role == chat.Operator && row.State != chat.Failed {
			order, groups[id] = append(order, id), []chat.Message{row}
		} else if groups[id] != nil {
			groups[id] = append(groups[id], row)
		}
	}
	var exchanges []string
	for _, id := range slices.Backward(order) {
		if len(exchanges) < followUps {
			exchanges = append(exchanges, chat.Exchange(groups[id]))
		}
	}
	if len(exchanges) == 0 {
		return ""
	}
	slices.Reverse(exchanges)
	return "<earlier-side-questions>\nThe new question may follow up on these, oldest first.\n" +
		strings.Join(exchanges, "\n") + "\n</earlier-side-questions>"
}
