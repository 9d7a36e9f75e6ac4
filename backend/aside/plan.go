package aside

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// plan is all that is decided about an aside before anything is stored or started.
type plan struct {
	session     chat.Session
	account     account.Account
	forker      engine.Forker
	attachments []chat.Attachment
	mentions    []mention
	// pending lists the earlier questions whose changes the fork starts with.
	pending []string
	// modelID is what the fork is asked to run; priceInputs.model is its entry in the price table.
	modelID string
	// fingerprint is the engine's, as of this plan.
	fingerprint engine.Fingerprint
	// preamble tells the fork of the asides that this one may follow up, and setup describes all that comes before it.
	preamble preamble
	setup    string
	// cacheFor is the lifetime of the cache mark at the preamble's end; 0 for no mark.
	cacheFor time.Duration
	priceInputs
	estimate chat.Estimate
	// input is what the first request is expected to carry.
	input chat.Usage
	// ceiling is the cap, plus what the user accepted for this aside. 0 means none.
	capUSD, ceiling float64
}

// plan starts no fork and stores nothing of the aside.
func (r *Runner) plan(question chat.SideQuestion) (p plan, err error) {
	if err := r.findSession(&p, question.SessionID); err != nil {
		return p, err
	}
	p.attachments, err = r.Store.Attachments(question.AttachmentIDs)
	if err != nil {
		return p, err
	}
	recent, err := r.Store.RecentAsides(p.session.ID)
	if err != nil {
		return p, err
	}
	p.modelID, err = r.modelOf(p.session, question.Model)
	if err != nil {
		return p, err
	}
	p.capUSD = r.Feed.Settings().AsideCostCapUSD
	if p.capUSD > 0 {
		p.ceiling = p.capUSD + max(0, question.AcceptedUSD)
	}
	p.mentions = mentionsIn(question.Text, p.workingFolder(), r.Home)
	p.pending = pendingChanges(recent)
	p.compareWithMainThread(question)
	p.measureQuestion(question.Text)
	p.planCache(r.cache, exchangesOf(recent))
	p.estimate, p.input = p.price()
	p.judgeEstimate()
	return p, nil
}

// findSession fills in the session and its engine, or refuses if it can't be forked.
func (r *Runner) findSession(p *plan, sessionID string) (err error) {
	if err := r.CatchUp(sessionID); err != nil {
		return err
	}
	p.session, err = r.Feed.Session(sessionID)
	if err != nil {
		return err
	}
	offered, err := r.Accounts.Provider(p.session.Provider)
	if err != nil {
		return err
	}
	unsupported := chat.Refuse("%s sessions don't support asides — send a regular message instead.", offered.Name)
	switch {
	case !offered.CanFork:
		return unsupported
	case p.session.Context.Tokens() == 0, p.session.ConversationID == "" && p.session.Status == chat.Idle:
		return engine.ErrNothingToFork
	}
	_, p.account, err = r.Accounts.For(p.session, nil)
	if err != nil {
		return err
	}
	forker, canFork := p.account.Engine.(engine.Forker)
	if !canFork {
		return unsupported
	}
	p.forker = forker
	return nil
}

func sameModel(a, b string) bool { return provider.BareID(a) == provider.BareID(b) }

// modelOf names the fork's model exactly, so that the one priced is the one run.
func (r *Runner) modelOf(session chat.Session, asked string) (string, error) {
	last := session.Context.Setup
	if asked == "" && last.Model != "" && session.Model == session.Context.Chosen.Model {
		if last.SessionModel == "" || sameModel(last.SessionModel, last.Model) {
			return last.Model, nil
		}
		return last.SessionModel, nil
	}
	catalog, err := r.Accounts.LastCatalog(session.Provider, session.Project)
	return catalog.Resolve(cmp.Or(asked, session.Model)), err
}

// effortDiffers reports whether the session's effort may not be that of its last request.
func effortDiffers(session chat.Session) bool {
	last := session.Context.Setup
	if session.Effort == session.Context.Chosen.Effort {
		return last.Effort != last.SessionEffort
	}
	return session.Effort == "" || session.Effort != last.Effort
}

func (p *plan) compareWithMainThread(question chat.SideQuestion) {
	last := p.session.Context.Setup
	p.context = p.session.Context
	p.model = p.account.Model(p.modelID)
	p.now = time.Now()
	p.otherModel = !sameModel(p.modelID, last.Model)
	p.byCommand = question.Model == "" && p.modelID == last.SessionModel
	p.otherEffort = effortDiffers(p.session)
	p.fingerprint = p.forker.Fingerprint(p.forkPlan())
	p.cacheDoubt = p.fingerprint.CacheDoubt
}

func (p *plan) measureQuestion(text string) {
	p.question = chat.Tokens(text)
	add := func(attachment chat.Attachment) {
		if attachment.MediaType == chat.PlainText {
			p.question += attachment.Tokens
		} else {
			p.media += attachment.Tokens
		}
	}
	for _, attachment := range p.attachments {
		add(attachment)
	}
	for _, mentioned := range p.mentions {
		add(mentioned.file.Attachment)
	}
}

