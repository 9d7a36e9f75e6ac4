package tests

import (
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func (r *rig) queued(text string) chat.Queued {
	r.t.Helper()
	queue, err := r.Store.Queue(r.id)
	must(r.t, err)
	for _, message := range queue {
		if message.Text == text {
			return message
		}
	}
	r.t.Fatalf("%q is not in the queue %+v", text, queue)
	return chat.Queued{}
}

func (r *rig) changeQueued(text string, change chat.QueueChange) {
	r.t.Helper()
	change.ID = r.queued(text).ID
	must(r.t, r.Sessions.ChangeQueued(r.id, change))
}

// wantPrompts waits for the session to rest, and compares all that the model was asked.
func (r *rig) wantPrompts(want ...string) {
	r.t.Helper()
	r.idle()
	var prompts []string
	for _, request := range r.Model.Requests() {
		prompts = append(prompts, strings.TrimSpace(request.Prompt))
	}
	wantEqual(r.t, "what the model was asked", strings.Join(prompts, "; "), strings.Join(want, "; "))
}

// working starts a turn that lasts until the gate "long" is released, and queues messages behind it.
func working(t *testing.T, queued ...string) *rig {
	r := newRig(t)
	r.Model.On("long", model.Reply{Text: "Wait", Gate: "long"})
	r.send("long")
	r.rowWith("Wait")
	for _, text := range queued {
		r.send(text)
	}
	return r
}

func TestMessageBeingEditedHoldsBackThoseBehindIt(t *testing.T) {
	r := working(t, "one", "two")
	r.changeQueued("one", chat.QueueChange{Action: chat.BeginEdit})
	r.Model.Release("long")
	r.idle()
	r.send("three")
	r.wantPrompts("long")
	r.changeQueued("one", chat.QueueChange{Action: chat.SaveEdit, Text: "first"})
	r.wantPrompts("long", "first", "two", "three")
}

func TestNothingGoesAfterAStopUntilTheUserSaysSo(t *testing.T) {
	r := working(t, "one", "two", "three")
	r.changeQueued("one", chat.QueueChange{Action: chat.BeginEdit})
	three := r.queued("three")
	must(t, r.Sessions.CancelQueued(r.id, three.ID))
	must(t, r.Sessions.Stop(r.id))
	r.idle()
	r.changeQueued("one", chat.QueueChange{Action: chat.CancelEdit})
	must(t, r.Sessions.RestoreQueued(r.id, three.ID))
	wantRefusal(t, r.Sessions.RestoreQueued(r.id, three.ID), "no longer")
	r.send("four")
	r.wantPrompts("long")
	for _, text := range []string{"one", "two", "three"} {
		r.changeQueued(text, chat.QueueChange{Action: chat.SendNow})
	}
	r.wantPrompts("long", "one", "two", "three", "four")
}

func TestCancelledMessageComesBackInItsPlace(t *testing.T) {
	r := working(t, "one", "two")
	one := r.queued("one")
	must(t, r.Sessions.CancelQueued(r.id, one.ID))
	must(t, r.Sessions.RestoreQueued(r.id, one.ID))
	r.Model.Release("long")
	r.wantPrompts("long", "one", "two")
}

func TestDestructiveCommandWithWordsRunsOnlyWhenConfirmed(t *testing.T) {
	r := newRig(t)
	r.turn("Remember OTTER")
	for _, text := range []string{"/clear is a route, why 404?", "/new users\ncan't sign in", "/reset fails", "/compact is a flag"} {
		r.turn(text)
		wantIn(t, r.request(text).Body, "OTTER")
		wantEqual(t, "the answer's author", r.last().Role, chat.Agent)
	}
	must(t, r.Sessions.SendCommand(r.id, "/clear otters", nil, 0))
	r.idle()
	r.turn("And now?")
	wantOut(t, r.request("And now?").Body, "OTTER")
}
