package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sample"
)

// billSince is what the scripted service charged for all requests after the first so many.
func (r *rig) billSince(count int) (usd float64) {
	r.until("the requests to end", func() bool {
		usd = 0
		for _, request := range r.Model.Requests()[count:] {
			if !request.Ended {
				return false
			}
			usd += request.Bill()
		}
		return true
	})
	return usd
}

// askWithinCap runs an aside, which may fail, and checks its bill against the cap and against the cost that it shows.
func (r *rig) askWithinCap(question chat.SideQuestion) (rows []chat.Message, err error) {
	r.t.Helper()
	before := len(r.Model.Requests())
	limit := r.Feed.Settings().AsideCostCapUSD + question.AcceptedUSD
	err = r.Asides.Ask(question)
	rows = r.aside(question.Text)
	bill := r.billSince(before)
	report := rows[0].Aside
	r.t.Logf("the bill is %.3f times the cap; %.3f times the bill is shown; estimated: %v", bill/limit, *report.CostUSD/bill, report.Estimated)
	if bill > 1.1*limit {
		for _, request := range r.Model.Requests()[before:] {
			r.t.Logf("bounded at %d: %+v", request.MaxTokens, request.Usage)
		}
		r.t.Errorf("the bill is $%.3f under a cap of $%.3f", bill, limit)
	}
	if report.Estimated {
		wantNear(r.t, "the estimated cost shown", *report.CostUSD, bill, 0.25)
	} else {
		wantNear(r.t, "the cost shown", *report.CostUSD, bill, 0.02)
	}
	return rows, err
}

func saying(text string, reply model.Reply) model.Reply {
	reply.Text = text
	return reply
}

func TestRunawayEndsWithinATenthOverTheCap(t *testing.T) {
	loop := saying("Looking again.", model.Call("Bash", "command", "cat big.txt"))
	dense := saying("Looking again.", model.Call("Bash", "command", "cat dense.txt"))
	endless := model.Reply{Endless: true}
	for name, replies := range map[string][]model.Reply{
		"answer":            {endless},
		"slow answer":       {{Endless: true, Chunk: 200, PauseMillis: 1}},
		"tool loop":         {loop},
		"dense tool output": {dense},
		"tools then prose":  {loop, endless},
		"hidden thinking":   {loop, {Hidden: 1 << 30, PauseMillis: 2}},
		"silent thinking":   {loop, {Hidden: 1 << 30, Silent: true, PauseMillis: 2}},
		"late usage":        {{Endless: true, LateUsage: true}},
	} {
		for _, limit := range []float64{0.1, 0.5, 3} {
			t.Run(name+"/"+chat.Dollars(limit), func(t *testing.T) {
				r := newRig(t)
				r.setCap(limit)
				r.write("project/big.txt", filler(7000))
				r.write("project/dense.txt", strings.Repeat("a[i]=b(0x1f,c);\n", 500))
				r.turn("Start")
				r.Model.On("runaway", replies...)
				rows, err := r.askWithinCap(r.question("runaway"))
				must(t, err)
				wantEqual(t, "the kept answer's author", rows[1].Role, chat.Agent)
				wantIn(t, rows[2].Text, "The aside hit a snag, but the answer above was kept. ", chat.Dollars(limit))
			})
		}
	}
}

func TestCapHoldsWhenTheInputIsCheaperOrDearerThanExpected(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"cheaper": func(r *rig) { r.write(".claude/settings.json", `{"env":{"HARMLESS":"1"}}`) },
		"dearer":  func(r *rig) { r.Model.Forget() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.turn("Start " + filler(20_000))
			change(r)
			r.Model.On("runaway", model.Reply{Endless: true, Chunk: 100, PauseMillis: 1})
			_, err := r.askWithinCap(r.question("runaway"))
			must(t, err)
		})
	}
}

