package aside

import (
	"context"
	"slices"
	"sync"
	"time"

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
	// ended takes a fork's first ending, and gone closes when nothing of the aside runs any more.
	ended chan engine.TurnEnded
	gone  chan struct{}

	mu    sync.Mutex
	fork  engine.Fork
	meter *meter
	// over is set with the ending. After it, only bills count.
	over bool
	// judged is set once the first response has been compared with the estimate.
	judged bool
	rows
}

func newAside(r *Runner, p plan, question chat.SideQuestion) *aside {
	a := &aside{
		runner: r, groupID: question.ID, plan: p, asked: time.Now(), meter: p.newMeter(),
		ended: make(chan engine.TurnEnded, 1), gone: make(chan struct{}),
	}
	a.ctx, a.cancel = context.WithCancel(r.ctx)
	a.rows = newRows(r.Feed, p.session.ID, a.groupID, question.Text, p.attachments, chat.AsideReport{
		Model: p.model.Name, OtherModel: question.Model != "", AskedModel: question.Model,
		Anchor: p.session.Tip, AnchorTokens: p.session.Context.Tokens(), Earlier: slices.Concat(p.preamble.groupIDs()...),
	})
	return a
}

// storeQuestion comes before run, so that the question shows even if no fork can be started.
func (a *aside) storeQuestion() error {
	if err := a.noteUnfinishedRows(); err != nil {
		return err
	}
	return a.runner.Feed.Add(a.question)
}

// run asks the stored question, and returns when its fork is gone.
func (a *aside) run(question engine.Input) error {
	forked, end := a.attempt(question)
	if end.MarkRejected && a.plan.cacheFor > 0 {
		forked.close()
		a.dropCacheMark()
		forked, end = a.attempt(question)
	}
	// A fork that was cut off reports its last cost as it closes, so that comes first.
	// One that has finished can end after the answer is shown.
	if forked != nil {
		defer forked.close()
		if end.Ending != engine.Completed {
			forked.close()
		}
	}
	return a.finish(end)
}

// noteUnfinishedRows records the main thread's rows whose ends the fork will not see.
func (a *aside) noteUnfinishedRows() error {
	if a.plan.session.Status == chat.Idle {
		return nil
	}
	running, err := a.runner.Store.Unfinished()
	for _, row := range running {
		if row.SessionID == a.plan.session.ID && row.SidechainGroupID == "" {
			a.report.Unfinished = append(a.report.Unfinished, row.ID)
		}
	}
	return err
}

// attempt puts the question to a fork, and waits for its ending. The fork is nil if none was found.
func (a *aside) attempt(question engine.Input) (forked *waitingFork, end engine.TurnEnded) {
	err := fault.Catch(func() error {
		forked = a.findFork()
		return a.ask(forked, question)
	})
	if err != nil && a.ctx.Err() == nil {
		a.mu.Lock()
		a.end(failure(err))
		a.mu.Unlock()
	}
	select {
	case end = <-a.ended:
	case <-a.ctx.Done():
		a.mu.Lock()
		a.abort(engine.TurnEnded{Ending: engine.Stopped})
		a.mu.Unlock()
		end = <-a.ended
	}
	return forked, end
}

// dropCacheMark readies the aside for another attempt, without the mark that its provider rejected.
func (a *aside) dropCacheMark() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.runner.cache.noteRejectedMark(a.plan.account, a.plan.cacheFor)
	a.plan.cacheFor = 0
	a.fork = nil
	a.over = false
}

func (a *aside) ask(forked *waitingFork, input engine.Input) error {
	fork, err := forked.claim(a.ctx, a.handleEvent)
	if err != nil {
		return err
	}
	work, err := a.runner.beginWork(fork, a.plan.forkPlan().Launch, a.plan.pending)
	if err != nil {
		return err
	}
	input.Files = append(mentionedFiles(a.ctx, fork, a.plan.mentions), input.Files...)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.fork = fork
	a.work = work
	defer a.updateCounts()
	question := engine.Question{Preamble: a.plan.preamble.texts(), CacheFor: a.plan.cacheFor, Input: input}
	wanted := a.meter.limit
	if forked.limit >= min(wanted, ordinaryAnswer) && a.meter.closeEnough(forked.limit, wanted) {
		a.meter.limit = forked.limit
		return fork.Ask(question)
	}
	// A write fails only if the fork has gone, and Exited follows.
	fork.LimitOutput(wanted, func() { _ = fork.Ask(question) })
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
func (a *aside) abort(end engine.TurnEnded) {
	if !a.over && a.fork != nil {
		_ = a.fork.Interrupt() // The fork is closed next, whether or not it heard.
	}
	a.end(end)
}

var alerts = map[chat.State]string{chat.Done: "Your aside has been answered.", chat.Failed: "Your aside failed."}

func (a *aside) finish(turn engine.TurnEnded) error {
	changes := a.runner.keepChanges(a.question.ID, a.work)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.report.Changes = changes
	if turn.Ending == engine.Stopped || turn.Ending == engine.OverBudget {
		a.billAwaited()
	}
	end := ending{TurnEnded: turn, answered: a.builder.Answered(), remark: a.remark, capUSD: a.plan.capUSD, ceiling: a.plan.ceiling}
	_, end.spent = a.meter.total()
	if a.meter.capped() {
		end.needed = a.meter.needed()
	}
	result := outcomeOf(end)
	if result.state == chat.Stopped && a.runner.ctx.Err() != nil {
		result.state = chat.Interrupted
	}
	a.report.Millis = time.Since(a.asked).Milliseconds()
	a.report.Estimated = a.meter.estimated(turn.Ending == engine.Completed)
	a.report.HigherCap = result.higherCap
	a.close(result)
	if news := alerts[result.state]; news != "" {
		a.runner.Feed.Alert(a.plan.session.ID, news)
	}
	return result.err
}

// handleEvent is the fork's sink.
func (a *aside) handleEvent(event engine.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch event := event.(type) {
	case engine.Billed:
		a.billed(event)
	case engine.TurnBegan:
		a.meter.awaited = true
	}
	if a.over {
		return
	}
	switch event := event.(type) {
	case engine.Paused:
		a.paused(event)
	case engine.Proposed:
		usd, _ := a.plan.account.Cost(event.Most, a.plan.modelID)
		event.Decide(a.meter.reserve(usd))
	case engine.Retrying:
		a.retrying(event)
	case engine.TurnEnded:
		// A held request fails on purpose.
		if a.meter.held && event.Ending != engine.Completed {
			event = overBudget
		}
		a.end(event)
	case engine.Exited:
		if event.Err != nil {
			a.end(failure(event.Err))
		}
	default:
		a.record(event)
	}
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
	a.decided(decision)
	return nil
}
