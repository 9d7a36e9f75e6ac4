package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

func (r *rig) turns() []chat.Turn {
	r.t.Helper()
	turns, err := r.Store.Turns(r.id)
	must(r.t, err)
	return turns
}

// wantTurn checks that a turn holds a message, and that its anchor is that message's entry in its conversation.
func (r *rig) wantTurn(turn chat.Turn, message string) {
	r.t.Helper()
	row, err := r.Store.Message(turn.ID)
	must(r.t, err)
	wantEqual(r.t, "the turn's message", row.Text, message)
	stored := terminal{r: r, id: turn.ConversationID}
	for line := range strings.Lines(stored.text()) {
		if gjson.Get(line, "uuid").Str == turn.Anchor && turn.Anchor != "" {
			wantIn(r.t, gjson.Get(line, "message.content").Raw, message)
			return
		}
	}
	r.t.Errorf("the conversation of %q lacks the anchor of %+v", message, turn)
}

func TestEveryTurnKnowsItsPlaceInItsConversation(t *testing.T) {
	r := echoing(t, "imported", "live", "regretted", "caught up", "after a clear")
	c := r.terminal().say("imported")
	c.bring()
	r.turn("live")
	kept := r.session().Tip
	r.turn("regretted")
	r.restart()
	c.say("caught up", "--resume-session-at", kept)
	r.turn("/clear")
	r.turn("after a clear")

	turns := r.turns()
	wantEqual(t, "the turns", len(turns), 6)
	turns = slices.Delete(turns, 4, 5)
	for i, message := range []string{"imported", "live", "regretted", "caught up", "after a clear"} {
		r.wantTurn(turns[i], message)
		wantEqual(t, "whether "+message+" is superseded", turns[i].Superseded, message == "regretted")
	}
	must(t, r.DeleteSession(r.id))
	wantEqual(t, "the turns of a deleted session", len(r.turns()), 0)
}

func TestContinuedSessionHasTheTurnsThatItShows(t *testing.T) {
	r := echoing(t, "first", "why", "later")
	r.turn("first")
	group := r.ask("why")[0].SidechainGroupID
	r.turn("later")
	continued, err := r.Sessions.Continue(r.id, group)
	must(t, err)
	r.id = continued.ID
	turns := r.turns()
	if len(turns) != 2 {
		t.Fatalf("the turns are %+v", turns)
	}
	r.wantTurn(turns[0], "first")
	wantEqual(t, "the aside's turn", turns[1], chat.Turn{ID: r.rowWith("why").TurnID, ConversationID: continued.ConversationID})
}
