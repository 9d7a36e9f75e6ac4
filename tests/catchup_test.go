package tests

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func TestImportedSessionGoesBackAndForth(t *testing.T) {
	r := echoing(t, "one", "two", "three", "four", "five", "six")
	c := r.terminal().say("one", "--model=sonnet", "--permission-mode=acceptEdits")
	wantEqual(t, "the choices", c.bring().Choices, chat.Choices{Model: "sonnet", Effort: r.request("one").Get("output_config.effort").Str})
	c.say("two")
	r.View(r.id, true)
	wantEqual(t, "the story after a look", r.story(), exchanges("one", "two"))

	before := c.say("three").text()
	r.turn("four")
	wantEqual(t, "the story after a send", r.story(), exchanges("one", "two", "three", "four"))
	wantEqual(t, "the model", r.request("four").Model, r.request("one").Model)
	r.until("the turn to be written", func() bool { return strings.Contains(c.text(), "Re four") })
	wantEqual(t, "the transcript was appended to", strings.HasPrefix(c.text(), before), true)

	// Our process is still there, and has not read this.
	c.say("five")
	wantIn(t, r.request("five").Body, "Re four")
	r.turn("six")
	wantIn(t, r.request("six").Body, "Re five")
	r.restart()
	r.wantStory(exchanges("one", "two", "three", "four", "five", "six"))
	wantEqual(t, "the conversation", r.session().ConversationID, c.id)
}

func TestResumeCommandTakesOurSessionToATerminalAndBack(t *testing.T) {
	r := echoing(t, "here", "there", "back")
	r.Project = filepath.Dir(r.write(`it's "$(touch pwned)" \ 日本;/file`, ""))
	r.id = r.newSession(r.session().Provider).ID
	_, err := r.Imports.ResumeCommand(r.id)
	wantRefusal(t, err, "Send a message first")
	r.turn("here")
	r.until("the turn to be written", func() bool { return strings.Contains(r.ownTerminal().text(), "Re here") })
	command, err := r.Imports.ResumeCommand(r.id)
	must(t, err)
	shell := exec.Command("sh", "-c", command+" -p there")
	shell.Dir, shell.Env = r.Home, r.Environ
	must(t, shell.Run())
	wantIn(t, r.request("there").Body, "Re here")

	r.ask("an aside")
	wantEqual(t, "the story after an aside", r.story(), exchanges("here", "there"))
	r.turn("back")
	wantIn(t, r.request("back").Body, "Re there")
	r.wantStory(exchanges("here", "there", "back"))
	wantEqual(t, "the sessions to import", len(r.conversations()), 0)
}

func TestCatchingUpNeverRepeatsOurOwnRows(t *testing.T) {
	crash := func(r *rig) { r.Feed.Track(r.id, func(s *chat.Session) { s.Tip = "" }) }
	for name, ending := range map[string]func(*rig){
		"a command":    func(r *rig) { r.turn("/cost") },
		"a compaction": func(r *rig) { r.turn("/compact") },
		"a clear":      func(r *rig) { r.turn("/clear") },
		"a model":      func(r *rig) { r.configure(func(c *chat.Choices) { c.Model = "sonnet" }); r.turn("/cost") },
		"a failure":    func(r *rig) { r.Model.On("fail", model.Reply{Status: 403, Error: "no"}); r.turn("fail") },
		"a crash":      crash,
		"a new seed":   func(r *rig) { r.restart(); r.expire(); r.turn("again"); crash(r) },
		"a stop": func(r *rig) {
			r.Model.On("slow", model.Reply{Text: "Partly", Gate: "never"})
			r.send("slow")
			r.rowWith("Partly")
			must(r.t, r.Sessions.Stop(r.id))
			r.idle()
		},
		"a continued aside": func(r *rig) {
			session, err := r.Sessions.Continue(r.id, r.ask("aside")[0].SidechainGroupID)
			must(r.t, err)
			r.id = session.ID
			crash(r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := echoing(t, "first", "elsewhere")
			r.turn("first")
			ending(r)
			ours := r.story()
			r.restart()
			r.wantStory(ours)
			r.ownTerminal().say("elsewhere")
			r.wantStory(ours, exchanges("elsewhere"))
		})
	}
}

func TestSendForksAConversationThatATerminalHasOpen(t *testing.T) {
	r := echoing(t, "typed", "ours", "more")
	c := r.terminal()
	quit := c.chat("typed")
	c.bring()
	r.turn("ours")
	r.turn("more")
	wantIn(t, r.request("ours").Body, "Re typed")
	quit()
	wantOut(t, c.text(), "Re ours", "Re more")
	r.restart()
	r.wantStory(exchanges("typed"), "operator: ours", "notice: This conversation is open in a…", "agent: Re ours", exchanges("more"))
	listed := r.conversations()
	wantEqual(t, "the one to import", len(listed) == 1 && listed[0].ID == c.id && listed[0].SessionID == "", true)
}

func TestTerminalThatHasDiedDoesNotCauseAFork(t *testing.T) {
	r := echoing(t, "typed", "ours")
	c := r.terminal()
	c.chat("typed")()
	// One names a process that is gone, and the other a process that began later.
	r.write(".claude/sessions/4000000.json", `{"pid":4000000,"startedAt":4000000000000,"sessionId":"`+c.id+`"}`)
	r.write(".claude/sessions/1.json", `{"pid":1,"startedAt":1000,"sessionId":"`+c.id+`"}`)
	c.bring()
	r.turn("ours")
	r.wantStory(exchanges("typed", "ours"))
}

func TestCatchingUpFinishesATurnThatWasImportedMidway(t *testing.T) {
	r := newRig(t)
	r.Model.On("work", model.Call("Bash", "command", "until [ -e go ]; do sleep 0.05; done; echo went"), model.Say("Worked."))
	c := r.terminal()
	c.open("work")
	r.until("the call to be written", func() bool { return c.tip() != "" })
	c.bring()
	call := r.call("Bash")
	r.write(filepath.Join(r.Project, "go"), "")
	r.until("the turn to be written", func() bool { return strings.Contains(c.text(), `"Worked."`) })
	r.wantStory("operator: work", "Bash done: "+call.Tool.Subject, "agent: Worked.")
	wantEqual(t, "the output", r.call("Bash").Tool.Output, "went")
}

func TestHalfWrittenLineIsReadOnceItIsWhole(t *testing.T) {
	r := echoing(t, "first", "second")
	c := r.terminal().say("first").say("second")
	whole := c.text()
	c.edit(func(text string) string { return strings.Split(text, "Re second")[0] })
	c.bring()
	r.wantStory(exchanges("first"), "operator: second")
	c.edit(func(string) string { return whole })
	r.wantStory(exchanges("first", "second"))
}

func TestRewindAndCompactionInATerminalAreShown(t *testing.T) {
	r := echoing(t, "first", "regretted", "instead")
	r.turn("first")
	fork := r.session().Tip
	r.turn("regretted")
	r.restart()
	r.ownTerminal().say("instead", "--resume-session-at", fork)
	story := exchanges("first", "regretted") + "\nnotice: The conversation was rewound i…\n" + exchanges("instead")
	r.wantStory(story)
	r.turn("first")
	r.restart()
	r.ownTerminal().say("/compact")
	r.wantStory(story, exchanges("first"), "notice: The conversation was compacted…", "operator: /compact", "notice: Compacted (ctrl+o to see full…")
}
