package aside

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// aside is one side question, from its first row to the end of its fork.
type aside struct {
	runner  *Runner
	groupID string
	plan    plan
	asked   time.Time
	ctx     context.Context
	cancel  context.CancelFunc
	// ended takes the first ending, and gone closes when nothing of the aside runs any more.
	ended chan engine.TurnEnded
	gone  chan struct{}

	mu    sync.Mutex
	fork  engine.Fork
	meter *meter
	// over is set with the ending. After it, only bills count.
	over bool
	// judged is set once the first response has been compared with the estimate.
	judged bool
	rail
}

func newAside(r *Runner, p plan, question chat.SideQuestion) *aside {
	a := &aside{
		runner: r, groupID: uuid.NewString(), plan: p, asked: time.Now(), meter: p.newMeter(),
		ended: make(chan engine.TurnEnded, 1), gone: make(chan struct{}),
	}
	a.ctx, a.cancel = context.WithCancel(r.ctx)
	a.rail = newRail(r.Feed, p.session.ID, a.groupID, question.Text, p.attachments, chat.AsideReport{
		Model: p.model.Name, OtherModel: question.Model != "", Anchor: p.session.Tip, AnchorTokens: p.session.Context.Tokens(),
	})
	return a
}

// run stores the question before it is sent, so that it shows even if no fork can be started.
func (a *aside) run(question engine.Input) error {
	r := a.runner
	if err := r.Feed.Add(a.question); err != nil {
		return err
	}
	var forked *spare
	sendErr := fault.Catch(func() (err error) {
		if forked, err = a.findFork(); err == nil {
			err = a.ask(forked, question)
		}
		return err
	})
	if sendErr != nil && a.ctx.Err() == nil {
		a.mu.Lock()
		a.end(failure(sendErr))
		a.mu.Unlock()
	}
	var end engine.TurnEnded
	select {
	case end = <-a.ended:
	case <-a.ctx.Done():
		a.mu.Lock()
		a.abort(engine.Stopped)
		a.mu.Unlock()
		end = <-a.ended
	}
	// A fork that was cut off still owes its last bill. One that has finished can end after the answer is shown.
	if forked != nil {
		defer forked.close()
		if end.Ending == engine.Stopped || end.Ending == engine.OverBudget {
			forked.close()
		}
	}
	return a.finish(end)
}

// findFork takes the waiting fork if it is still right, and otherwise starts one as soon as the
// engine's transcript, which lags its stream, holds the main thread as of Send.
func (a *aside) findFork() (*spare, error) {
	const patience = 3 * time.Minute
	r, p := a.runner, a.plan
	if waiting := r.standby.take(p.key()); waiting != nil {
		return waiting, nil
	}
	a.count()
	for tip := p.session.Tip; !p.caughtUp(tip); {
		if time.Since(a.asked) > patience {
			return nil, chat.Refuse("The main conversation's newest message hasn't been saved by the agent yet. Try again in a moment.")
		}
		select {
		case <-a.ctx.Done():
			return nil, a.ctx.Err()
		case <-time.After(max(3*time.Millisecond, time.Since(a.asked)/20)):
		}
		latest, err := r.Feed.Session(p.session.ID)
		if err != nil {
			return nil, err
		}
		// A later entry proves an earlier one, and some are never stored.
		if p.session = latest; p.caughtUp(latest.Tip) || p.stuck(a.asked) {
			break
		}
	}
	if p.session.ConversationID == "" {
		return nil, errTooEarly
	}
	return r.spawn(p, "", a.meter.limit), nil
}

func (a *aside) ask(forked *spare, question engine.Input) error {
	fork, err := forked.claim(a.ctx, a.hear)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.fork = fork
	defer a.count()
	// Changing the bound costs a little time, and a waiting fork's is usually near enough.
	if gap := forked.limit - a.meter.limit; max(gap, -gap) <= a.meter.limit/25 {
		a.meter.limit = forked.limit
		return fork.Ask(a.plan.earlier, question)
	}
	// A write fails only if the fork has gone, and Exited follows.
	fork.LimitOutput(a.meter.limit, func() { _ = fork.Ask(a.plan.earlier, question) })
	return nil
}

// end records the first ending. The caller holds the lock.
func (a *aside) end(end engine.TurnEnded) {
	if !a.over {
		a.over = true
		a.ended <- end
	}
}

// abort ends the fork before it can spend any more. The caller holds the lock.
func (a *aside) abort(ending engine.Ending) {
	if !a.over && a.fork != nil {
		_ = a.fork.Interrupt() // The fork is closed next, whether or not it heard.
	}
	a.end(engine.TurnEnded{Ending: ending})
}

func (a *aside) finish(end engine.TurnEnded) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	result := outcomeOf(end, strings.TrimSpace(a.text()) != "", a.plan.ceiling)
	if result.state == chat.Stopped && a.runner.ctx.Err() != nil {
		result.state = chat.Interrupted
	}
	a.report.Millis = time.Since(a.asked).Milliseconds()
	a.close(result)
	if news := map[chat.State]string{chat.Done: "Your aside has been answered.", chat.Failed: "Your aside failed."}[result.state]; news != "" {
		a.runner.Feed.Alert(a.plan.session.ID, news)
	}
	return result.err
}

// hear is the fork's sink.
func (a *aside) hear(event engine.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if billed, ok := event.(engine.Billed); ok {
		a.billed(billed)
	}
	if a.over {
		return
	}
	switch event := event.(type) {
	case engine.Paused:
		if limit, allowed := a.meter.admit(event); !allowed {
			a.abort(engine.OverBudget)
		} else if limit == a.meter.limit {
			event.Resume()
		} else {
			a.meter.limit = limit
			a.fork.LimitOutput(limit, event.Resume)
		}
	case engine.TurnEnded:
		a.end(event)
	case engine.Exited:
		if event.Err != nil {
			a.end(failure(event.Err))
		}
	default:
		a.follow(event)
	}
}

func (a *aside) billed(event engine.Billed) {
	r, p := a.runner, a.plan
	usd, priced := p.account.Cost(event, p.modelID)
	added, over := a.meter.take(event, usd)
	if over {
		a.abort(engine.OverBudget)
	}
	total := a.meter.total()
	if a.report.Usage = total.usage; priced {
		a.report.CostUSD = &total.usd
	}
	// Some services give the input's usage only at the end of a response.
	var hit bool
	if !a.judged && !event.Side && event.Usage.Prompt() > 0 && !p.otherModel {
		a.judged = true
		if hit, a.report.MissedCache = judgeCache(p.context.Sent, p.input, event.Usage); hit || a.report.MissedCache {
			r.setDistrust(p.account, !hit)
		}
	}
	r.Feed.Track(p.session.ID, func(s *chat.Session) {
		// A hit restarts the cache's timer.
		if s.Spend(added, true); hit && s.Context.Sent == p.context.Sent && s.Context.CachedAt > 0 && !p.otherEffort && !p.otherTools {
			s.Context.CachedAt = max(s.Context.CachedAt, event.SentAt.UnixMilli())
		}
	})
}

func (a *aside) answerPrompt(decision chat.Decision) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fork == nil || a.over {
		return engine.ErrAnswered
	}
	if err := a.fork.Answer(decision); err != nil {
		return err
	}
	a.withdraw(decision.PromptID, !decision.Allows())
	return nil
}
