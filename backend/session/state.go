package session

import (
	"cmp"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// updateSession takes in the events that change nothing but the session.
func (p *agentProcess) updateSession(s *chat.Session, event engine.Event) {
	switch event := event.(type) {
	case engine.Opened:
		p.conversationID = event.ConversationID
		p.setup = event.Setup
		s.ConversationID = event.ConversationID
		if s.Context.Sent == 0 {
			s.Context.Setup = p.setup
			s.Context.Chosen = p.chosen
		}
		s.Context.Window = cmp.Or(s.Context.Window, p.account.Model(p.setup.Model).Window)
	case engine.Advanced:
		s.Tip = event.Tip
		select {
		case p.advanced <- struct{}{}:
		default:
		}
	case engine.ContextMeasured:
		s.Context.Window = cmp.Or(event.Window, s.Context.Window)
		if event.Tokens > 0 {
			s.Context.Sent = event.Tokens
			s.Context.Fresh = 0
			s.Context.Counted = 0
		}
	case engine.PreambleCounted:
		if kept := s.Context.Overhead() - s.Context.Scaled(event.Tokens); kept > 0 {
			s.Context.Sent = kept
		}
	case engine.Returned:
		if event.ParentID == "" {
			s.Context.Fresh += chat.Tokens(event.Output)
		}
	case engine.Noted:
		// A command's output joins the conversation, in a wrapping of about this many tokens.
		const wrapping = 100
		if s.Context.Sent > 0 {
			s.Context.Fresh += chat.Tokens(event.Text) + wrapping
		}
	case engine.Cleared:
		s.Tip = ""
		s.WorkingFolder = ""
		s.Context = chat.Context{Window: s.Context.Window}
	case engine.Waiting:
		s.Activity = event.Text
		s.ActivitySince = chat.Now()
	case engine.Moved:
		s.WorkingFolder = event.Folder
	case engine.Ran:
		p.setup.Model = event.Model
		p.setup.Effort = event.Effort
		s.Context.Setup.Model = event.Model
		s.Context.Setup.Effort = event.Effort
	case engine.Reconfigured:
		if !p.stale {
			s.Model = event.Model
			s.Effort = event.Effort
		}
	case engine.Granted:
		s.Grants = s.Grants.With(event.Grants)
	case engine.Switched:
		// A stale process has the old mode, which must not replace the user's new choice.
		if !p.stale {
			s.PermissionMode = event.PermissionMode
		}
	}
}

func (p *agentProcess) billed(event engine.Billed) {
	p.thread.track(func(s *chat.Session) {
		cached := 0
		if time.Now().Before(s.Context.CacheEnds()) {
			cached = s.Context.Sent
		}
		event = event.Completed(s.Context, cached)
		cost, _ := p.account.Cost(event, p.setup.Model)
		added := cost - p.costs[event.ResponseID]
		p.costs[event.ResponseID] = cost
		s.Spend(added, false)
		if event.USD != nil {
			s.Context.ReportedUSD += added
		}
		if !event.Side && event.Usage.Prompt() > 0 {
			p.measure(&s.Context, event)
		}
	})
}

// measure takes in a response of the main thread.
func (p *agentProcess) measure(context *chat.Context, response engine.Billed) {
	if context.Setup.Model != p.setup.Model {
		context.Window = cmp.Or(p.account.Model(p.setup.Model).Window, context.Window)
	}
	if scale := provider.TokenScale(p.setup.Model); context.Scale == 0 || scale != provider.TokenScale(context.Setup.Model) {
		context.UseTokenizer(scale)
	}
	context.MeasureSize(response.Usage)
	if !response.Unsplit {
		context.MeasureCache(response.Usage, response.SentAt)
	}
	if !response.Estimated {
		context.LearnScale(response.Written, response.Usage.Output)
	}
	context.Surcharge = response.Multiplier
	context.Setup = p.setup
	context.Chosen = p.chosen
}

func (p *agentProcess) compacted(event engine.Compacted) {
	p.thread.reply(chat.Notice, event.Notice())
	if event.After > 0 {
		p.thread.track(func(s *chat.Session) { s.Context.Compact(event.After) })
	}
}
