package tests

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// bill is what the scripted service charged for the requests whose last user text holds the given one.
func (r *rig) bill(text string, withOutput bool) (usd float64) {
	r.until("the requests to end", func() bool {
		usd = 0
		for _, request := range r.Model.Requests() {
			if !strings.Contains(request.Prompt, text) {
				continue
			}
			if !request.Ended {
				return false
			}
			if !withOutput {
				request.Usage.Output = 0
			}
			usd += request.Bill()
		}
		return true
	})
	return usd
}

func (r *rig) estimate(text string) chat.Estimate {
	r.t.Helper()
	estimate, err := r.Asides.Estimate(r.question(text))
	must(r.t, err)
	return estimate
}

// age makes the cache as old as given, for the app and, if that is past its life, for the service.
func (r *rig) age(by time.Duration) {
	r.Feed.Track(r.id, func(s *chat.Session) { s.Context.CachedAt -= by.Milliseconds() })
	if by > 5*time.Minute {
		r.Model.Forget()
	}
}

func wantNear(t testing.TB, what string, got, want, share float64) {
	t.Helper()
	if math.Abs(got-want) > share*want {
		t.Errorf("%s is %.5f, which is not within %.0f%% of %.5f", what, got, 100*share, want)
	}
}

// wantQuote allows an estimate a tenth of the bill, or half a cent where the bill is small.
func wantQuote(t testing.TB, estimate, bill float64) {
	t.Helper()
	wantNear(t, "the estimate", estimate, bill, max(0.1, 0.005/bill))
}

func (r *rig) stopALongAnswer() {
	r.Model.On("Main, at length", model.Reply{Text: filler(3000) + " Up to here.", Gate: "never"})
	r.send("Main, at length")
	r.rowWith("Up to here.")
	must(r.t, r.Sessions.Stop(r.id))
	r.idle()
}

func TestEstimateIsWithinATenthOfTheBill(t *testing.T) {
	compact := func(r *rig) {
		r.turn("/compact")
		r.rowWith("compacted")
		r.until("the size to be refined", func() bool { return r.session().Context.Sent < r.session().Context.Overhead() })
	}
	for name, scenario := range map[string]struct {
		change func(*rig)
		reason string
	}{
		"warm":                   {func(*rig) {}, ""},
		"cold":                   {func(r *rig) { r.age(6 * time.Minute) }, "cache expired"},
		"after compaction":       {compact, ""},
		"cold after compaction":  {func(r *rig) { compact(r); r.age(6 * time.Minute) }, "cache expired"},
		"after a model change":   {func(r *rig) { r.configure(func(c *chat.Choices) { c.Model = "sonnet" }) }, "model changed"},
		"after a restart":        {(*rig).restart, ""},
		"after a command":        {func(r *rig) { r.turn("/cost") }, ""},
		"after a long answer":    {func(r *rig) { r.Model.On("essay", model.Say(filler(9000))); r.turn("essay") }, ""},
		"after a stopped answer": {(*rig).stopALongAnswer, ""},
		"after a follow-up":      {func(r *rig) { r.Model.On("essay", model.Say(filler(3000))); r.ask("essay") }, ""},
		"after a change of mode": {func(r *rig) { r.configure(func(c *chat.Choices) { c.PermissionMode = "acceptEdits" }) }, ""},
	} {
		for size, tokens := range map[string]int{"short": 10, "long": 60_000} {
			t.Run(name+"/"+size, func(t *testing.T) {
				r := newRig(t)
				r.setCap(5)
				r.turn("Start " + filler(tokens))
				r.turn("Second")
				scenario.change(r)
				estimate := r.estimate("the question")
				wantEqual(t, "reason", estimate.Reason, scenario.reason)
				report := r.ask("the question")[0].Aside
				t.Logf("estimate %.5f, bill %.5f, %+v", *estimate.USD, r.bill("the question", false), report.Usage)
				wantQuote(t, *estimate.USD, r.bill("the question", false))
				wantNear(t, "the cost shown", *report.CostUSD, r.bill("the question", true), 0.001)
				wantEqual(t, "a miss", report.MissedCache, false)
			})
		}
	}
}

