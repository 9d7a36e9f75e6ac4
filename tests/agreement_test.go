package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

var (
	agreementSeed  = flag.Uint64("agreement-seed", 0, "replay TestScreenAndAgentAgree with this seed")
	agreementSteps = flag.Int("agreement-steps", 40, "how many steps TestScreenAndAgentAgree takes")
)

// turnMark matches the message Q7q and its answer A7a.
var turnMark = regexp.MustCompile(`Q\d+q|A\d+a`)

func turnMarksIn(text string) string {
	found := turnMark.FindAllString(text, -1)
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

// twoSides is one conversation that is used from the app and from a terminal.
type twoSides struct {
	*rig
	turns int
	// kept is all that was said and not rewound. Of that, untold is what only the app's next message brings in.
	kept, untold []string
	// rewindable holds the newest messages, back to the last turns that crossed.
	rewindable []string
}

// script makes the next message and the model's answer to it.
func (s *twoSides) script(gate string) (message, answer string) {
	s.turns++
	message, answer = fmt.Sprintf("Q%dq", s.turns), fmt.Sprintf("A%da", s.turns)
	replies := []model.Reply{{Text: answer, Gate: gate}}
	if s.turns%3 == 0 {
		replies = slices.Insert(replies, 0, model.Call("Bash", "command", "ls"))
	}
	s.Model.On(message, replies...)
	return message, answer
}

// shown reads the screen as the user does: without undelivered messages, or what a notice says was rewound.
func (s *twoSides) shown() string {
	var texts []string
	for _, row := range s.rows() {
		switch {
		case strings.Contains(row.Text, "was rewound"):
			from := slices.Index(texts, turnMark.FindString(row.Text))
			if from < 0 {
				s.t.Fatalf("%q names nothing that the agent had:\n%s", row.Text, s.dump())
			}
			texts = texts[:from]
		case row.Kind == chat.Text && row.State != chat.Undelivered:
			if slices.Contains(texts, row.Text) && turnMark.MatchString(row.Text) {
				s.t.Fatalf("%s is shown twice:\n%s", row.Text, s.dump())
			}
			texts = append(texts, row.Text)
		}
	}
	return turnMarksIn(strings.Join(texts, " "))
}

func (s *twoSides) want(what, got string, words []string) {
	s.t.Helper()
	if want := turnMarksIn(strings.Join(words, " ")); got != want {
		s.t.Fatalf("%s has\n%s, want\n%s\nThe rows are:\n%s", what, got, want, s.dump())
	}
}

// startHere sends a message, and checks its request against the screen.
func (s *twoSides) startHere(gate string) (answer string) {
	message, answer := s.script(gate)
	s.send(message)
	s.kept = append(s.kept, message)
	s.untold = nil
	s.rewindable = append(s.rewindable, message)
	s.rowWith(answer)
	s.want("our request", turnMarksIn(s.request(message).Body), s.kept)
	s.want("the screen", s.shown(), append(slices.Clone(s.kept), answer))
	return answer
}

func (s *twoSides) turnHere() {
	answer := s.startHere("")
	s.idle()
	s.kept = append(s.kept, answer)
}

func (s *twoSides) stoppedTurn() {
	answer := s.startHere("never")
	must(s.t, s.Sessions.Stop(s.id))
	s.idle()
	s.kept = append(s.kept, answer)
}

// stopAtOnce may or may not keep the message from the agent. The screen must say which.
func (s *twoSides) stopAtOnce() {
	s.turns++
	message := fmt.Sprintf("Q%dq", s.turns)
	s.Model.On(message, model.Reply{Gate: "never"})
	s.send(message)
	must(s.t, s.Sessions.Stop(s.id))
	s.idle()
	if s.rowWith(message).State != chat.Undelivered {
		s.kept = append(s.kept, message)
		s.rewindable = append(s.rewindable, message)
	}
}

// turnInTerminal checks that the terminal resumes where it should.
func (s *twoSides) turnInTerminal(args ...string) {
	message, answer := s.script("")
	s.ownTerminal().say(message, args...)
	s.kept = append(s.kept, message)
	s.rewindable = append(s.rewindable, message)
	inTranscript := slices.DeleteFunc(slices.Clone(s.kept), func(word string) bool { return slices.Contains(s.untold, word) })
	s.want("the terminal's request", turnMarksIn(s.request(message).Body), inTranscript)
	s.kept = append(s.kept, answer)
}

func (s *twoSides) rewindInTerminal(turns int) {
	at := len(s.rewindable) - turns
	if at < 0 {
		return
	}
	message := s.rewindable[at]
	s.rewindable = s.rewindable[:at]
	s.kept = s.kept[:slices.Index(s.kept, message)]
	s.turnInTerminal("--resume-session-at", s.ownTerminal().entryBefore(message))
}

// entryBefore is the id of the entry that a message of the user's follows.
func (c *terminal) entryBefore(message string) string {
	for line := range strings.Lines(c.text()) {
		entry := gjson.Parse(line)
		if entry.Get("type").Str == "user" && strings.Contains(entry.Get("message.content").Raw, `"`+message+`"`) {
			return entry.Get("parentUuid").Str
		}
	}
	c.r.t.Fatalf("the transcript lacks %s", message)
	return ""
}

// crossingTurns has a terminal take a turn while one runs here.
func (s *twoSides) crossingTurns() { s.cross(func(func()) { s.turnInTerminal() }) }

// crossingTurnsOursFirst ends our turn while the terminal's is still running.
func (s *twoSides) crossingTurnsOursFirst() {
	s.cross(func(endOurs func()) {
		gate := fmt.Sprint("terminal ", s.turns)
		message, answer := s.script(gate)
		cmd := s.ownTerminal().command("-p", message)
		must(s.t, cmd.Start())
		s.request(message)
		endOurs()
		s.Model.Release(gate)
		must(s.t, cmd.Wait())
		s.kept = append(s.kept, message, answer)
	})
}

func (s *twoSides) cross(inTerminal func(endOurs func())) {
	gate := fmt.Sprint("gate ", s.turns)
	answer := s.startHere(gate)
	written := `"` + s.kept[len(s.kept)-1] + `"`
	s.until("our message to be written", func() bool { return strings.Contains(s.ownTerminal().text(), written) })
	endOurs := sync.OnceFunc(func() {
		s.Model.Release(gate)
		s.idle()
		s.look()
	})
	inTerminal(endOurs)
	endOurs()
	s.kept = append(s.kept, answer)
	s.untold = []string{answer}
	s.rewindable = nil
}

func (s *twoSides) look() { must(s.t, s.Sessions.CatchUp(s.id)) }

func newTwoSides(t *testing.T) *twoSides {
	s := &twoSides{rig: newRig(t, onboard)}
	s.turnHere()
	s.rewindable = nil
	return s
}

func TestScreenAndAgentAgree(t *testing.T) {
	seed := *agreementSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("replay with -agreement-seed=%d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	s := newTwoSides(t)
	steps := []struct {
		name string
		take func()
	}{
		{"a turn here", s.turnHere},
		{"a stopped turn", s.stoppedTurn},
		{"a stop at once", func() {
			// Whether an untold text gets in ahead of the stopped message is a race, which the next turn settles.
			told := s.untold == nil
			s.stopAtOnce()
			if !told {
				s.turnHere()
				s.rewindable = nil
			}
		}},
		{"a turn in a terminal", func() { s.turnInTerminal() }},
		{"a rewind in a terminal", func() { s.rewindInTerminal(1 + random.IntN(2)) }},
		{"turns on both sides at once", s.crossingTurns},
		{"turns on both sides, ours ending first", s.crossingTurnsOursFirst},
		{"a command", func() {
			if s.untold == nil {
				s.turn("/cost")
			}
		}},
		{"a look", s.look},
		{"a restart", s.restart},
	}
	for range *agreementSteps {
		step := steps[random.IntN(len(steps))]
		t.Log(step.name)
		untold := s.untold != nil
		step.take()
		// A rewind past the retelling would take the retold turn with it.
		if untold && s.untold == nil {
			s.rewindable = nil
		}
	}
	s.turnHere()
	s.restart()
	s.turnInTerminal()
}

func TestRewindInATerminalOutlastsOurProcess(t *testing.T) {
	for name, next := range map[string]func(*twoSides){
		"a message here": (*twoSides).turnHere,
		"a look":         (*twoSides).look,
		"a restart":      (*twoSides).restart,
	} {
		t.Run(name, func(t *testing.T) {
			s := newTwoSides(t)
			s.turnHere()
			s.rewindInTerminal(1)
			next(s)
			s.until("a process that was overtaken to end", func() bool { return len(s.processes("--session-id")) == 0 })
			s.look()
			s.turnInTerminal()
			s.turnHere()
			s.rowWith("no longer remembers your message “Q2q”")
		})
	}
}

func TestResumePointThatOurProcessMovedIsPutBack(t *testing.T) {
	s := newTwoSides(t)
	s.turnHere()
	ours := s.session().Tip
	s.restart()
	s.rewindInTerminal(1)
	// This is what our process leaves if it outlives the app.
	s.ownTerminal().edit(func(text string) string { return text + `{"type":"last-prompt","leafUuid":"` + ours + `"}` + "\n" })
	s.turnHere()
}

func TestTurnsThatCrossAreBothKept(t *testing.T) {
	s := newTwoSides(t)
	s.crossingTurns()
	s.wantStory("operator: Q1q", "agent: A1a", "operator: Q2q", "agent: A2a", "notice: A terminal took a turn while o…",
		"operator: Q3q", "Bash done: ls", "agent: A3a")
	s.restart()
	s.turnInTerminal()
	s.turnHere()
	s.turnInTerminal()
	wantEqual(t, "times that the missed answer is told", strings.Count(s.request("Q6q").Body, "A2a"), 1)
}

func TestRewindAtTheTerminalsKeyboardIsFollowed(t *testing.T) {
	s := newTwoSides(t)
	s.turnHere()
	s.turns++ // The next script has no tool call.
	message, answer := s.script("")
	c := s.ownTerminal()
	keys := c.interactive("/rewind")
	keys.press("(current)", "\x1b[A")
	keys.press("❯", "\r")
	keys.press("confirm", "\r")
	keys.press("manual", "\x15"+message+" instead")
	keys.press("instead", "\r")
	s.until("the terminal's answer", func() bool { return strings.Contains(c.text(), `"`+answer+`"`) })
	keys.quit()
	s.kept = append(s.kept[:2], message, answer)
	s.turnHere()
	s.turnInTerminal()
}

func TestTurnsThatCrossAreKeptWhileTheTerminalStaysOpen(t *testing.T) {
	s := newTwoSides(t)
	ours := s.startHere("gate")
	c := s.ownTerminal()
	s.until("our message to be written", func() bool { return strings.Contains(c.text(), `"Q2q"`) })
	message, answer := s.script("")
	quit := c.chat(message)
	s.Model.Release("gate")
	s.idle()
	s.kept = append(s.kept, ours, message, answer)
	s.turnHere()
	quit()
	s.restart()
	c.say("Where am I?")
	wantIn(t, s.request("Where am I?").Body, answer)
}

func TestSlowCatchUpDoesNotHoldUpTheSession(t *testing.T) {
	s := newTwoSides(t)
	s.restart()
	s.turnInTerminal()
	// The catch-up asks a CLI for the names of the models.
	s.wrapCLI(`until [ -e "$HOME/go" ]; do sleep 0.05; done`)
	looked := make(chan error)
	go func() { looked <- s.Sessions.CatchUp(s.id) }()
	s.until("the CLI to be asked", func() bool { return len(s.processes("--strict-mcp-config")) > 0 })
	must(t, s.Sessions.Stop(s.id))
	wantEqual(t, "whether the CLI is still starting", len(s.processes("--strict-mcp-config")) > 0, true)
	s.write("go", "")
	must(t, <-looked)
}

func TestRewindInATerminalDuringOurTurnKeepsThatTurn(t *testing.T) {
	s := newTwoSides(t)
	s.turnHere()
	ours := s.startHere("gate")
	s.rewindInTerminal(2)
	s.Model.Release("gate")
	s.idle()
	s.turn("Go on")
	wantEqual(t, "the request", turnMarksIn(s.request("Go on").Body), "A1a "+ours+" A4a Q1q Q3q Q4q")
	s.rowWith("no longer remembers your message “Q2q”, or what came after it up to “Q3q”")
}
