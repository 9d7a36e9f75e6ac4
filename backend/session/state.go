package session

import (
	"cmp"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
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
	case engine.Filled:
		if s.Context.Window = cmp.Or(event.Window, s.Context.Window); event.Tokens > 0 {
			s.Context.Sent, s.Context.Fresh = event.Tokens, 0
		}
	case engine.Restated:
		if s.Context.Base > event.Tokens {
			s.Context.Sent = s.Context.Base - event.Tokens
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
		s.Activity = event.Text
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
	cost, _ := l.account.Cost(event, l.setup.Model)
	added := cost - l.costs[event.ResponseID]
	l.costs[event.ResponseID] = cost
	l.thread.track(func(s *chat.Session) {
		if event.USD != nil {
			s.Context.ReportedUSD += added
		}
		if s.Spend(added, false); !event.Side && event.Usage.Prompt() > 0 {
			if s.Context.Setup.Model != l.setup.Model {
				s.Context.Window = cmp.Or(l.account.Model(l.setup.Model).Window, s.Context.Window)
			}
			s.Context.Measure(event.Usage, event.SentAt)
			s.Context.Surcharge = event.Multiplier
			s.Context.Setup, s.Context.Chosen = l.setup, l.chosen
		}
	})
}

func (l *link) compacted(event engine.Compacted) {
	l.say(chat.Notice, event.Notice())
	if event.After > 0 {
		// The system prompt and tools stay cached; all that follows them is new.
		l.thread.track(func(s *chat.Session) { s.Context.Sent, s.Context.Fresh = s.Context.Overhead(), event.After })
	}
}
