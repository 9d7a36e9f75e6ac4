package session

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// link is a thread's tie to one process: it turns the process's events into rows and session state.
// The thread's lock guards it.
type link struct {
	scribe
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

func newLink(t *thread, ready account.Account, chosen chat.Choices) *link {
	return &link{scribe: newScribe(t), account: ready, chosen: chosen, costs: map[string]float64{}, advanced: make(chan struct{}, 1)}
}

// hear is the process's sink.
func (l *link) hear(event engine.Event) {
	t := l.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	t.guard(func() {
		switch event := event.(type) {
		case engine.Billed:
			l.billed(event)
		case engine.Exited:
			l.exited(event.Err)
		default:
			if t.link == l && !t.closed {
				l.follow(event)
			}
		}
	})
}

// follow takes in the events that shape the transcript and the turn.
func (l *link) follow(event engine.Event) {
	t := l.thread
	switch event := event.(type) {
	case engine.TurnBegan:
		if t.turn == nil {
			t.turn, t.turnID = &turn{replied: true}, uuid.NewString()
		}
		t.turn.requested = true
		t.track(func(s *chat.Session) { s.Status, s.RequestedAt = t.status(), chat.Now() })
	case engine.Told:
		l.confirmTold()
	case engine.Deferred:
		t.Feed.Report("keep a note for the agent", t.addUntold(event.Text))
	case engine.Wrote:
		l.confirmTold()
		l.wrote(event)
	case engine.Called:
		l.confirmTold()
		l.called(event)
	case engine.Withdrawn:
		l.withdraw(event.PromptID, nil)
	case engine.Retracted:
		l.retract(event.IDs)
	case engine.Returned:
		l.returned(event)
		t.track(func(s *chat.Session) { l.describe(s, event) })
	case engine.Noted:
		l.say(chat.Notice, event.Text)
		t.track(func(s *chat.Session) { l.describe(s, event) })
	case engine.Advanced:
		l.entryID = event.Tip
		t.track(func(s *chat.Session) { l.describe(s, event) })
	case engine.Advised:
		t.advise(event)
	case engine.Renamed:
		t.renamed(event.Title)
	case engine.Compacted:
		l.compacted(event)
	case engine.Cleared:
		l.say(chat.Cleared, "The conversation was cleared. The agent remembers nothing above this line.")
		t.track(func(s *chat.Session) { l.describe(s, event) })
	case engine.Busy:
		l.jobs = event.Jobs
		t.track(func(s *chat.Session) { s.Background = event.Jobs })
		t.rest()
	case engine.TurnEnded:
		l.ended(event)
	default:
		t.track(func(s *chat.Session) { l.describe(s, event) })
	}
}

func (l *link) ended(event engine.TurnEnded) {
	t := l.thread
	// The end of a turn that the agent began by itself is not the end of one that is still being delivered.
	if t.turn != nil && t.turn.cancel != nil {
		return
	}
	if l.jobs == 0 {
		clear(l.costs)
	}
	l.completed = event.Ending == engine.Completed
	if l.completed {
		l.confirmTold()
	}
	l.telling = false
	switch event.Ending {
	case engine.Completed:
		t.end(chat.Done, "")
	case engine.Stopped:
		t.end(chat.Stopped, "")
	default:
		// What the user mends, such as the sign-in, is read at the start.
		l.stale = l.stale || l.jobs == 0
		t.end(chat.Failed, cmp.Or(event.Reason, "The agent ran out of its budget."))
	}
}

func (l *link) exited(cause error) {
	t := l.thread
	state := chat.Stopped
	if cause != nil {
		state = chat.Failed
	} else if t.closed {
		state = chat.Interrupted
	}
	fault.Note("keep an agent running", cause)
	l.endRows(state, true)
	current := t.link == l
	if current {
		t.link = nil
	}
	if t.link == nil {
		t.track(func(s *chat.Session) { s.Background, s.Status = 0, t.status() })
	}
	switch {
	case !current || cause == nil:
	case t.turn != nil:
		// The process may have died before it stored the message.
		t.turn.requested = false
		t.end(chat.Failed, cause.Error())
	case l.jobs > 0:
		t.remark(chat.Failure, chat.Failed, cause.Error())
	}
}