func TestMentionedFilesArePricedAsTheyAreSent(t *testing.T) {
	r := newRig(t)
	question := "Compare"
	for i := range 20 {
		r.write(fmt.Sprintf("project/file%d.ts", i), strings.Repeat(fmt.Sprintf("const value%d = read(next);\n", i), 1500))
		question += fmt.Sprintf(" @file%d.ts", i)
	}
	r.write("project/a plan.md", "first\nWOMBAT\nthird\n")
	r.write("project/.env", "TOKEN=HUSHED")
	r.write("project/.claude/settings.json", `{"permissions":{"deny":["Read(.env)"]}}`)
	r.write("project/shot.png", string(sample.PNG(2880, 1800)))
	r.turn("Start")
	wantRefusal(t, r.Asides.Ask(r.question(question)), "mostly to read the question and its files", "over your $0.50")
	wantEqual(t, "requests", len(r.Model.Requests()), 1)

	question = `See @file1.ts, @./file1.ts @file2.ts @"a plan.md#L2" @shot.png @.env and @nothing.`
	estimate := r.estimate(question)
	_, err := r.askWithinCap(r.question(question))
	must(t, err)
	sent := r.request("See @")
	wantNear(t, "the estimate", *estimate.USD, r.bill("See @", false), 0.15)
	wantEqual(t, "the last text", strings.TrimSpace(sent.Prompt), question)
	wantEqual(t, "lines of the file", strings.Count(sent.Body, "const value1 "), 1500)
	wantIn(t, sent.Body, "WOMBAT", `"type":"image"`)
	wantOut(t, sent.Body, "HUSHED", `first\nWOMBAT`)
}

func TestPagesAndPicturesArePricedInQuestionsAndToolResults(t *testing.T) {
	r := newRig(t)
	paper := r.write("project/paper.pdf", string(sample.PDF(60)))
	r.turn("Start")
	question := r.question("Summarise")
	question.AttachmentIDs = []string{r.attach("paper.pdf", append([]byte("%PDF-2.0"), sample.PDF(60)[8:]...))}
	wantRefusal(t, r.Asides.Ask(question), "would cost about $0.7")

	question.AttachmentIDs = []string{r.attach("shot.png", sample.PNG(2880, 1800))}
	estimate, err := r.Asides.Estimate(question)
	must(t, err)
	must(t, r.Asides.Ask(question))
	wantNear(t, "the estimate", *estimate.USD, r.bill("Summarise", false), 0.05)

	r.Model.On("Read the paper", model.Call("Read", "file_path", paper), model.Say("It is long."))
	rows, err := r.askWithinCap(r.question("Read the paper"))
	refusal := wantRefusal(t, err, "next step would have brought its cost to about $0.7", "stopped at $0.00")
	wantOut(t, refusal.Message+rows[1].Text, "exceeded")
	again := r.question("Read the paper again")
	again.AcceptedUSD = rows[0].Aside.HigherCap.EstimateUSD
	wantEqual(t, "what the pop-up offers", refusal.Offer.EstimateUSD, again.AcceptedUSD)
	rows, err = r.askWithinCap(again)
	must(t, err)
	wantEqual(t, "the answer", rows[1].Text, "It is long.")
}

func TestWhatCannotBeMeteredIsDeniedUnderACap(t *testing.T) {
	r := newRig(t)
	r.write("project/.claude/skills/dig/SKILL.md", "---\ndescription: Digs\ncontext: fork\n---\nDELEGATED digging")
	r.write("project/.claude/skills/dear/SKILL.md", "---\ndescription: Dear\nmodel: fable\n---\nDELEGATED thinking")
	r.write("project/.claude/skills/plain/SKILL.md", "---\ndescription: Plain\n---\nPlain advice")
	r.turn("Start")
	agent := model.Call("Agent", "description", "dig", "prompt", "DELEGATED work", "subagent_type", "general-purpose", "model", "sonnet")
	agent.Tools = append(agent.Tools, agent.Tools[0], agent.Tools[0])
	r.Model.On("DELEGATED", model.Say(filler(3000)))
	for name, call := range map[string]model.Reply{"agents": agent, "forked skill": model.Call("Skill", "skill", "dig"), "dearer skill": model.Call("Skill", "skill", "dear")} {
		r.Model.On("Try "+name, call, model.Say("I did it myself."))
		rows, err := r.askWithinCap(r.question("Try " + name))
		must(t, err)
		wantIn(t, r.steps(rows[0])[0].Tool.Output, "Do the work yourself")
		wantEqual(t, "the answer", rows[1].Text, "I did it myself.")
	}
	for _, request := range r.Model.Requests() {
		wantOut(t, request.Prompt, "DELEGATED")
	}
	r.Model.On("Try a plain skill", model.Call("Skill", "skill", "plain"))
	r.ask("Try a plain skill")
	r.request("Plain advice")

	r.setCap(0)
	before := len(r.Model.Requests())
	report := r.ask("Try agents with no cap")[0].Aside
	wantIn(t, r.request("DELEGATED work").Model, "sonnet")
	wantNear(t, "the cost shown", *report.CostUSD, r.billSince(before), 0.02)
}

