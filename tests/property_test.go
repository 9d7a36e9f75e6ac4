package tests

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

var (
	asideCount = flag.Int("asides", 40, "how many asides the property test asks")
	seed       = flag.Uint64("seed", 1, "the seed of the tests that draw random choices")
)

// Main messages are MAIN-n and their answers REPLY-n. Everything that an aside says or is told holds SECRET.
var marker = regexp.MustCompile(`(MAIN|REPLY)-\d+\b`)

// chaos plays one session at random.
type chaos struct {
	*rig
	random *rand.Rand
	serial int
	// gates hold main turns and asides open.
	gates   []string
	pending []func() error
	// shown maps each question to the main thread's finished rows at its Send.
	shown map[string][]string
	tally map[string]int
}

func TestNoInterleavingLeaksAnAsideOrStalesOne(t *testing.T) {
	const perSession = 25
	random, tally := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}
	for round := 0; tally["asides"] < *asideCount && !t.Failed(); round++ {
		t.Run(fmt.Sprint("session ", round), func(t *testing.T) {
			c := &chaos{rig: newRig(t), random: random, shown: map[string][]string{}, tally: tally}
			c.turn("MAIN-0")
			for goal := min(*asideCount, tally["asides"]+perSession); tally["asides"] < goal; {
				c.step()
			}
			c.finish()
		})
	}
	t.Logf("seed %d: %v", *seed, tally)
}

func (c *chaos) step() {
	c.serial++
	switch roll := c.random.IntN(100); {
	case roll < 40:
		c.askAtRandom()
	case roll < 62:
		c.sendAtRandom()
	case roll < 70:
		c.release()
		c.idle()
	case roll < 76:
		c.tally["main stops"]++
		must(c.t, c.Sessions.Stop(c.id))
	case roll < 82:
		c.tally["aside stops"]++
		c.Asides.StopSession(c.id)
	case roll < 91:
		on := c.random.IntN(4) > 0
		c.tally["aside mode changes"]++
		must(c.t, c.Store.SetAsideMode(c.id, on))
		c.intend(on)
		if on && c.random.IntN(2) == 0 {
			c.release()
			c.idle()
			c.until("a waiting fork", func() bool { return len(c.forks()) > 0 })
		}
	case roll < 96:
		c.tally["choice changes"]++
		c.configure(func(choices *chat.Choices) {
			choices.PermissionMode = []string{"default", "acceptEdits"}[c.random.IntN(2)]
			choices.Model = []string{"opus", "sonnet"}[c.random.IntN(2)]
		})
	default:
		c.tally["restarts"]++
		c.restart()
	}
}

// script gives a prompt one of the ways in which a model can behave.
func (c *chaos) script(prompt, answer string) (gated bool) {
	replies := []model.Reply{model.Say(answer)}
	switch c.random.IntN(8) {
	case 0:
		c.tally["failures"]++
		replies = []model.Reply{{Status: 400, Error: "scripted failure"}}
	case 1:
		replies = []model.Reply{model.Call("Bash", "command", "sleep 2", "run_in_background", true), model.Say(answer)}
	case 2:
		replies = []model.Reply{model.Call("Bash", "command", "echo "+strings.ToLower(answer)), model.Say(answer)}
	case 3, 4:
		replies[0].Gate, c.gates, gated = prompt, append(c.gates, prompt), true
	}
	c.Model.On(prompt, replies...)
	return gated
}

func (c *chaos) sendAtRandom() {
	c.tally["main messages"]++
	text := fmt.Sprintf("MAIN-%d.", c.serial)
	c.script(text, fmt.Sprintf("REPLY-%d", c.serial))
	c.send(text)
}

func (c *chaos) askAtRandom() {
	c.tally["asides"]++
	text := fmt.Sprintf("SECRET-%d?", c.serial)
	gated := c.script(text, fmt.Sprintf("SECRET-ANSWER-%d", c.serial))
	for _, row := range c.rows() {
		if row.SidechainGroupID == "" && row.State == chat.Done && row.Kind == chat.Text {
			c.shown[text] = append(c.shown[text], marker.FindAllString(row.Text, -1)...)
		}
	}
	outcome := c.asking(text)
	c.pending = append(c.pending, outcome)
	if gated {
		c.request(text)
	} else if c.aside(text); c.random.IntN(3) > 0 {
		_ = outcome()
	}
}

func (c *chaos) release() {
	for _, gate := range c.gates {
		c.Model.Release(gate)
	}
	c.gates = nil
}

func (c *chaos) finish() {
	c.release()
	for _, outcome := range c.pending {
		if err := outcome(); err != nil && !strings.Contains(err.Error(), "scripted failure") {
			c.t.Errorf("an aside failed unscripted: %v", err)
		}
	}
	c.idle()
	c.turn("MAIN-999999")
	// What the main thread itself remembers is the truth: a message stopped on its way is in neither.
	truth := marker.FindAllString(c.request("MAIN-999999").Body, -1)
	for _, request := range c.Model.Requests() {
		if !strings.HasPrefix(request.Prompt, "SECRET") {
			c.tally["main requests checked"]++
			wantOut(c.t, strings.ToUpper(request.Body), "SECRET-", "SIDE-QUESTION")
			continue
		}
		c.tally["aside requests checked"]++
		saw := marker.FindAllString(request.Body, -1)
		for _, want := range c.shown[request.Prompt] {
			if slices.Contains(truth, want) && !slices.Contains(saw, want) {
				c.t.Errorf("%s did not see %s", request.Prompt, want)
			}
		}
	}
	wantIn(c.t, strings.Join(truth, " "), "MAIN-0")
	c.Backend.Close()
	wantEqual(c.t, "processes", len(c.processes("")), 0)
	c.checkFiles()
}

var uuidInName = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func (c *chaos) checkFiles() {
	if left := append(c.filesWith("SECRET-"), c.filesWith("secret-answer")...); len(left) > 0 {
		c.t.Errorf("aside text is on disk in %q", left)
	}
	conversation := c.session().ConversationID
	must(c.t, filepath.WalkDir(c.Root, func(path string, _ fs.DirEntry, err error) error {
		if id := uuidInName.FindString(path); id != "" && id != conversation {
			c.t.Errorf("%s is left", path)
		}
		return err
	}))
	// A CLI that is ended as it starts its shell can leave a snapshot of the user's shell set-up. The
	// name does not say which CLI's it is, so these are counted, and were searched above with the rest.
	snapshots, _ := os.ReadDir(filepath.Join(c.Home, ".claude/shell-snapshots"))
	c.tally["shell snapshots left"] += len(snapshots)
	for _, folder := range []string{filepath.Join(c.Data, "asides.tmp"), filepath.Join(c.Home, ".claude/sessions")} {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			c.t.Errorf("%s holds %v", folder, left)
		}
	}
}
