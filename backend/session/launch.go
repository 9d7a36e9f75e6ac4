package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// connect returns a process that can take the message with the given id. The caller holds launching, and not mu.
func (t *thread) connect(ctx context.Context, messageID string) (*link, error) {
	session, ready, err := t.Accounts.For(t.Feed.Session(t.id))
	if err != nil {
		return nil, err
	}
	if openElsewhere(ready, session) {
		return t.sidestep(ctx, ready, session, messageID)
	}
	t.mu.Lock()
	running := t.link
	// An upgrade can wait for background work to end; a change that the user asked for cannot.
	usable := running != nil && !running.stale && (running.account.Stamp == ready.Stamp || running.jobs > 0)
	t.mu.Unlock()
	if usable || ctx.Err() != nil {
		return running, ctx.Err()
	}
	t.disconnect(false)
	running, err = t.start(ctx, ready, launchOf(session))
	if errors.Is(err, engine.ErrConversationGone) {
		return t.reseed(ctx, ready, session, messageID)
	}
	return running, err
}

func launchOf(session chat.Session) engine.Launch {
	return engine.Launch{
		Folder: session.Project, ConversationID: session.ConversationID, Choices: session.Choices, Grants: session.Grants,
		ReportedUSD: session.Context.ReportedUSD,
	}
}

// start runs a process and makes it the thread's. The caller holds launching, and not mu.
func (t *thread) start(ctx context.Context, ready account.Account, launch engine.Launch) (*link, error) {
	starting := newLink(t, ready, launch.Choices)
	t.mu.Lock()
	t.link = starting
	t.mu.Unlock()
	process, err := ready.Engine.Start(ctx, launch, starting.hear)
	t.mu.Lock()
	defer t.mu.Unlock()
	starting.process = process
	if err != nil {
		t.link = nil
		return nil, err
	}
	t.rest()
	return starting, nil
}

// reseed starts a new conversation from the stored main thread, all but the message that is about to be sent.
func (t *thread) reseed(ctx context.Context, ready account.Account, session chat.Session, messageID string) (*link, error) {
	seed, err := t.seed(messageID)
	if err != nil {
		return nil, err
	}
	if err := t.Store.SaveUntold(t.id, seed); err != nil {
		return nil, err
	}
	session.ConversationID = ""
	running, err := t.start(ctx, ready, launchOf(session))
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.track(func(s *chat.Session) {
		s.ConversationID, s.Context = running.conversationID, chat.Context{Window: s.Context.Window, Fresh: chat.Tokens(seed) + 1}
	})
	if seed == "" {
		return running, nil
	}
	t.remark(chat.Notice, chat.Done, fmt.Sprintf("%s no longer had this conversation, so Asides started a new one from the history "+
		"stored here. Asides were left out, and long tool results were shortened.", ready.Name))
	return running, running.tellUntold()
}

// disconnect ends the thread's process, and one that is on its way out. The caller holds launching, and not mu.
func (t *thread) disconnect(sweep bool) {
	t.mu.Lock()
	running := t.link
	t.link = nil
	t.mu.Unlock()
	if running != nil {
		running.close(sweep)
	}
	t.awaitDropped()
}

// awaitDropped waits for the processes that are on their way out. It takes mu itself.
func (t *thread) awaitDropped() {
	t.mu.Lock()
	leaving := t.leaving
	t.mu.Unlock()
	if leaving != nil {
		<-leaving
	}
}

// drop lets go of a process, which ends in the background.
func (t *thread) drop(running *link, sweep bool) {
	if t.link != running || running.process == nil {
		return
	}
	t.link = nil
	earlier, ended := t.leaving, make(chan struct{})
	t.leaving = ended
	t.work.Go("end a process", func() {
		defer close(ended)
		running.close(sweep)
		if earlier != nil {
			<-earlier
		}
	})
}

// close ends the process, and leaves the conversation where a terminal may have taken it. It takes mu itself.
func (l *link) close(sweep bool) {
	t := l.thread
	exit := func() { l.process.Close(sweep) }
	historian, ok := l.account.Engine.(engine.Historian)
	if !ok {
		exit()
		return
	}
	t.mu.Lock()
	conversationID, tip, completed := l.conversationID, l.entryID, l.completed
	t.mu.Unlock()
	session, _ := t.Feed.Session(t.id) // The transcript is found without its folder too.
	conversationID = cmp.Or(conversationID, session.ConversationID)
	fault.Note("keep a conversation where a terminal left it", historian.KeepResumePoint(session.Project, conversationID, exit))
	// Until now the process has remembered what it could not store.
	if !completed || tip == "" || tip != session.Tip || historian.Transcript(session.Project, conversationID) == "" {
		return
	}
	if !historian.Holds(session.Project, conversationID, tip) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.remark(chat.Notice, chat.Done, l.account.Name+" couldn't store the end of this conversation, perhaps because the disk was full. "+
			"The agent may not remember the last messages above.")
	}
}

// rest starts the wait after which an idle process is ended. The next message resumes the conversation.
func (t *thread) rest() {
	if t.idle != nil {
		t.idle.Stop()
	}
	if running := t.link; running != nil && !t.closed {
		t.idle = t.after(t.IdleAfter, func() {
			if t.turn == nil && running.jobs == 0 && !running.prompted() {
				t.drop(running, false)
			}
		})
	}
}

func (t *thread) guard(work func()) {
	t.Feed.Report("run a session", fault.Catch(func() error { work(); return nil }))
}
