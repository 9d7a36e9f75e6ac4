package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func written(request model.Request) int { return request.Usage.Prompt() - request.Usage.CacheRead }

func TestSecondAsideOnAColdConversationCostsATenthOfTheFirst(t *testing.T) {
	for name, setup := range map[string]func(*rig){
		"five minutes": func(*rig) {},
		"an hour":      func(r *rig) { r.Environ = append(r.Environ, "CLAUDE_CODE_PROMPT_CACHE_TTL=1h") },
		"older model":  func(r *rig) { r.Environ = append(r.Environ, "ANTHROPIC_MODEL=claude-sonnet-4-5") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, setup)
			r.write("project/notes.txt", "A note.")
			r.turn("Start " + filler(150_000))
			r.age(2 * time.Hour)
			r.setCap(0.3)
			first := r.question("first, about @notes.txt")
			first.AcceptedUSD = wantRefusal(t, r.Asides.Ask(first), "over your $0.30").Offer.EstimateUSD
			must(t, r.Asides.Ask(first))
			for _, text := range []string{"second", "third"} {
				estimate := r.estimate(text)
				wantEqual(t, "reason", estimate.Reason, "")
				r.ask(text)
				share := r.bill(text, true) / r.bill("first", true)
				t.Logf("the %s costs %.3f of the first", text, share)
				if share > 0.1 {
					t.Errorf("the %s costs %.2f of the first", text, share)
				}
				wantNear(t, "the estimate", *estimate.USD, r.bill(text, false), 0.1)
				r.restart()
			}
		})
	}
}

func TestFollowUpWritesOnlyWhatIsNew(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("Question", model.Say(filler(3000)))
	for i := 1; i <= 23; i++ {
		text := fmt.Sprintf("Question %d?", i)
		estimate := r.estimate(text)
		r.ask(text)
		request := r.request(text)
		t.Logf("%s wrote %d tokens, was quoted $%.3f, and cost $%.3f", text, written(request), *estimate.USD, r.bill(text, false))
		wantNear(t, "the estimate of "+text, *estimate.USD, r.bill(text, false), 0.2)
		// The 22nd would be told of 21, so it starts again with the newest.
		most := 3200
		if i == 22 {
			most = 16_000
		}
		if written(request) > most {
			t.Errorf("%s wrote %d tokens", text, written(request))
		}
	}
	wantIn(t, r.request("Question 21?").Body, "Question 1?", "Question 20?")
	wantIn(t, r.request("Question 23?").Body, "Question 22?")
	wantOut(t, r.request("Question 23?").Body, "Question 1?")
}

func TestManyEarlierAsidesDoNotPushTheConversationOutOfReach(t *testing.T) {
	r := newRig(t)
	r.Model.On("Start", model.Reply{Gate: "first", Tools: model.Call("Bash", "command", "true").Tools}, model.Say("Done."))
	r.send("Start " + filler(50_000))
	r.until("the first response", func() bool { return r.session().Context.Sent > 0 })
	for i := range 20 {
		r.ask(fmt.Sprintf("Question %d?", i))
	}
	r.Model.Release("first")
	r.idle()
	r.ask("And now?")
	wantIn(t, r.request("And now?").Body, "Question 0?", "Question 19?")
	if tokens := written(r.request("And now?")); tokens > 2000 {
		t.Errorf("it wrote %d tokens", tokens)
	}
}

func TestLongEarlierAsideAddsLittleAndIsNamed(t *testing.T) {
	r := newRig(t)
	r.setCap(1)
	r.turn("Start")
	r.Model.On("PASTE", model.Say(filler(9000)))
	r.ask("PASTE " + filler(95_000) + " THE END")
	r.setCap(0.02)
	wantEqual(t, "what the price is for", r.estimate("tiny").Mostly, "the earlier asides")
	wantRefusal(t, r.Asides.Ask(r.question("tiny")), "mostly to read the earlier asides")
	r.setCap(0.5)
	r.ask("tiny")
	wantIn(t, r.request("tiny").Body, "PASTE", "THE END")
	if bill := r.bill("tiny", true); bill > 0.05 {
		t.Errorf("a tiny question cost $%.2f", bill)
	}
}

func TestRejectedCacheMarkIsDroppedAndRemembered(t *testing.T) {
	r := newRig(t)
	r.Model.LimitMarks(3)
	r.turn("Start")
	rejected := func() (count int) {
		for _, request := range r.Model.Requests() {
			if request.Status != 0 {
				count++
			}
		}
		return count
	}
	rows := r.ask("first")
	wantEqual(t, "state", rows[0].State, chat.Done)
	wantEqual(t, "rows", len(rows), 2)
	before := rejected()
	if before == 0 {
		t.Fatal("no mark was tried")
	}
	r.restart()
	estimate := r.estimate("second")
	r.ask("second")
	wantEqual(t, "rejected requests", rejected(), before)
	wantEqual(t, "marks", strings.Count(r.request("second").Body, `"cache_control"`), 3)
	wantNear(t, "the estimate", *estimate.USD, r.bill("second", false), 0.1)
}
