package session

import (
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/transcript"
)

// Some of what a session shows reaches its agent only as a written record: a restored history, or a
// turn that crossed with a terminal's. That text is stored until the agent is known to have it, so
// a Stop, a crash or an idle process cannot lose it.

// send hands a message to the process, after whatever the agent has yet to be told.
func (p *agentProcess) send(input engine.Input) error {
	if err := p.tellUntold(); err != nil {
		return err
	}
	session, _ := p.thread.Feed.Session(p.thread.id) // A deleted session's turn has ended.
	p.chosen = session.Choices
	p.completed = false
	return p.process.Send(input)
}

func (p *agentProcess) tellUntold() error {
	if p.telling {
		return nil
	}
	text, err := p.thread.Store.Untold(p.thread.id)
	if err != nil || text == "" {
		return err
	}
	p.telling = true
	return p.process.Tell(text)
}

// confirmTold takes in a sign that the agent has what it was told.
func (p *agentProcess) confirmTold() {
	if p.telling {
		p.telling = false
		p.thread.Feed.Report("note what the agent was told", p.thread.Store.SaveUntold(p.thread.id, ""))
	}
}

// keepMissed keeps rows that the agent's conversation lacks for its next message. It needs no lock.
func (t *thread) keepMissed(rows []chat.Message) error { return t.addUntold(transcript.Missed(rows)) }

// addUntold adds a text to what the agent has yet to be told, unless it is there already.
func (t *thread) addUntold(text string) error {
	earlier, err := t.Store.Untold(t.id)
	if err != nil || strings.Contains(earlier, strings.TrimSpace(text)) {
		return err
	}
	return t.Store.SaveUntold(t.id, strings.TrimSpace(earlier+"\n\n"+text))
}