// planCache lays out the earlier asides so that the request builds on all that is cached.
func (p *plan) planCache(notes *cacheNotes, exchanges []exchange) {
	p.setup = keyOf(p.launch(), note, p.session.Tip, p.context.Sent, p.context.Fresh, p.context.CachedAt, p.account.Stamp, p.fingerprint.Settings)
	p.forksMiss = notes.lastForkMissed(p.account)
	state, _ := p.cacheState()
	laidOut := layOut(exchanges, p.setup, notes.prefixesAt(p.now.Add(cacheMargin)), state == warm)
	p.preamble = laidOut.preamble
	p.cached = laidOut.cached
	p.earlier = chat.Tokens(blockText(laidOut.uncached))
	if life := p.cacheLife(); !notes.rejectsMark(p.account, life) {
		p.cacheFor = life
	}
}

// cacheLife is that of the main thread's marks. The API rejects a longer one after them, and a shorter one before the last.
func (p plan) cacheLife() time.Duration { return time.Duration(p.context.CacheSeconds) * time.Second }

// judgeEstimate holds the estimate to the cap, and words both.
func (p *plan) judgeEstimate() {
	estimate := &p.estimate
	if estimate.USD == nil {
		return
	}
	estimate.OverCap = p.ceiling > 0 && *estimate.USD > p.ceiling
	estimate.Cap = chat.Cap(p.capUSD)
	estimate.Price = chat.DollarsBeside(*estimate.USD, p.capUSD)
	if estimate.LowUSD != nil {
		estimate.LowPrice = chat.Dollars(*estimate.LowUSD)
	}
}

// workingFolder is where the main agent is, unless that folder has gone.
func (p plan) workingFolder() string {
	folder := p.session.WorkingFolder
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return p.session.Project
	}
	return folder
}

func (p plan) launch() engine.Launch {
	launch := engine.Launch{
		Folder: p.workingFolder(), Project: p.session.Project, ConversationID: p.session.ConversationID,
		Choices: p.session.Choices, Grants: p.session.Grants,
	}
	launch.Choices.Model = p.modelID
	return launch
}

func (p plan) parent() engine.Parent {
	parent := engine.Parent{Tip: p.session.Tip, Setup: p.context.Setup}
	if p.session.Status == chat.Idle {
		parent.IdleSince = time.UnixMilli(p.session.UpdatedAt)
	}
	if p.session.RequestedAt > 0 {
		parent.RequestedAt = time.UnixMilli(p.session.RequestedAt)
	}
	return parent
}

func (p plan) forkPlan() engine.ForkPlan {
	return engine.ForkPlan{Launch: p.launch(), Parent: p.parent(), BudgetUSD: p.ceiling, Rate: p.model.Rate, Note: note}
}

// ready reports whether the fork could start without waiting for its engine.
func (p plan) ready() bool { return p.forker.Ready(p.forkPlan()) }

func (p plan) newMeter() *meter {
	return newMeter(p.rate(), p.ceiling, p.forker.OutputBounds(p.modelID), p.input)
}

// key is equal for two plans only if a fork started for one is right for the other.
func (p plan) key() string {
	return keyOf(p.session.ID, p.session.Tip, p.launch(), p.ceiling, p.model.Rate, p.account.Stamp, p.fingerprint.Conversation, p.fingerprint.Settings)
}

func keyOf(parts ...any) string {
	data, _ := json.Marshal(parts) // They are all plain data.
	return string(data)
}

// overCap is the refusal for a first request that costs more than the cap, with the ways past it.
func (r *Runner) overCap(p plan) error {
	estimate := p.estimate
	what := " just to re-read this conversation"
	if estimate.Mostly != "" {
		what = ", mostly to read " + estimate.Mostly
	}
	refusal := chat.Refuse("This aside would cost about %s%s, which is over your %s aside cost cap.", estimate.Price, what, estimate.Cap)
	if estimate.LowPrice != "" {
		refusal.Message += fmt.Sprintf(" It would cost about %s if the conversation is still cached, but that isn't certain: %s.", estimate.LowPrice, estimate.Reason)
	}
	refusal.Offer = &chat.Offer{EstimateUSD: *estimate.USD}
	// Without the list of models there is one offer fewer, and the refusal stands.
	catalog, _ := r.Accounts.LastCatalog(p.session.Provider, p.session.Project)
	var models []provider.Model
	for _, option := range catalog.Models {
		model := p.account.Model(cmp.Or(option.ID, option.Value))
		model.ID = cmp.Or(option.ID, option.Value)
		models = append(models, model)
	}
	if model, price, ok := p.cheaper(models, p.capUSD); ok {
		refusal.Offer.Model = model.ID
		refusal.Offer.Label = fmt.Sprintf("Ask %s for about %s", model.Name, chat.Dollars(price))
	}
	return refusal.Opening(chat.CostCapSetting)
}
