package session

import (
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Some of what a session shows reaches its agent only as a written record: a restored history, or a
// turn that crossed with a terminal's. That text is stored until the agent is known to have it, so
// a Stop, a crash or an idle process cannot lose it.

// send hands a message to the process, after whatever the agent has yet to be told.
func (l *link) send(input engine.Input) error {
	if err := l.tellUntold(); err != nil {
		return err
	}
	session, _ := l.thread.Feed.Session(l.thread.id) // A deleted session's turn has ended.
	l.chosen = session.Choices
	l.completed = false
	return l.process.Send(input)
}

func (l *link) tellUntold() error {
	if l.telling {
		return nil
	}
	text, err := l.thread.Store.Untold(l.thread.id)
	if err != nil || text == "" {
		return err
	}
	l.telling = true
	return l.process.Tell(text)
}

// confirmTold takes in a sign that the agent has what it was told.
func (l *link) confirmTold() {
	if l.telling {
		l.telling = false
		l.thread.Feed.Report("note what the agent was told", l.thread.Store.SaveUntold(l.thread.id, ""))
	}
}

// retell keeps rows that the agent's conversation lacks for its next message. It needs no lock.
func (t *thread) retell(rows []chat.Message) error {
	text := "This conversation was carried on in two places at once, so you have no memory of the part that follows. " +
		"Take it as said and done.\n\n<missed-conversation>\n" + recordOf(rows) + "\n</missed-conversation>"
	return t.addUntold(text)
}

// addUntold adds a text to what the agent has yet to be told, unless it is there already.
func (t *thread) addUntold(text string) error {
	earlier, err := t.Store.Untold(t.id)
	if err != nil || strings.Contains(earlier, strings.TrimSpace(text)) {
		return err
	}
	return t.Store.SaveUntold(t.id, strings.TrimSpace(earlier+"\n\n"+text))
}