func TestAdvisorIsCountedInTheMainThreadAndOffUnderACap(t *testing.T) {
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "CLAUDE_CODE_ENABLE_EXPERIMENTAL_ADVISOR_TOOL=1") })
	r.write(".claude/settings.json", `{"advisorModel":"opus"}`)
	r.Model.On("", model.Reply{Advise: true, Text: "Advised."})
	r.turn("Start")
	wantEqual(t, "the main thread's advisor", r.request("Start").Advisor, "claude-opus-5-6")
	wantNear(t, "the spend", r.session().SpendUSD, r.billSince(0), 0.001)
	wantEqual(t, "reason", r.estimate("why").Reason, "the advisor is off in asides")
	_, err := r.askWithinCap(r.question("why"))
	must(t, err)
	wantEqual(t, "the aside's advisor", r.request("why").Advisor, "")
	wantIn(t, r.request("why").Body, "Work it out yourself")
}

func TestWebSearchesAreCountedAndHeldToTheCap(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"permissions":{"allow":["WebSearch"]}}`)
	search := model.Call("WebSearch", "query", "parsers")
	r.Model.On("Look it up", search, model.Say("Found."))
	r.Model.On("Perform a web search", model.Reply{Searches: 8, Text: "Some pages."})
	r.turn("Look it up")
	wantEqual(t, "searches", r.request("Perform a web search").Searches, 8)
	wantNear(t, "the spend", r.session().SpendUSD, r.billSince(0), 0.001)

	many := model.Reply{}
	for range 9 {
		many.Tools = append(many.Tools, search.Tools...)
	}
	r.Model.On("Search widely", many, many, many, many, many, many, model.Say("Enough."))
	rows, err := r.askWithinCap(r.question("Search widely"))
	must(t, err)
	steps := r.steps(rows[0])
	wantIn(t, steps[len(steps)-1].Tool.Output, "past its cost cap")
	if *rows[0].Aside.CostUSD < 0.16 {
		t.Errorf("fewer than two searches ran: %+v", rows[0].Aside.Usage)
	}
}

func TestRetriesAreHeldToTheCap(t *testing.T) {
	endless := &model.Reply{Endless: true, Chunk: 100, PauseMillis: 1}
	for name, reply := range map[string]model.Reply{
		"an error in the stream":     {Text: filler(20_000), Overload: true, Retried: endless},
		"a dropped connection":       {Text: filler(12_000), Cut: true, Retried: endless},
		"dropped after its thinking": {Hidden: 12_000, PauseMillis: 1, Text: "So", Cut: true, Retried: endless},
		"dropped every time":         {Text: filler(3000), Cut: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.turn("Start")
			r.Model.On("why", reply)
			rows, err := r.askWithinCap(r.question("why"))
			must(t, err)
			wantEqual(t, "marked as an estimate", rows[0].Aside.Estimated, true)
			if requests := len(r.Model.Requests()) - 1; requests > 5 {
				t.Errorf("there were %d requests", requests)
			}
		})
	}
}

// An aside interrupts its fork as well, and usually in time, which would hide a hold that did nothing.
func TestHeldForkCanSendNothingThatCosts(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("why", model.Reply{Thinking: "Hmm.", Text: "So", Cut: true})
	ready, err := r.Accounts.Open("claude")
	must(t, err)
	events := make(chan engine.Event, 1000)
	plan := engine.ForkPlan{Launch: engine.Launch{Folder: r.Project, ConversationID: r.session().ConversationID}, Note: "A note."}
	fork, err := ready.Engine.(engine.Forker).Fork(t.Context(), plan, func(event engine.Event) { events <- event })
	must(t, err)
	defer fork.Close(true)
	must(t, fork.Ask(engine.Question{Input: engine.Input{Text: "why"}}))
	for ended := false; !ended; {
		switch (<-events).(type) {
		case engine.Billed:
			fork.HoldRequests()
		case engine.TurnEnded:
			ended = true
		}
	}
	wantEqual(t, "the bill after the first response", r.billSince(2), 0)
	wantEqual(t, "the next request's status", r.Model.Requests()[2].Status, 400)
}

func TestLongAnswerIsWholeAfterADroppedConnection(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	resumed := &model.Reply{Text: filler(3000) + "THE END", Chunk: 10, PauseMillis: 3}
	r.Model.On("why", model.Reply{Thinking: "Hmm.", Text: "So", Cut: true, Retried: resumed})
	rows, err := r.askWithinCap(r.question("why"))
	must(t, err)
	wantIn(t, rows[len(rows)-1].Text, "THE END")
}

func TestAsideStoppedBeforeItsResponseShowsWhatItsRequestCost(t *testing.T) {
	r := newRig(t)
	r.turn("Start " + filler(50_000))
	r.age(time.Hour)
	r.Model.On("why", model.Reply{Text: "Because.", Unanswered: true, Gate: "never"})
	outcome := r.asking("why")
	r.request("why")
	r.Asides.Stop(r.aside("why")[0].SidechainGroupID)
	must(t, outcome())
	report := r.aside("why")[0].Aside
	wantEqual(t, "marked as an estimate", report.Estimated, true)
	wantNear(t, "the cost shown", *report.CostUSD, r.bill("why", true), 0.02)
}

func TestRetriedAnswerReplacesTheOneThatBrokeOff(t *testing.T) {
	right := &model.Reply{Text: "No, it is not safe."}
	for name, reply := range map[string]model.Reply{
		"dropped":                {Text: "Yes, it is safe to", Cut: true, Retried: right},
		"dropped after thinking": {Thinking: "Hmm.", Text: "Yes, it is safe to", Cut: true, Retried: right},
		"overloaded":             {Text: "Yes, it is safe to", Overload: true, Retried: right},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.setCap(0)
			r.Model.On("safe?", reply)
			r.turn("Main: is it safe?")
			wantEqual(t, "the aside's answer", r.ask("Aside: is it safe?")[1].Text, right.Text)
			wantEqual(t, "right answers", strings.Count(r.dump(), right.Text), 2)
			wantOut(t, r.dump(), "Yes, it is")
			wantNear(t, "the spend", r.session().SpendUSD, r.billSince(0), 0.01)
		})
	}
}

func TestHiddenThinkingIsShownAndMetered(t *testing.T) {
	r := newRig(t)
	r.Model.On("Ponder", model.Reply{Hidden: 5000, Gate: "never"})
	r.send("Ponder here")
	r.until("the main thread to think", func() bool { return r.session().Activity == "Thinking…" && r.session().ActivitySince > 0 })
	outcome := r.asking("Ponder aside")
	question := r.row("the aside to think", func(row chat.Message) bool { return row.Aside != nil && row.Aside.Activity == "Thinking…" })
	r.until("the thinking to be metered", func() bool { return r.session().AsideSpendUSD > 0.1 })
	r.Asides.Stop(question.SidechainGroupID)
	must(t, outcome())
	report := r.aside("Ponder aside")[0].Aside
	wantNear(t, "the cost shown", *report.CostUSD, r.bill("Ponder aside", true), 0.02)
	wantEqual(t, "marked as an estimate", report.Estimated, true)
}

func TestCacheHitsCountWhenTheyAreReportedLate(t *testing.T) {
	r := newRig(t)
	r.Model.On("", model.Reply{Text: "Fine.", LateUsage: true})
	r.turn("Start " + filler(130_000))
	r.Model.On("Second", model.Reply{Text: "Working.", LateUsage: true, Gate: "main"})
	r.send("Second")
	r.rowWith("Working.")
	wantEqual(t, "reason during a turn", r.estimate("why").Reason, "")
	r.Model.Release("main")
	r.idle()
	wantNear(t, "the spend", r.session().SpendUSD, r.billSince(0), 0.001)
	r.Model.On("why", model.Reply{Text: filler(4000), LateUsage: true})
	rows, err := r.askWithinCap(r.question("why"))
	must(t, err)
	wantEqual(t, "rows", len(rows), 2)
	wantEqual(t, "a miss", rows[0].Aside.MissedCache, false)
}

func TestWholeAnswerNearTheCapIsNoSnag(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("essay", model.Say(filler(25_000)))
	rows, err := r.askWithinCap(r.question("essay"))
	must(t, err)
	if *rows[0].Aside.CostUSD < 0.5 || len(rows) != 2 {
		t.Errorf("at $%.3f, the rows are:\n%s", *rows[0].Aside.CostUSD, r.dump())
	}
}

func TestTextIsSizedAsEachModelCountsIt(t *testing.T) {
	for _, id := range []string{"claude-opus-5-6", "claude-sonnet-4-5"} {
		t.Run(id, func(t *testing.T) {
			r := newRig(t)
			r.configure(func(c *chat.Choices) { c.Model = id })
			r.turn("Start")
			code := strings.Repeat("if (nodes[index].kind === wanted) return parse(nodes, index);\n", 1500)
			before := r.estimate("Explain " + code)
			r.turn("Here is some code " + code)
			question := "Explain " + code
			after := r.estimate(question)
			r.ask(question)
			counted := float64(model.Tokens(id, code))
			wantNear(t, "its size by the maker's figure", float64(before.Tokens-r.request("Start").Usage.Prompt()), counted, 0.15)
			wantNear(t, "the request's size once corrected", float64(after.Tokens), float64(r.request("Explain").Usage.Prompt()), 0.03)
		})
	}
}

func TestCheaperOfferIsNeverTheSameModel(t *testing.T) {
	r := newRig(t)
	r.Model.On("Start", model.Reply{Text: "Quickly.", Speed: "fast"})
	r.turn("Start " + filler(50_000))
	r.age(time.Hour)
	wantEqual(t, "the offer", wantRefusal(t, r.Asides.Ask(r.question("why"))).Offer.Model, "claude-sonnet-5-6")
}

func TestCompactingAfterAResumeDoesNotBillThePastAgain(t *testing.T) {
	for name, filter := range map[string]string{"the totals are known": "", "they never come": `s/"get_usage"/"get_nothing"/`} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.turn("Start " + filler(100_000))
			r.turn("Second")
			r.Backend.Close()
			cli := filepath.Join(r.Bin, "claude")
			pinned, err := os.Readlink(cli)
			must(t, err)
			must(t, os.Remove(cli))
			r.write(cli, "#!/bin/bash\nexec "+pinned+` "$@" < <(sed -u '`+filter+`')`+"\n")
			r.open()
			r.turn("/compact")
			tolerance := 0.05
			if filter != "" {
				tolerance = 0.1 // The compaction is then priced by its size, which is an estimate.
			}
			wantNear(t, "the spend", r.session().SpendUSD, r.billSince(0), tolerance)
		})
	}
}

func TestBlockedQuestionSaysWhy(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"if grep -q payroll; then echo 'Not about salaries' >&2; exit 2; fi"}]}]}}`)
	r.turn("Start")
	err := r.Asides.Ask(r.question("What is in payroll?"))
	wantIn(t, fmt.Sprint(err), "Not about salaries")
	wantIn(t, r.aside("What is in payroll?")[1].Text, "The aside couldn't be completed.", "Not about salaries")
}

func TestSmallCapIsWrittenExactly(t *testing.T) {
	r := newRig(t)
	r.turn("Start " + filler(55_000))
	usd := *r.estimate("why").USD
	limit := float64(int(usd*1000)) / 1000
	r.setCap(limit)
	estimate := r.estimate("why")
	wantEqual(t, "the cap", estimate.Cap, fmt.Sprint("$", limit))
	var shown float64
	_, err := fmt.Sscanf(estimate.Price, "$%f", &shown)
	must(t, err)
	if !estimate.OverCap || shown <= limit {
		t.Errorf("%s is shown beside a cap of %s", estimate.Price, estimate.Cap)
	}
}
