package session

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/transcript"
)

// Continue makes a new session of the main thread as an aside saw it, followed by the asides that it
// was told of and then itself. It calls no model, and the parent is unchanged.
func (all *Threads) Continue(parentID, groupID string) (chat.Session, error) {
	parent, ready, err := all.Accounts.For(all.Feed.Session(parentID))
	if err != nil {
		return chat.Session{}, err
	}
	asides, err := all.asideThread(parentID, groupID)
	if err != nil {
		return chat.Session{}, err
	}
	question := asides[len(asides)-1].Question
	if question.State == chat.Running {
		return chat.Session{}, chat.Refuse("That aside is still running. Continue it when it has finished.")
	}
	retold, err := all.continuation(asides)
	if err != nil {
		return chat.Session{}, err
	}
	session := chat.Session{
		ID: uuid.NewString(), Title: chat.TitleOf(question.Text, question.Attachments), Project: parent.Project,
		WorkingFolder: parent.WorkingFolder, Provider: parent.Provider,
		Choices: parent.Choices, Grants: parent.Grants, Context: parent.Context, CreatedAt: chat.Now(), UpdatedAt: chat.Now(),
		// No engine has this conversation. Should the app end before the real one exists, the next message seeds it.
		ConversationID: uuid.NewString(),
	}
	if parent.Tip != question.Aside.Anchor {
		// The parent has moved on, so its cache is of a longer conversation.
		context := &session.Context
		context.Sent = question.Aside.AnchorTokens
		context.Fresh = 0
		context.Counted = 0
		context.CachedAt = 0
	}
	if err := all.addCopy(session, question, asides); err != nil {
		return chat.Session{}, err
	}
	t, err := all.thread(session.ID)
	if err == nil {
		err = t.branch(ready, parent, question.Aside.Anchor, retold)
	}
	if err != nil {
		return chat.Session{}, errors.Join(err, all.Delete(session.ID))
	}
	branched, err := all.Feed.Session(session.ID)
	if err == nil {
		all.Feed.Report("save the turns", all.Store.MoveTurns(session.ID, session.ConversationID, branched.ConversationID))
	}
	return branched, err
}

// asideThread reads the asides that one was told of, and then itself.
func (all *Threads) asideThread(sessionID, groupID string) (asides []*transcript.Aside, err error) {
	own, err := all.readAside(sessionID, groupID)
	if err != nil {
		return nil, err
	}
	for _, id := range own.Question.Aside.Earlier {
		earlier, err := all.readAside(sessionID, id)
		switch deleted := chat.AsRefusal(err) != nil; {
		case deleted:
		case err != nil:
			return nil, err
		default:
			asides = append(asides, earlier)
		}
	}
	return append(asides, own), nil
}

func (all *Threads) readAside(sessionID, groupID string) (*transcript.Aside, error) {
	rows, err := all.Store.Aside(sessionID, groupID)
	if err != nil {
		return nil, err
	}
	steps, err := all.Store.Steps(sessionID, groupID)
	if err != nil {
		return nil, err
	}
	return transcript.Asides(append(rows, steps...))[0], nil
}

// continuation is what the new conversation is told of the asides, with their attachments.
func (all *Threads) continuation(asides []*transcript.Aside) (engine.Input, error) {
	var attachments []chat.Attachment
	for _, aside := range asides {
		attachments = append(attachments, aside.Question.Attachments...)
	}
	files, err := all.Store.Files(chat.IDs(attachments))
	return engine.Input{Text: transcript.Continuation(asides), Files: files}, err
}

// addCopy lists the session only once it has all of its rows.
func (all *Threads) addCopy(session chat.Session, question chat.Message, asides []*transcript.Aside) error {
	var turns []chat.Message
	for _, aside := range asides {
		turns = append(turns, aside.AsTurn()...)
	}
	err := all.Store.SaveHidden(session)
	if err == nil {
		err = all.Store.CopyThread(all.ctx, question, turns, session.ID)
	}
	if err == nil {
		_, err = all.Feed.AddSession(session)
	}
	if err != nil {
		return errors.Join(err, all.Store.EraseSession(all.ctx, session.ID))
	}
	return nil
}

// branch copies the engine's conversation now, since the parent may be compacted or expire later.
func (t *thread) branch(ready account.Account, parent chat.Session, anchor string, retold engine.Input) error {
	t.launching.Lock()
	defer t.launching.Unlock()
	ctx, cancel := context.WithTimeout(t.ctx, 2*time.Minute)
	defer cancel()
	launch := launchOf(parent)
	launch.Branch = true
	launch.BranchAt = anchor
	launch.BranchWith = retold
	var running *agentProcess
	err := engine.ErrConversationGone
	// Without an anchor, the copy would hold all that the parent has said since.
	if anchor != "" || parent.Tip == "" {
		t.track(func(s *chat.Session) { s.Context.Fresh += retold.Tokens() })
		running, err = t.start(ctx, ready, launch)
	}
	if errors.Is(err, engine.ErrConversationGone) {
		running, err = t.reseed(ctx, ready, parent, "")
	}
	if err != nil {
		return err
	}
	select {
	case <-running.advanced:
		t.track(func(s *chat.Session) { s.UpdatedAt = chat.Now() })
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