func TestEstimateDoesNotCountOnACacheThatMayBeVoid(t *testing.T) {
	for reason, change := range map[string]func(*rig){
		"cache about to expire": func(r *rig) { r.age(4*time.Minute + 45*time.Second) },
		"effort changed":        func(r *rig) { r.configure(func(c *chat.Choices) { c.Effort = "max" }) },
		"tools or CLI changed":  func(r *rig) { r.write(".claude/settings.json", `{"permissions":{"deny":["WebFetch"]}}`) },
		"not cached":            func(r *rig) { r.Model.NeverCache(); r.turn("Again") },
	} {
		t.Run(reason, func(t *testing.T) {
			r := newRig(t)
			r.turn("Start")
			warm := r.estimate("")
			change(r)
			cold := r.estimate("")
			wantEqual(t, "reason", cold.Reason, reason)
			if warm.WarmUntil <= chat.Now() || cold.WarmUntil != 0 || *cold.USD < 10**warm.USD {
				t.Errorf("warm is %+v at %f, and cold %+v at %f", warm, *warm.USD, cold, *cold.USD)
			}
			if reason == "not cached" {
				wantEqual(t, "a second figure", cold.LowPrice, "")
			} else {
				wantNear(t, "the second figure", *cold.LowUSD, *warm.USD, 0.001)
			}
		})
	}
}

func TestHourLongCacheIsPricedAsSuch(t *testing.T) {
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "CLAUDE_CODE_PROMPT_CACHE_TTL=1h") })
	r.turn("Start")
	r.Feed.Track(r.id, func(s *chat.Session) { s.Context.CachedAt -= (30 * time.Minute).Milliseconds() })
	wantEqual(t, "reason after half an hour", r.estimate("").Reason, "")
	r.age(time.Hour)
	estimate := r.estimate("why")
	r.ask("why")
	wantNear(t, "the estimate", *estimate.USD, r.bill("why", false), 0.1)
}

func TestSurprisingMissPricesTheProviderColdUntilAHit(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.Forget()
	wantEqual(t, "a miss", r.ask("first")[0].Aside.MissedCache, true)
	r.restart()
	r.id = r.newSession("claude").ID
	r.turn("Another session")
	wantEqual(t, "reason", r.estimate("").Reason, "the last aside missed the cache")
	wantEqual(t, "a miss", r.ask("second")[0].Aside.MissedCache, false)
	wantEqual(t, "reason after a hit", r.estimate("").Reason, "")
}

func TestUpgradeForgivesAMiss(t *testing.T) {
	r := newRig(t)
	r.wrapCLI("")
	r.turn("Start")
	r.Model.Forget()
	r.ask("first")
	r.wrapCLI("# a newer version")
	wantEqual(t, "reason", r.estimate("").Reason, "tools or CLI changed")
	r.turn("Again")
	wantEqual(t, "reason after a turn", r.estimate("").Reason, "")
}

func TestAsideOverCapWritesNothing(t *testing.T) {
	r := newRig(t)
	log := filepath.Join(r.Root, "starts")
	r.wrapCLI(`echo "$@" >> ` + log)
	starts := func() string {
		data, err := os.ReadFile(log)
		must(t, err)
		return string(data)
	}
	r.turn("Start " + filler(120_000))
	r.age(time.Hour)
	rows := len(r.rows())
	requests := len(r.Model.Requests())
	// Forks that wait under a higher cap, before and after, prove that the low one was seen and had time to act.
	r.setCap(5)
	r.intend(true)
	r.until("a fork under the first cap", func() bool { return strings.Contains(starts(), "--max-budget-usd 5") })
	r.setCap(0.5)
	r.until("the waiting fork to be dropped", func() bool { return len(r.forks()) == 0 })

	refusal := wantRefusal(t, r.Asides.Ask(r.question("why")))
	estimate := r.estimate("why")
	wantEqual(t, "message", refusal.Message,
		"This aside would cost about "+chat.Dollars(*estimate.USD)+" just to re-read this conversation, which is over your $0.50 aside cost cap.")
	wantEqual(t, "setting", refusal.Setting, "asideCostCapUsd")
	wantEqual(t, "over the cap", estimate.OverCap, true)
	r.setCap(6)
	r.until("a fork under the last cap", func() bool { return strings.Contains(starts(), "--max-budget-usd 6") })
	wantEqual(t, "rows", len(r.rows()), rows)
	wantEqual(t, "requests", len(r.Model.Requests()), requests)
	wantOut(t, starts(), "--max-budget-usd 0.5")
	r.intend(false)
	r.setCap(0.5)

	wantIn(t, refusal.Offer.Label, "Ask Sonnet 5.6 for about $0.3")
	must(t, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "cheaper", Model: refusal.Offer.Model}))
	wantEqual(t, "model asked", r.request("cheaper").Model, "claude-sonnet-5-6")
	if report := r.aside("cheaper")[0].Aside; report.Model != "Sonnet 5.6" || !report.OtherModel || *report.CostUSD > 0.5 {
		t.Errorf("the report is %+v", report)
	}

	r.Model.On("anyway", model.Reply{Endless: true})
	must(t, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "anyway", AcceptedUSD: refusal.Offer.EstimateUSD}))
	wantNear(t, "the bill", r.bill("anyway", true), refusal.Offer.EstimateUSD+0.5, 0.2)
	r.age(time.Hour)
	wantRefusal(t, r.Asides.Ask(r.question("and again")), "over your $0.50")
}

