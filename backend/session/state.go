package session

import (
	"cmp"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// describe takes in the events that change nothing but the session.
func (l *link) describe(s *chat.Session, event engine.Event) {
	switch event := event.(type) {
	case engine.Opened:
		l.conversationID, l.setup, s.ConversationID = event.ConversationID, event.Setup, event.ConversationID
		if s.Context.Sent == 0 {
			s.Context.Setup, s.Context.Chosen = l.setup, l.chosen
		}
		s.Context.Window = cmp.Or(s.Context.Window, l.account.Model(l.setup.Model).Window)
	case engine.Advanced:
		s.Tip = event.Tip
		select {
		case l.advanced <- struct{}{}:
		default:
		}
	case engine.ContextMeasured:
		if s.Context.Window = cmp.Or(event.Window, s.Context.Window); event.Tokens > 0 {
			s.Context.Sent, s.Context.Fresh, s.Context.Counted = event.Tokens, 0, 0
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
		s.Context = chat.Context{Window: s.Context.Window}
	case engine.Waiting:
		s.Activity, s.ActivitySince = event.Text, chat.Now()
	case engine.Moved:
		s.Context.WorkingFolder = event.Folder
	case engine.Ran:
		l.setup.Model, l.setup.Effort = event.Model, event.Effort
		s.Context.Setup.Model, s.Context.Setup.Effort = event.Model, event.Effort
	case engine.Reconfigured:
		if !l.stale {
			s.Model, s.Effort = event.Model, event.Effort
		}
	case engine.Granted:
		s.Grants = s.Grants.With(event.Grants)
	case engine.Switched:
		// A stale process has the old mode, which must not replace the user's new choice.
		if !l.stale {
			s.PermissionMode = event.PermissionMode
		}
	}
}

func (l *link) billed(event engine.Billed) {
	l.thread.track(func(s *chat.Session) {
		cached := 0
		if time.Now().Before(s.Context.CacheEnds()) {
			cached = s.Context.Sent
		}
		event = event.Completed(s.Context, cached)
		cost, _ := l.account.Cost(event, l.setup.Model)
		added := cost - l.costs[event.ResponseID]
		l.costs[event.ResponseID] = cost
		s.Spend(added, false)
		if event.USD != nil {
			s.Context.ReportedUSD += added
		}
		if !event.Side && event.Usage.Prompt() > 0 {
			l.measure(&s.Context, event)
		}
	})
}

// measure takes in a response of the main thread.
func (l *link) measure(context *chat.Context, response engine.Billed) {
	if context.Setup.Model != l.setup.Model {
		context.Window = cmp.Or(l.account.Model(l.setup.Model).Window, context.Window)
	}
	if scale := provider.TokenScale(l.setup.Model); context.Scale == 0 || scale != provider.TokenScale(context.Setup.Model) {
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
	context.Setup, context.Chosen = l.setup, l.chosen
}

func (l *link) compacted(event engine.Compacted) {
	l.say(chat.Notice, event.Notice())
	if event.After > 0 {
		l.thread.track(func(s *chat.Session) { s.Context.Compact(event.After) })
	}
}
