package tests

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/tests/model"
)

func (p *page) eventsNamed(name chat.EventName) []receivedEvent {
	return slices.DeleteFunc(slices.Clone(p.events()), func(event receivedEvent) bool { return event.Name != name })
}

// asideEnd waits for the page to hear that an aside has ended.
func (p *page) asideEnd(groupID string) (end chat.Event) {
	p.rig.t.Helper()
	p.rig.until("the end of an aside", func() bool {
		for _, event := range p.eventsNamed(chat.AsideEndedEvent) {
			if *event.SidechainGroupID == groupID {
				end = event.Event
				return true
			}
		}
		return false
	})
	return end
}

func TestSendAsideReturnsOnceTheQuestionIsStored(t *testing.T) {
	r := settled(t)
	r.Model.On("why", model.Reply{Text: "Because.", Gate: "end"})
	id, err := r.window.SendAside(r.question("why"))
	must(t, err)
	rows, err := r.Store.Aside(r.id, id)
	must(t, err)
	wantEqual(t, "the question's state", rows[0].State, chat.Running)
	r.request("why")
	wantEqual(t, "ends while it runs", len(r.window.eventsNamed(chat.AsideEndedEvent)), 0)
	r.Model.Release("end")
	wantEqual(t, "its failure", r.window.asideEnd(id).Failure, nil)
}

func TestSameAsideIDAsksOnce(t *testing.T) {
	r := settled(t)
	question := r.question("why")
	question.ID = uuid.NewString()
	send := func() {
		id, err := r.window.SendAside(question)
		if id != question.ID || err != nil {
			t.Errorf("SendAside returned %q and %v", id, err)
		}
	}
	var together sync.WaitGroup
	for range 8 {
		together.Go(send)
	}
	together.Wait()
	r.window.asideEnd(question.ID)
	wantEqual(t, "ends", len(r.window.eventsNamed(chat.AsideEndedEvent)), 1)

	// Nor is it asked, or refused, after a restart and under a cap that it no longer fits.
	r.restart()
	r.setCap(0.000001)
	send()
	asides, err := r.window.Asides(r.id)
	must(t, err)
	wantEqual(t, "asides", len(asides), 1)
	wantEqual(t, "requests, with the main turn's", len(r.Model.Requests()), 2)

	question.ID = "../one"
	_, err = r.window.SendAside(question)
	wantRefusal(t, err, "UUID")
}

func TestLaterFailureGoesOnceToThePageThatAsked(t *testing.T) {
	r := settled(t)
	phone := r.openPage()
	r.Model.On("why", model.Reply{Status: 400})
	id, err := phone.SendAside(r.question("why"))
	must(t, err)
	failure := phone.asideEnd(id).Failure
	if failure == nil || failure.Message == "" {
		t.Fatalf("the failure is %+v", failure)
	}
	r.Backend.Close()
	wantEqual(t, "ends on the phone", len(phone.eventsNamed(chat.AsideEndedEvent)), 1)
	wantEqual(t, "ends in the window", len(r.window.eventsNamed(chat.AsideEndedEvent)), 0)
}

func TestRefusedAsideFailsItsCallAndNothingElse(t *testing.T) {
	r := settled(t)
	r.setCap(0.000001)
	_, err := r.window.SendAside(r.question("why"))
	if wantRefusal(t, err, "cap").Offer == nil {
		t.Error("the refusal has no offer")
	}
	r.Backend.Close()
	wantEqual(t, "ends", len(r.window.eventsNamed(chat.AsideEndedEvent)), 0)
}