func TestAsideRunsWhereItsCostCannotBeProven(t *testing.T) {
	r := newRig(t)
	r.turn("Start " + filler(120_000))
	r.age(time.Hour)
	r.setCap(0)
	wantEqual(t, "state with no cap", r.ask("uncapped")[0].State, chat.Done)

	r.setCap(0.0001)
	r.configure(func(c *chat.Choices) { c.Model = "house-model" })
	rows := r.ask("unpriced")
	if rows[0].Aside.CostUSD != nil || rows[1].Role != chat.Agent {
		t.Errorf("the rows are:\n%s", r.dump())
	}
}

func TestOrdinaryAnswerIsNeverCutShort(t *testing.T) {
	r := newRig(t)
	r.turn("Start " + filler(50_000))
	r.age(time.Hour)
	r.setCap(*r.estimate("explain").USD * 1.001)
	answer := filler(1990) + "END."
	r.Model.On("explain", model.Say(answer))
	wantEqual(t, "the answer is whole", r.ask("explain")[1].Text == answer, true)
}

func TestBudgetGoneBeforeAnyAnswerIsARefusal(t *testing.T) {
	r := newRig(t)
	r.setCap(0.05)
	r.write("project/big.txt", filler(4000))
	r.turn("Start")
	r.Model.On("silent loop", model.Call("Bash", "command", "cat big.txt"))
	refusal := wantRefusal(t, r.Asides.Ask(r.question("silent loop")),
		"Aside exceeded the $0.05 cost cap before answering. Raise it in Settings → Sessions → Aside cost cap")
	wantEqual(t, "setting", refusal.Setting, "asideCostCapUsd")
	wantIn(t, r.aside("silent loop")[1].Text, "The aside couldn't be completed. It ", "$0.05 cost cap")
}

func TestSessionSpendIsTheServicesBill(t *testing.T) {
	r := newRig(t)
	r.Model.On("Use tools", model.Call("Bash", "command", "ls"), model.Say("Listed."))
	r.turn("Use tools " + filler(5000))
	r.ask("side one")
	r.restart()
	r.turn("/compact")
	r.turn("More")
	r.ask("side two")
	wantNear(t, "the spend", r.session().SpendUSD, r.bill("", true), 0.001)
	wantNear(t, "the asides' spend", r.session().AsideSpendUSD, r.bill("side one", true)+r.bill("side two", true), 0.001)
}

func TestStoppedAnswerCostsWhatItHadWritten(t *testing.T) {
	r := newRig(t)
	// One long answer shows how the model counts.
	r.Model.On("Start", model.Say(filler(4000)))
	r.turn("Start")
	r.Model.On("Aside, at length", model.Reply{Text: filler(3000) + " So far.", Gate: "never"})
	outcome := r.asking("Aside, at length")
	r.Asides.Stop(r.rowWith("So far.").SidechainGroupID)
	must(t, outcome())
	wantNear(t, "the asides' spend", r.session().AsideSpendUSD, r.bill("Aside, at length", true), 0.02)
	wantEqual(t, "marked as an estimate", r.aside("Aside, at length")[0].Aside.Estimated, true)

	r.stopALongAnswer()
	wantNear(t, "the spend", r.session().SpendUSD, r.bill("", true), 0.02)
}

func TestFastModeIsEstimatedAndShownAtTwiceTheRate(t *testing.T) {
	r := newRig(t)
	r.Model.On("", model.Reply{Text: "Quickly.", Speed: "fast"})
	r.turn("Start")
	estimate := r.estimate("why")
	cost := *r.ask("why")[0].Aside.CostUSD
	wantNear(t, "the estimate", *estimate.USD, r.bill("why", false), 0.1)
	wantNear(t, "the cost shown", cost, r.bill("why", true), 0.001)
}
