package session

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/transcript"
)

// agentProcess is one run of a session's agent. It turns the process's events into rows and session state.
// The thread's lock guards it.
type agentProcess struct {
	thread  *thread
	rows    *transcript.Builder
	account account.Account
	// process is nil while it starts.
	process engine.Process
	// stale means that the process runs with choices that the user has since changed.
	stale bool
	jobs  int
	// telling is set from a Tell of the untold text until the agent is known to have it, or to have dropped it.
	telling bool
	// entryID is that of the newest entry that the process has announced.
	entryID string
	// completed says that the newest turn ran to its end.
	completed bool

	conversationID string
	// setup and chosen describe the requests that the process now makes.
	setup  chat.Setup
	chosen chat.Choices
	// costs holds what each response has been charged so far.
	costs map[string]float64
	// advanced has a value once the conversation has an entry.
	advanced chan struct{}
}

func newAgentProcess(t *thread, ready account.Account, chosen chat.Choices) *agentProcess {
	return &agentProcess{
		thread: t, rows: transcript.NewBuilder(t.Feed, t.newAgentRow), account: ready, chosen: chosen,
		costs: map[string]float64{}, advanced: make(chan struct{}, 1),
	}
}

// handleEvent is the process's sink.
func (p *agentProcess) handleEvent(event engine.Event) {
	t := p.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reportPanic(func() {
		switch event := event.(type) {
		case engine.Billed:
			p.billed(event)
		case engine.Exited:
			p.exited(event.Err)
		default:
			if t.agent == p && !t.closed {
				p.updateTurn(event)
			}
		}
	})
}

// updateTurn takes in the events that shape the transcript and the turn.
func (p *agentProcess) updateTurn(event engine.Event) {
	t := p.thread
	switch event := event.(type) {
	case engine.TurnBegan:
		if t.turn == nil {
			t.turn = &turn{replied: true}
			t.turnID = uuid.NewString()
		}
		t.turn.requested = true
		t.track(func(s *chat.Session) {
			s.Status = t.status()
			s.RequestedAt = chat.Now()
		})
	case engine.Opened:
		t.noteTurnConversation(event.ConversationID)
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	case engine.Told:
		p.confirmTold()
	case engine.Deferred:
		t.Feed.Report("keep a note for the agent", t.addUntold(event.Text))
	case engine.Wrote:
		p.confirmTold()
		p.rows.Write(event)
	case engine.Called:
		p.confirmTold()
		p.rows.Call(event)
		t.showStatus()
		if event.Tool.Prompt != nil {
			t.Feed.Alert(t.id, "The agent needs your approval.")
		}
	case engine.Withdrawn:
		p.rows.Withdraw(event.PromptID)
		t.showStatus()
	case engine.Retracted:
		removed := p.rows.Retract(event.IDs)
		if removed {
			t.reply(chat.Notice, "The reply was cut off, so the agent dropped it and asked the model again.")
		}
	case engine.Returned:
		p.rows.Return(event, t.stopping())
		t.showStatus()
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	case engine.Noted:
		t.reply(chat.Notice, event.Text)
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	case engine.Advanced:
		p.entryID = event.Tip
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	case engine.Advised:
		t.advise(event)
	case engine.Renamed:
		t.renamed(event)
	case engine.Compacted:
		p.compacted(event)
	case engine.Cleared:
		t.reply(chat.Cleared, "The conversation was cleared. The agent remembers nothing above this line.")
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	case engine.Busy:
		p.jobs = event.Jobs
		t.track(func(s *chat.Session) { s.Background = event.Jobs })
		t.restartIdleTimer()
	case engine.TurnEnded:
		p.ended(event)
	default:
		t.track(func(s *chat.Session) { p.updateSession(s, event) })
	}
}

func (p *agentProcess) ended(event engine.TurnEnded) {
	t := p.thread
	// The end of a turn that the agent began by itself is not the end of one that is still being delivered.
	if t.turn != nil && t.turn.cancel != nil {
		return
	}
	if p.jobs == 0 {
		clear(p.costs)
	}
	p.completed = event.Ending == engine.Completed
	if p.completed {
		p.confirmTold()
	}
	p.telling = false
	switch event.Ending {
	case engine.Completed:
		t.endTurn(chat.Done, "")
	case engine.Stopped:
		t.endTurn(chat.Stopped, "")
	default:
		// A process reads the sign-in and settings only as it starts, so a fix by the user needs a new one.
		p.stale = p.stale || p.jobs == 0
		t.endTurn(chat.Failed, cmp.Or(event.Reason, "The agent ran out of its budget."))
	}
}

func (p *agentProcess) exited(cause error) {
	t := p.thread
	state := chat.Stopped
	if cause != nil {
		state = chat.Failed
	} else if t.closed {
		state = chat.Interrupted
	}
	fault.Note("keep an agent running", cause)
	p.rows.End(state)
	current := t.agent == p
	if current {
		t.agent = nil
	}
	if t.agent == nil {
		t.track(func(s *chat.Session) {
			s.Background = 0
			s.Status = t.status()
		})
	}
	switch {
	case !current || cause == nil:
	case t.turn != nil:
		// The process may have died before it stored the message.
		t.turn.requested = false
		t.endTurn(chat.Failed, cause.Error())
	case p.jobs > 0:
		t.addSystemRow(chat.Failure, chat.Failed, cause.Error())
	}
}
