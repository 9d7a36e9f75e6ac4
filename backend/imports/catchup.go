package imports

import (
	"cmp"
	"os"
	"slices"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/store"
)

// CatchUp adds to a session what other programs have added to its conversation, and reports whether
// there was any. The caller sees that no turn runs meanwhile. An unchanged transcript is not opened.
// Rows that the conversation has come to lack go to keepMissed.
func (im *Importer) CatchUp(sessionID string, keepMissed func([]chat.Message) error) (moved bool, err error) {
	session, err := im.Feed.Session(sessionID)
	if err != nil || session.Provider != provider.SharedWithTerminal().ID || session.ConversationID == "" {
		return false, err
	}
	mark, err := im.Store.Bookmark(sessionID)
	if err != nil {
		return false, err
	}
	info, missing := os.Stat(mark.Path)
	current := missing == nil && mark.ConversationID == session.ConversationID
	if current && info.Size() == mark.Size {
		return false, nil
	}
	// Without the CLI or the transcript the stored rows can still be read, and a send says what is wrong.
	ready, historian, _ := im.openHistory()
	if historian == nil {
		return false, nil
	}
	if !current {
		mark = store.Bookmark{ConversationID: session.ConversationID, Path: historian.Transcript(session.Project, session.ConversationID)}
		if mark.Path == "" {
			return false, nil
		}
	}
	rows := newCopier(im.Config, sessionID)
	result, err := rows.copy(im.ctx, historian, engine.Reading{
		Path: mark.Path, Folder: session.Project, Seen: mark.Size, Tip: session.Tip, SourceOf: rows.sourceOf, Progress: func(float64) {},
	})
	if err == nil && len(result.Rewound) > 0 {
		err = rows.supersede(result.Rewound)
	}
	if err == nil && result.ResumeAt != nil {
		err = historian.ResumeAt(mark.Path, *result.ResumeAt)
	}
	if err == nil && len(result.Missed) > 0 {
		err = keepMissed(result.Missed)
	}
	if err == nil && result.Moved {
		err = rows.show()
	}
	if err == nil && result.Moved {
		err = im.Feed.Update(sessionID, im.followTranscript(ready, result))
	}
	if err != nil {
		return false, err
	}
	// The bookmark moves last: after a crash the same rows are written again, over themselves.
	mark.Size = result.Size
	return result.Moved, im.Store.SaveBookmark(sessionID, mark)
}

// followTranscript returns the change that puts a session where its transcript ends. The permission mode is
// not taken over: what was allowed in a terminal is not thereby allowed here.
func (im *Importer) followTranscript(ready account.Account, result engine.ReadResult) func(*chat.Session) {
	// Without the catalog the cache counts as cold, and the model goes by its id.
	catalog, _ := im.Accounts.LastCatalog(ready.ID, "")
	context := result.Context
	setup := &context.Setup
	setup.Subscription = catalog.Subscription
	if setup.Version != catalog.Version {
		setup.Tools = ""
	}
	context.Window = ready.Model(setup.Model).Window
	context.Chosen.Model = setup.Model
	if at := slices.IndexFunc(catalog.Models, func(m chat.Model) bool { return m.ID != "" && m.ID == setup.Model }); at >= 0 {
		context.Chosen.Model = catalog.Models[at].Value
	}
	return func(s *chat.Session) {
		// The session follows the terminal, unless the user has picked something here since.
		if s.Model == s.Context.Chosen.Model {
			s.Model = cmp.Or(context.Chosen.Model, s.Model)
		}
		if s.Effort == s.Context.Chosen.Effort {
			s.Effort = context.Chosen.Effort
		}
		s.Tip = result.Tip
		s.Context = context
		s.WorkingFolder = result.WorkingFolder
		s.UpdatedAt = max(s.UpdatedAt, min(result.UpdatedAt, chat.Now()))
	}
}
