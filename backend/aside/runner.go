// Package aside answers side questions, each in a throw-away fork of its session. Asides are for
// people: nothing but the window's bound methods may reach this package.
package aside

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/git"
	"github.com/asides-app/asides/backend/store"
)

// Config is what a Runner works with.
type Config struct {
	Store    *store.Store
	Feed     *feed.Feed
	Accounts *account.Registry
	Git      git.Git
	// CatchUp brings a session up to date with what a terminal has added, which a fork will read.
	CatchUp func(sessionID string) error
	// Home is what ~ stands for.
	Home string
	// IdleAfter is how long a fork waits for a question that does not come.
	IdleAfter time.Duration
}

// Runner runs the asides of all sessions.
type Runner struct {
	Config
	ctx     context.Context
	work    fault.Group
	prewarm prewarm
	seals   seals
	cache   *cacheNotes

	mu      sync.Mutex
	running map[string]*aside
}

// Open makes a Runner. Before Close, ctx must end.
func Open(ctx context.Context, config Config) (*Runner, error) {
	cache, err := loadCacheNotes(config.Store, config.Feed)
	if err != nil {
		return nil, err
	}
	r := &Runner{Config: config, ctx: ctx, cache: cache, running: map[string]*aside{}}
	r.prewarm.nudge = make(chan struct{}, 1)
	r.work.Go("keep a fork waiting", r.keepForkWaiting)
	return r, nil
}

// Close waits for the asides to end as interrupted, and for every fork to be gone.
func (r *Runner) Close() {
	r.end(func(*aside) bool { return true })
	r.work.Wait()
}

// Estimate prices a question. It gives the refusals of Ask, but for those of the cap and of an empty question.
func (r *Runner) Estimate(question chat.SideQuestion) (chat.Estimate, error) {
	p, err := r.plan(question)
	return p.estimate, err
}

// Ask answers a side question, and returns when its fork is gone. A refusal by the plan stores
// nothing and starts nothing. After any error there is no answer.
func (r *Runner) Ask(question chat.SideQuestion) error {
	p, err := r.plan(question)
	if err == nil {
		err = chat.CheckMessage(question.Text, p.attachments)
	}
	if err != nil {
		return err
	}
	if p.estimate.OverCap {
		return r.overCap(p)
	}
	files, err := r.Store.Files(question.AttachmentIDs)
	if err != nil {
		return err
	}
	question.ID = cmp.Or(question.ID, uuid.NewString())
	a := newAside(r, p, question)
	defer a.cancel()
	r.mu.Lock()
	if err = r.ctx.Err(); err == nil {
		r.running[a.groupID] = a
	}
	r.mu.Unlock()
	if err != nil {
		return err
	}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.running, a.groupID)
		close(a.gone)
	}()
	if err := a.storeQuestion(); err != nil {
		return err
	}
	return a.run(engine.Input{Text: question.Text, Files: files})
}

// Stop ends an aside, and keeps what it has said.
func (r *Runner) Stop(groupID string) { r.end(func(a *aside) bool { return a.groupID == groupID }) }

// StopSession ends a session's asides, and the wait for another.
func (r *Runner) StopSession(sessionID string) {
	r.Intend(sessionID, false)
	r.end(func(a *aside) bool { return a.plan.session.ID == sessionID })
}

func (r *Runner) end(chosen func(*aside) bool) {
	r.mu.Lock()
	doomed := slices.DeleteFunc(slices.Collect(maps.Values(r.running)), func(a *aside) bool { return !chosen(a) })
	r.mu.Unlock()
	for _, a := range doomed {
		a.cancel()
	}
	for _, a := range doomed {
		<-a.gone
	}
}

// Answer settles a prompt in an aside.
func (r *Runner) Answer(groupID string, decision chat.Decision) error {
	r.mu.Lock()
	a := r.running[groupID]
	r.mu.Unlock()
	if a == nil {
		return engine.ErrAnswered
	}
	return a.answerPrompt(decision)
}

// Delete removes an aside, stopping it first.
func (r *Runner) Delete(sessionID, groupID string) error {
	r.Stop(groupID)
	return r.Feed.DeleteAside(sessionID, groupID)
}
