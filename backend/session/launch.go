package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/transcript"
)

// connect returns a process that can take the message with the given id. The caller holds launching, and not mu.
func (t *thread) connect(ctx context.Context, messageID string) (*agentProcess, error) {
	session, ready, err := t.Accounts.For(t.Feed.Session(t.id))
	if err != nil {
		return nil, err
	}
	if openElsewhere(ready, session) {
		return t.leaveTerminal(ctx, ready, session, messageID)
	}
	t.mu.Lock()
	running := t.agent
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
func (t *thread) start(ctx context.Context, ready account.Account, launch engine.Launch) (*agentProcess, error) {
	starting := newAgentProcess(t, ready, launch.Choices)
	t.mu.Lock()
	t.agent = starting
	t.mu.Unlock()
	process, err := ready.Engine.Start(ctx, launch, starting.handleEvent)
	t.mu.Lock()
	defer t.mu.Unlock()
	starting.process = process
	if err != nil {
		t.agent = nil
		return nil, err
	}
	t.restartIdleTimer()
	return starting, nil
}

// reseed starts a new conversation from the stored main thread, all but the message that is about to be sent.
func (t *thread) reseed(ctx context.Context, ready account.Account, session chat.Session, messageID string) (*agentProcess, error) {
	rows, err := t.Store.MainThread(t.id, transcript.SeedRows)
	if err != nil {
		return nil, err
	}
	seed := transcript.Seed(slices.DeleteFunc(rows, func(row chat.Message) bool { return row.ID == messageID }))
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
		s.ConversationID = running.conversationID
		s.WorkingFolder = ""
		s.Context = chat.Context{Window: s.Context.Window, Fresh: chat.Tokens(seed) + 1}
	})
	if seed == "" {
		return running, nil
	}
	t.addSystemRow(chat.Notice, chat.Done, fmt.Sprintf("%s no longer had this conversation, so Asides started a new one from the history "+
		"stored here. Asides were left out, and long tool results were shortened.", ready.Name))
	return running, running.tellUntold()
}

// disconnect ends the thread's process, and one that is on its way out. The caller holds launching, and not mu.
func (t *thread) disconnect(endJobs bool) {
	t.mu.Lock()
	running := t.agent
	t.agent = nil
	t.mu.Unlock()
	if running != nil {
		running.close(endJobs)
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
func (t *thread) drop(running *agentProcess, endJobs bool) {
	if t.agent != running || running.process == nil {
		return
	}
	t.agent = nil
	earlier := t.leaving
	ended := make(chan struct{})
	t.leaving = ended
	t.work.Go("end a process", func() {
		defer close(ended)
		running.close(endJobs)
		if earlier != nil {
			<-earlier
		}
	})
}

// close ends the process, and leaves the conversation where a terminal may have taken it. It takes mu itself.
func (p *agentProcess) close(endJobs bool) {
	t := p.thread
	exit := func() { p.process.Close(endJobs) }
	historian, ok := p.account.Engine.(engine.Historian)
	if !ok {
		exit()
		return
	}
	t.mu.Lock()
	conversationID := p.conversationID
	tip := p.entryID
	completed := p.completed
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
		t.addSystemRow(chat.Notice, chat.Done, p.account.Name+" couldn't store the end of this conversation, perhaps because the disk was full. "+
			"The agent may not remember the last messages above.")
	}
}

// restartIdleTimer starts the wait after which an idle process is ended. The next message resumes the conversation.
func (t *thread) restartIdleTimer() {
	if t.idle != nil {
		t.idle.Stop()
	}
	if running := t.agent; running != nil && !t.closed {
		t.idle = t.after(t.IdleAfter, func() {
			if t.turn == nil && running.jobs == 0 && !running.rows.AwaitsUser() {
				t.drop(running, false)
			}
		})
	}
}

// reportPanic runs work, and reports a panic in place of crashing.
func (t *thread) reportPanic(work func()) {
	t.Feed.Report("run a session", fault.Catch(func() error { work(); return nil }))
}
