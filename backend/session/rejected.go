package session

import (
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

const (
	rejectedWithMessage = "The model's service refused a message with a file in it. Asides took that message out of the " +
		"conversation, so that later ones can get through. Send it again without the file, or with another model."
	rejectedFromTool = "The model's service refused a file that the agent had read. Asides took the agent's last step out of " +
		"the conversation, so that later messages can get through."
)

// dropRejectedFile takes a file that the model's service refuses out of the conversation. Left in,
// it would go with every later request, and fail that too. The caller holds catchingUp, and not mu.
func (t *thread) dropRejectedFile() error {
	session, ready, _ := t.Accounts.For(t.Feed.Session(t.id)) // The next message says what is wrong with the account.
	historian, ok := ready.Engine.(engine.Historian)
	if !ok {
		return nil
	}
	path := historian.Transcript(session.Project, session.ConversationID)
	if path == "" {
		return nil
	}
	rejection, err := historian.Rejected(t.ctx, path)
	if rejection == nil {
		return err
	}
	t.launching.Lock()
	defer t.launching.Unlock()
	t.disconnect(false)
	if err := historian.ResumeAt(path, engine.ResumePoint{EntryID: rejection.ResumeAt, Rewind: true}); err != nil {
		return err
	}
	if err := t.Store.SupersedeTurns(t.id, rejection.MessageIDs); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range rejection.MessageIDs {
		// A message that was typed in a terminal has no row by this id.
		if row, err := t.Store.Message(id); err == nil && row.SessionID == t.id {
			t.markUndelivered(row)
		}
	}
	t.track(func(s *chat.Session) { s.Tip = rejection.Tip })
	if rejection.ByTool {
		t.addSystemRow(chat.Notice, chat.Done, rejectedFromTool)
	} else {
		t.addSystemRow(chat.Notice, chat.Done, rejectedWithMessage)
	}
	return nil
}