func TestStalledPageHoldsUpNobodyAndIsToldToReload(t *testing.T) {
	r := settled(t)
	stalled := r.connect()
	writing := make(chan struct{})
	resume := make(chan struct{})
	written := make(chan chat.Event, 2*feed.MaxQueuedEvents)
	stall := sync.OnceFunc(func() {
		close(writing)
		<-resume
	})
	go stalled.connection.Deliver(func(event chat.Event) {
		stall()
		written <- event
	})
	must(t, r.window.RenameSession(r.id, "Stall here"))
	<-writing

	askFromStalled := func(text string) string {
		id, err := stalled.SendAside(r.question(text))
		must(t, err)
		r.row(text, func(row chat.Message) bool { return row.Text == text && row.State == chat.Done })
		r.Asides.Stop(id) // It returns once the end has been sent.
		return id
	}
	before := askFromStalled("before falling behind")
	for range 2 * feed.MaxQueuedEvents {
		r.Feed.Announce(chat.ReloadEvent, chat.Event{SessionID: r.id})
		r.window.events()
	}
	after := askFromStalled("after falling behind")
	r.turn("Still working")
	wantEqual(t, "reloads of the window", len(r.window.eventsNamed(chat.BehindEvent)), 0)

	// All that it still gets is the event it was stuck on, the ends of its own asides, and the word to reload.
	close(resume)
	<-written
	for _, id := range []string{before, after} {
		event := <-written
		if event.Name != chat.AsideEndedEvent || *event.SidechainGroupID != id {
			t.Fatalf("got %+v, want the end of %s", event, id)
		}
	}
	wantEqual(t, "the last event", (<-written).Name, chat.BehindEvent)
	must(t, r.window.RenameSession(r.id, "Caught up"))
	for event := range written {
		if event.Session != nil && event.Session.Title == "Caught up" {
			break
		}
	}
}

func TestRestartBeginsANewEpoch(t *testing.T) {
	r := newRig(t)
	epochOfRun := func(title string) string {
		start, err := r.window.Boot()
		must(t, err)
		must(t, r.window.RenameSession(r.id, title))
		wantEqual(t, "the events' epoch", r.window.events()[0].Epoch, start.Epoch)
		return start.Epoch
	}
	first := epochOfRun("First")
	r.restart()
	if epochOfRun("Second") == first {
		t.Error("two runs share an epoch")
	}
}

func TestViewBelongsToItsPage(t *testing.T) {
	r := newRig(t)
	phone := r.openPage()
	alert := func() (notifications int, unread bool) {
		r.Feed.Alert(r.id, "News")
		r.record(func() { notifications = len(r.alerts) })
		return notifications, r.session().Unread
	}
	r.View(r.id, true)
	must(t, phone.ViewSession("", true))
	notifications, unread := alert()
	wantEqual(t, "notifications while the window watches", notifications, 0)
	wantEqual(t, "unread while the window watches", unread, false)

	must(t, phone.ViewSession(r.id, false))
	r.View("", true)
	notifications, unread = alert()
	wantEqual(t, "notifications while the phone has no focus", notifications, 1)
	wantEqual(t, "unread while on the phone's screen", unread, false)

	phone.connection.Close()
	_, unread = alert()
	wantEqual(t, "unread once the phone has gone", unread, true)
}

func TestTwoPagesNeverOverwriteEachOthersTyping(t *testing.T) {
	r := newRig(t)
	phone := r.openPage()
	save := func(p *page, text string, revision int64) chat.SavedDraft {
		saved, err := p.SaveDraft(r.id, chat.Draft{Unsent: chat.Unsent{Text: text}, Revision: revision})
		must(t, err)
		return saved
	}
	first := save(r.window, "Typed in", 0)
	second := save(r.window, "Typed in the window", first.Revision)
	wantEqual(t, "the merge of a fresh save", second.Merged, nil)
	wantEqual(t, "the revision announced", phone.eventsNamed(chat.DraftEvent)[1].DraftRevision, second.Revision)

	r.restart()
	phone = r.openPage()
	stale := save(phone, "Typed on the phone", first.Revision)
	stored, err := r.window.Draft(r.id)
	must(t, err)
	for _, draft := range []chat.Draft{*stale.Merged, stored} {
		wantEqual(t, "the composer", draft.Text, "Typed in the window")
		wantEqual(t, "the shelf", draft.Shelf[0].Text, "Typed on the phone")
		wantEqual(t, "the revision", draft.Revision, stale.Revision)
	}
}

func TestProblemAtLaunchWaitsForTheFirstPage(t *testing.T) {
	r := newRig(t)
	r.window.connection.Close()
	r.Launch(r.Project + "/missing")
	window := r.openPage()
	for _, wantProblem := range []bool{true, false} {
		start, err := window.Boot()
		must(t, err)
		wantEqual(t, "whether "+start.Problem+" names the folder", strings.Contains(start.Problem, "missing"), wantProblem)
	}
}
