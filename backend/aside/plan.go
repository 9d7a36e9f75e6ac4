package aside

import (
	"cmp"
	"fmt"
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
	// earlier tells the fork of the asides that this one may follow up.
	earlier string
	// modelID is what the fork is asked to run; prospect.model is its entry in the price table.
	modelID string
	prospect
	estimate chat.Estimate
	// input is what the first request is expected to carry.
	input chat.Usage
	// ceiling is the cap, plus what the user accepted for this aside. 0 means none.
	capUSD, ceiling float64
}

var errTooEarly = chat.Refuse("There is no conversation to ask about yet. Send a regular message first, then ask your side question.")

// plan starts no fork and stores nothing of the aside.
func (r *Runner) plan(question chat.SideQuestion) (p plan, err error) {
	if err := r.CatchUp(question.SessionID); err != nil {
		return p, err
	}
	if p.session, err = r.Feed.Session(question.SessionID); err != nil {
		return p, err
	}
	offered, err := r.Accounts.Provider(p.session.Provider)
	if err != nil {
		return p, err
	}
	unsupported := chat.Refuse("%s sessions don't support asides — send a regular message instead.", offered.Name)
	switch {
	case !offered.CanFork:
		return p, unsupported
	case p.session.Context.Tokens() == 0, p.session.ConversationID == "" && p.session.Status == chat.Idle:
		return p, errTooEarly
	}
	if _, p.account, err = r.Accounts.For(p.session, nil); err != nil {
		return p, err
	}
	if p.forker, _ = p.account.Engine.(engine.Forker); p.forker == nil {
		return p, unsupported
	}
	if p.attachments, err = r.Store.Attachments(question.AttachmentIDs); err != nil {
		return p, err
	}
	recent, err := r.Store.RecentAsides(p.session.ID)
	if err != nil {
		return p, err
	}
	if p.modelID, err = r.modelOf(p.session, question.Model); err != nil {
		return p, err
	}
	p.earlier = followUp(recent)
	context := p.session.Context
	p.prospect = prospect{
		context: context, model: p.account.Model(p.modelID), now: time.Now(),
		added:        chat.Tokens(note+p.earlier) + chat.Tokens(question.Text, p.attachments...),
		otherModel:   p.modelID != context.Setup.Model,
		otherEffort:  p.session.Effort != context.Chosen.Effort,
		otherTools:   p.forker.Tools(p.session.Folder) != context.Setup.Tools,
		forksMissing: r.distrusts(p.account),
	}
	if p.model.Rate != nil && context.Surcharge > 1 && !p.otherModel {
		p.model.Rate = p.model.Rate.Times(context.Surcharge)
	}
	if p.capUSD = r.Feed.Settings().AsideCostCapUSD; p.capUSD > 0 {
		p.ceiling = p.capUSD + max(0, question.AcceptedUSD)
	}
	p.estimate, p.input = p.price()
	p.estimate.OverCap = p.ceiling > 0 && p.estimate.USD != nil && *p.estimate.USD > p.ceiling
	return p, nil
}

// modelOf names the fork's model exactly, so that the one priced is the one run.
func (r *Runner) modelOf(session chat.Session, asked string) (string, error) {
	if last := session.Context.Setup.Model; asked == "" && last != "" && session.Model == session.Context.Chosen.Model {
		return last, nil
	}
	catalog, err := r.Accounts.LastCatalog(session.Provider, session.Folder)
	return catalog.Resolve(cmp.Or(asked, session.Model)), err
}

func (p plan) forkPlan() engine.ForkPlan {
	launch := engine.Launch{Folder: p.session.Folder, ConversationID: p.session.ConversationID, Choices: p.session.Choices, Grants: p.session.Grants}
	launch.Choices.Model = p.modelID
	fork := engine.ForkPlan{Launch: launch, MemoryFolder: p.session.Context.Setup.MemoryFolder, BudgetUSD: p.ceiling, Note: note}
	if p.model.Rate != nil {
		fork.Cost = p.model.Rate.Cost
	}
	return fork
}

func (p plan) newMeter() *meter {
	return newMeter(p.model.Rate, p.ceiling, p.forker.LongestOutput(p.modelID), p.input)
}

// key is equal for two plans only if a fork started for one is right for the other.
func (p plan) key() string {
	folder := p.session.Folder
	return fmt.Sprintf("%#v", []any{
		p.session.ID, p.session.Tip, p.forkPlan(), p.account.Stamp,
		p.forker.Stored(folder, p.session.ConversationID), p.forker.Tools(folder), p.forker.Rules(folder),
	})
}

// lag bounds how long after a turn's end the engine may still be writing its transcript.
const lag = 2 * time.Second

// caughtUp reports whether a fork started now would see the main thread up to the given entry.
func (p plan) caughtUp(tip string) bool {
	if p.session.Status == chat.Idle && time.Since(time.UnixMilli(p.session.UpdatedAt)) > lag {
		return true
	}
	id := p.session.ConversationID
	return id != "" && (tip == "" || p.forker.Holds(p.session.Folder, id, tip))
}

// stuck reports whether a wait that began at a time is for an entry that will never be stored under
// its id. The engine can merge a message with one of its own, or drop one that was stopped.
func (p plan) stuck(since time.Time) bool {
	at := p.session.RequestedAt
	return at > 0 && min(time.Since(since), time.Since(time.UnixMilli(at))) > lag
}

// overCap is the refusal for a re-read that costs more than the cap, with the ways past it.
func (r *Runner) overCap(p plan) error {
	usd := *p.estimate.USD
	cost, limit := chat.Dollars(usd), chat.ExactDollars(p.capUSD, 6)
	for decimals := 3; cost == chat.Dollars(p.capUSD) && decimals <= 6; decimals++ {
		cost = chat.ExactDollars(usd, decimals)
	}
	refusal := chat.Refuse("This aside would cost about %s just to re-read this conversation, which is over your %s aside cost cap.", cost, limit)
	refusal.Offer = &chat.Offer{EstimateUSD: usd}
	// Without the list of models there is one offer fewer, and the refusal stands.
	catalog, _ := r.Accounts.LastCatalog(p.session.Provider, p.session.Folder)
	var models []provider.Model
	for _, option := range catalog.Models {
		model := p.account.Model(cmp.Or(option.ID, option.Value))
		model.ID = cmp.Or(option.ID, option.Value)
		models = append(models, model)
	}
	if model, price, ok := p.cheaper(models, p.capUSD); ok {
		refusal.Offer.Model, refusal.Offer.Label = model.ID, fmt.Sprintf("Ask %s for about %s", model.Name, chat.Dollars(price))
	}
	return refusal.Opening(chat.CostCapSetting)
}
