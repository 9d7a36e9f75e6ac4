package aside

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/git"
)

// privateWork is an aside's view of the files, if its fork has one.
type privateWork struct {
	view    engine.View
	project string
	// buildsOn holds the earlier questions whose changes are in the view.
	buildsOn []string
}

// pendingChanges lists the questions among some rows whose changes are neither applied nor discarded.
func pendingChanges(rows []chat.Message) (questionIDs []string) {
	for _, row := range rows {
		if hasPendingChanges(row) {
			questionIDs = append(questionIDs, row.ID)
		}
	}
	return questionIDs
}

func hasPendingChanges(question chat.Message) bool {
	return question.Aside != nil && question.Aside.Changes != nil && question.Aside.Changes.State == chat.ChangesPending
}

// beginWork readies a fork's view for the question. It starts with the pending changes of the asides that this one may follow up.
func (r *Runner) beginWork(fork engine.Fork, launch engine.Launch, pending []string) (privateWork, error) {
	sealed, ok := fork.(engine.SealedFork)
	if !ok {
		return privateWork{}, nil
	}
	work := privateWork{view: sealed.View(), project: cmp.Or(launch.Project, launch.Folder)}
	r.seals.problems.Store(launch.Folder, work.view.Problem())
	var earlier [][]chat.FileChange
	for _, questionID := range pending {
		changes, err := r.Store.Changes(questionID)
		if err != nil {
			return work, err
		}
		earlier = append(earlier, changes)
	}
	laid, err := work.view.Begin(earlier)
	for i, questionID := range pending {
		if laid[i] {
			work.buildsOn = append(work.buildsOn, questionID)
		}
	}
	return work, err
}

// covers reports whether an edit of a path, which may be relative to the project, stays in the view.
func (w privateWork) covers(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.project, path)
	}
	return w.view != nil && w.view.Covers(path)
}

// keepChanges stores what an aside has changed in its view, and sums it up. It is nil if there is nothing to show.
func (r *Runner) keepChanges(questionID string, work privateWork) *chat.Changes {
	if work.view == nil {
		return nil
	}
	changed := work.view.Changes()
	if len(changed.Files)+len(changed.Omitted) == 0 {
		return nil
	}
	if err := r.Store.SaveChanges(questionID, changed.Files); err != nil {
		r.Feed.Report("keep the aside's changes", err)
		return nil
	}
	const named = 5
	return &chat.Changes{
		State: chat.ChangesPending, Files: len(changed.Files), BuildsOn: work.buildsOn,
		Omitted: len(changed.Omitted), OmittedPaths: changed.Omitted[:min(named, len(changed.Omitted))],
	}
}

// seals is what the Runner keeps about private views.
type seals struct {
	// problems maps a working folder to the Problem of its last view.
	problems sync.Map
	// settling is held while changes are applied or discarded, so that a second click finds them settled.
	settling sync.Mutex
}

// SealProblem says why a session's asides get no private copy of the project, and is empty if they do.
func (r *Runner) SealProblem(sessionID string) (string, error) {
	session, err := r.Feed.Session(sessionID)
	if err != nil {
		return "", err
	}
	launch := plan{session: session}.forkPlan().Launch
	if known, found := r.seals.problems.Load(launch.Folder); found {
		return known.(string), nil
	}
	_, ready, err := r.Accounts.For(session, nil)
	sealer, ok := ready.Engine.(engine.Sealer)
	if err != nil || !ok {
		return "", err
	}
	problem := sealer.SealProblem(launch)
	r.seals.problems.Store(launch.Folder, problem)
	return problem, nil
}

// Diffs shows what an aside changed.
func (r *Runner) Diffs(questionID string) ([]chat.FileDiff, error) {
	changes, err := r.Store.Changes(questionID)
	return git.Diffs(changes), err
}

// ApplyChanges merges an aside's changes into the real files, all or nothing.
func (r *Runner) ApplyChanges(questionID string) error {
	return r.settleChanges(questionID, chat.ChangesApplied, func(summary chat.Changes) error {
		changes, err := r.Store.Changes(questionID)
		if err != nil {
			return err
		}
		err = r.Git.Apply("", changes)
		if conflicts, ok := errors.AsType[git.Conflicts](err); ok {
			return chat.Refuse("Nothing was changed, because of a conflict. %v%s", conflicts, r.blameEarlier(summary.BuildsOn, conflicts))
		}
		if err != nil {
			return chat.Refuse("The changes couldn't be applied: %v.", err)
		}
		return nil
	})
}

// blameEarlier names an earlier aside whose changes are missing from a file that conflicts.
func (r *Runner) blameEarlier(questionIDs []string, conflicts git.Conflicts) string {
	inConflict := func(change chat.FileChange) bool {
		return slices.ContainsFunc(conflicts, func(conflict git.Conflict) bool { return conflict.Change.FullPath() == change.FullPath() })
	}
	for _, questionID := range questionIDs {
		question, err := r.Store.Message(questionID)
		if err != nil || question.Aside.Changes.State == chat.ChangesDiscarded {
			return " This aside started from an earlier one's changes, which have been discarded."
		}
		changes, _ := r.Store.Changes(questionID) // Without them, the conflict is still told.
		if hasPendingChanges(question) && slices.ContainsFunc(changes, inConflict) {
			return " This aside started from the changes of “" + chat.Headline(question.Text, 60) + "”. Apply those first."
		}
	}
	return ""
}

// DiscardChanges erases an aside's changes.
func (r *Runner) DiscardChanges(questionID string) error {
	return r.settleChanges(questionID, chat.ChangesDiscarded, func(chat.Changes) error { return r.Store.EraseChanges(questionID) })
}

// settleChanges acts on changes that are still pending, and gives them their new state.
func (r *Runner) settleChanges(questionID string, state chat.ChangesState, act func(chat.Changes) error) error {
	r.seals.settling.Lock()
	defer r.seals.settling.Unlock()
	question, err := r.Store.Message(questionID)
	if err != nil || !hasPendingChanges(question) {
		return err
	}
	if err := act(*question.Aside.Changes); err != nil {
		return err
	}
	return r.Feed.Amend(questionID, func(question *chat.Message) { question.Aside.Changes.State = state })
}
