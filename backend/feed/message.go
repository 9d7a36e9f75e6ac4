package feed

import (
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

const (
	// frame is the least time between two events for a row whose text is streaming.
	frame = 16 * time.Millisecond
	// unseenFrame is that time for a session that is not on screen, whose events a page must still parse.
	unseenFrame = 250 * time.Millisecond
	// bytesPerFrame is how much text adds a frame to that time, since each event carries the whole text.
	bytesPerFrame = 32 << 10
	// saveEvery bounds the streamed text that a crash can lose.
	saveEvery = 400 * time.Millisecond
)

// stream is a row whose newest text a page or the store may not have yet.
type stream struct {
	message   chat.Message
	shownAt   time.Time
	showTimer *time.Timer
	saveTimer *time.Timer
}

// Add stores a row and then publishes it. If it cannot be stored, nobody sees it.
func (f *Feed) Add(message *chat.Message) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.flush(); err != nil {
		return err
	}
	if err := f.write(message); err != nil {
		return err
	}
	f.publish(*message)
	return nil
}

// Put stores and publishes a row that an engine has produced, and ends its streaming. Pages
// get it even if the write fails, which is reported and tried again.
func (f *Feed) Put(message *chat.Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.endStream(message.ID)
	f.save(message)
	f.publish(*message)
}

// Amend changes a finished row, stores it and publishes it. Unlike Put, it can't bring back a row that
// has been deleted meanwhile.
func (f *Feed) Amend(messageID string, change func(*chat.Message)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	message, err := f.store.Message(messageID)
	if err != nil {
		return err
	}
	change(&message)
	if err := f.store.SaveMessages(&message); err != nil {
		return err
	}
	f.publish(message)
	return nil
}

// Remove deletes a row that an engine has taken back.
func (f *Feed) Remove(message chat.Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.endStream(message.ID)
	f.forgetRows(func(row chat.Message) bool { return row.ID == message.ID })
	f.report("remove a message", f.store.DeleteMessage(message.ID))
	message.Text = ""
	message.Removed = true
	f.publish(message)
}

func (f *Feed) endStream(messageID string) {
	if s := f.streams[messageID]; s != nil {
		stop(s.showTimer)
		stop(s.saveTimer)
		delete(f.streams, messageID)
	}
}

// Stream takes a row whose text has grown. The first text is shown at once and the rest a frame at
// a time. A final Put must follow.
func (f *Feed) Stream(message *chat.Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.streams[message.ID]
	if s == nil {
		f.save(message)
		f.streams[message.ID] = &stream{message: *message, shownAt: time.Now()}
		f.publish(*message)
		return
	}
	message.Seq = max(message.Seq, s.message.Seq)
	s.message = *message
	pause := frame * time.Duration(1+len(message.Text)/bytesPerFrame)
	onScreen, _ := f.attention(message.SessionID)
	if !onScreen {
		pause = max(pause, unseenFrame)
	}
	f.schedule(s, &s.showTimer, pause-time.Since(s.shownAt), func() {
		s.shownAt = time.Now()
		f.publish(s.message)
	})
	f.schedule(s, &s.saveTimer, saveEvery, func() { f.save(&s.message) })
}

// schedule sets a stream's timer unless it is already set. work runs under the lock.
func (f *Feed) schedule(s *stream, timer **time.Timer, wait time.Duration, work func()) {
	if *timer != nil {
		return
	}
	*timer = time.AfterFunc(wait, func() {
		fault.Recover("stream a row", func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			*timer = nil
			if f.streams[s.message.ID] == s {
				work()
			}
		})
	})
}

func stop(timer *time.Timer) {
	if timer != nil {
		timer.Stop()
	}
}

func (f *Feed) publish(message chat.Message) {
	message = message.Preview()
	message.Revision = f.number + 1
	event := chat.Event{SessionID: message.SessionID, Message: &message}
	if message.SidechainGroupID != "" {
		event.SidechainGroupID = &message.SidechainGroupID
	}
	f.emit(chat.OutputEvent, event)
}

// Page reads rows for a page, with streaming text as it now stands. See store.Page.
func (f *Feed) Page(sessionID string, seq int64, older, newer int) (chat.Page, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	page, err := f.store.Page(sessionID, seq, older, newer)
	page = f.withUnsaved(sessionID, page)
	for i, message := range page.Messages {
		if s := f.streams[message.ID]; s != nil {
			message = s.message
		}
		message.Revision = f.number
		page.Messages[i] = message.Preview()
	}
	return page, err
}

// DeleteAside erases an aside that has ended.
func (f *Feed) DeleteAside(sessionID, groupID string) error {
	f.mu.Lock()
	// The lock is not held while the store clears the words off the disk, which can be slow.
	unlock := sync.OnceFunc(f.mu.Unlock)
	defer unlock()
	return f.store.EraseAside(sessionID, groupID, func() {
		f.forgetRows(func(row chat.Message) bool { return row.SidechainGroupID == groupID })
		f.emit(chat.RemovedEvent, chat.Event{SessionID: sessionID, SidechainGroupID: &groupID})
		unlock()
	})
}
