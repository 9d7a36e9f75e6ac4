// Package aside answers side questions, each in a throw-away fork of its session. Asides are for
// people: nothing but a page's calls may reach this package.
package aside

import (
	"context"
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

	// admitMu makes one step of looking for a question's id and storing the question.
	admitMu sync.Mutex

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
	r.prewarm.intents = map[string]intent{}
	r.work.Go("keep a fork waiting", r.keepForkWaiting)
	return r, nil
}

// Close waits for the asides to end as interrupted, and for every fork to be gone.
func (r *Runner) Close() {
	r.stopWhere(func(*aside) bool { return true })
	r.work.Wait()
}

// Estimate prices a question. It gives the refusals of Start, but for those of the cap and of an empty question.
func (r *Runner) Estimate(question chat.SideQuestion) (chat.Estimate, error) {
	p, err := r.plan(question)
	return p.estimate, err
}

// Start stores a side question and returns its group id, while the answer comes in the background.
// A refusal stores nothing and starts nothing. An id that has been asked before is not asked again.
//
// If this call starts the aside, ended is called once, when its fork is gone. An error there means
// that there is no answer. A stopped aside is no error.
func (r *Runner) Start(question chat.SideQuestion, ended func(groupID string, err error)) (groupID string, err error) {
	if question.ID == "" {
		question.ID = uuid.NewString()
	}
	if uuid.Validate(question.ID) != nil {
		return "", chat.Refuse("A side question's id must be a UUID.")
	}
	// A repeat is not priced, since the cap might by now refuse a question that has been asked.
	if r.wasAsked(question) {
		return question.ID, nil
	}
	p, err := r.check(question)
	if err != nil {
		return "", err
	}
	files, err := r.Store.Files(question.AttachmentIDs)
	if err != nil {
		return "", err
	}
	a, err := r.admit(p, question)
	if err != nil {
		return "", err
	}
	if a != nil {
		go r.answer(a, engine.Input{Text: question.Text, Files: files}, ended)
	}
	return question.ID, nil
}

// Ask starts a question as a new aside, and waits for its outcome.
func (r *Runner) Ask(question chat.SideQuestion) error {
	question.ID = ""
	outcome := make(chan error, 1)
	_, err := r.Start(question, func(_ string, err error) { outcome <- err })
	if err != nil {
		return err
	}
	return <-outcome
}

func (r *Runner) wasAsked(question chat.SideQuestion) bool {
	_, err := r.Store.Aside(question.SessionID, question.ID)
	return err == nil
}

// check plans a question, and refuses one that is empty, too large or over the cap.
func (r *Runner) check(question chat.SideQuestion) (plan, error) {
	p, err := r.plan(question)
	if err != nil {
		return p, err
	}
	if err := chat.CheckMessage(question.Text, p.attachments); err != nil {
		return p, err
	}
	if p.estimate.OverCap {
		return p, r.overCap(p)
	}
	return p, nil
}

// admit stores a question and counts it as running. It returns nil if another call with its id came first.
func (r *Runner) admit(p plan, question chat.SideQuestion) (*aside, error) {
	r.admitMu.Lock()
	defer r.admitMu.Unlock()
	if r.wasAsked(question) {
		return nil, nil
	}
	a := newAside(r, p, question)
	// It is listed before a page can see it, so that Stop always finds it.
	if err := r.list(a); err != nil {
		a.cancel()
		return nil, err
	}
	if err := fault.Catch(a.storeQuestion); err != nil {
		r.unlist(a)
		return nil, err
	}
	return a, nil
}

// answer runs an admitted aside to its end. Close waits for it.
func (r *Runner) answer(a *aside, input engine.Input, ended func(groupID string, err error)) {
	defer r.unlist(a)
	err := fault.Catch(func() error { return a.run(input) })
	ended(a.groupID, err)
}

func (r *Runner) list(a *aside) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if r.running[a.groupID] != nil {
		return chat.Refuse("Another side question has that id.")
	}
	r.running[a.groupID] = a
	return nil
}

func (r *Runner) unlist(a *aside) {
	a.cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.running, a.groupID)
	close(a.gone)
}

// Stop ends an aside, and keeps what it has said.
func (r *Runner) Stop(groupID string) {
	r.stopWhere(func(a *aside) bool { return a.groupID == groupID })
}

// StopSession ends a session's asides, and every page's intent to ask another.
func (r *Runner) StopSession(sessionID string) {
	r.prewarm.endIntents(func(_ string, each intent) bool { return each.sessionID == sessionID })
	r.stopWhere(func(a *aside) bool { return a.plan.session.ID == sessionID })
}

// stopWhere ends the asides that match, and waits until they are gone.
func (r *Runner) stopWhere(matches func(*aside) bool) {
	var stopping []*aside
	r.mu.Lock()
	for _, a := range r.running {
		if matches(a) {
			a.cancel()
			stopping = append(stopping, a)
		}
	}
	r.mu.Unlock()
	for _, a := range stopping {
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
