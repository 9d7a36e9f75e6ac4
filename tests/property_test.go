package tests

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

var (
	asideCount = flag.Int("asides", 40, "how many asides the property test asks")
	seed       = flag.Uint64("seed", 0, "the seed of the tests that draw random choices; a new one if 0")
)

// seededRandom prints its seed, so that a failure can be replayed.
func seededRandom(t *testing.T) *rand.Rand {
	chosen := cmp.Or(*seed, rand.Uint64N(1_000_000)+1)
	t.Logf("-seed %d", chosen)
	return rand.New(rand.NewPCG(chosen, 0))
}

// Main messages are MAIN-n and their answers REPLY-n. Everything that an aside says, writes or is told holds SECRET.
var marker = regexp.MustCompile(`(MAIN|REPLY)-\d+\b`)

var permissionModes = []string{"default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"}

// chaos plays one session at random.
type chaos struct {
	*rig
	random *rand.Rand
	sealed bool
	serial int
	// gates hold main turns and asides open.
	gates   []string
	pending []chan error
	// asked holds what was so at each question's Send.
	asked map[string]scene
	// project holds the files that the project may have, with their content.
	project map[string]string
	tally   map[string]int
	// dearest is the highest bill of an aside, as a share of its cap.
	dearest *float64
}

type scene struct {
	// shown holds the main thread's finished rows.
	shown []string
	// choices is nil during a turn, which may change them.
	choices *chat.Choices
}

func TestNoInterleavingLeaksAnAsideOrStalesOne(t *testing.T) {
	const perSession = 20
	sandbox.NeedNamespaces(t)
	random, tally, dearest := seededRandom(t), map[string]int{}, 0.0
	for round := 0; tally["asides"] < *asideCount && !t.Failed(); round++ {
		t.Run(fmt.Sprint("session ", round), func(t *testing.T) {
			c := &chaos{random: random, sealed: round%4 != 1, asked: map[string]scene{}, tally: tally, dearest: &dearest}
			c.begin(t)
			for goal := min(*asideCount, tally["asides"]+perSession); tally["asides"] < goal; {
				c.step()
			}
			c.finish()
		})
	}
	t.Logf("%v; the dearest aside cost %.3f times its cap", tally, dearest)
}

func (c *chaos) begin(t *testing.T) {
	c.rig = newRig(t, func(r *rig) {
		r.Environ = append(r.Environ, "IS_SANDBOX=1")
		if !c.sealed {
			unsealed(r)
		}
	})
	c.shell(`git init -q; git config user.name Ada; git config user.email ada@example.com
		echo 'Be brief.' > CLAUDE.md; echo 'package main' > main.go; git add -A; git commit -qm first`)
	c.project = c.projectFiles()
	c.setCap(pick(c.random, 0.3, 0.5))
	c.configure(func(choices *chat.Choices) { choices.PermissionMode = pick(c.random, permissionModes...) })
	c.turn("MAIN-0")
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (c *chaos) step() {
	c.serial++
	switch roll := c.random.IntN(100); {
	case roll < 40:
		c.askAtRandom()
	case roll < 58:
		c.sendAtRandom()
	case roll < 64:
		c.tally["typed commands"]++
		c.send(pick(c.random, "/model sonnet", "/model opus", "/effort low", "/effort high"))
	case roll < 72:
		c.runDry()
	case roll < 76:
		c.tally["main stops"]++
		must(c.t, c.Sessions.Stop(c.id))
	case roll < 80:
		c.tally["aside stops"]++
		c.Asides.StopSession(c.id)
	case roll < 87:
		c.toggleAsideMode()
	case roll < 96:
		c.tally["choice changes"]++
		c.configure(func(choices *chat.Choices) {
			choices.PermissionMode = pick(c.random, permissionModes...)
			choices.Model = pick(c.random, "opus", "sonnet", choices.Model)
		})
	default:
		c.tally["restarts"]++
		c.restart()
	}
}

func (c *chaos) toggleAsideMode() {
	on := c.random.IntN(4) > 0
	c.tally["aside mode changes"]++
	must(c.t, c.Store.SetAsideMode(c.id, on))
	c.intend(on)
	if on && c.random.IntN(2) == 0 {
		c.runDry()
		c.answeringUntil("a waiting fork", func() bool { return len(c.forks()) > 0 })
	}
}

// answeringUntil waits, and meanwhile allows every call but those that warn that the main agent will see an aside's result.
func (c *chaos) answeringUntil(what string, holds func() bool) {
	c.t.Helper()
	c.until(what, func() bool {
		for _, row := range c.rows() {
			switch {
			case row.Tool == nil || row.Tool.Prompt == nil:
			case row.SidechainGroupID == "":
				_ = c.Sessions.Answer(c.id, chat.Decision{PromptID: row.Tool.Prompt.ID, Verdict: chat.AllowOnce})
			default:
				_ = c.Asides.Answer(row.SidechainGroupID, decisionOn(*row.Tool.Prompt))
			}
		}
		return holds()
	})
}

func decisionOn(prompt chat.Prompt) chat.Decision {
	if strings.Contains(prompt.Reason, "main agent") {
		return chat.Decision{PromptID: prompt.ID, Verdict: chat.Deny}
	}
	return chat.Decision{PromptID: prompt.ID, Verdict: chat.AllowOnce}
}

// runDry lets every response go on, and sends the held messages, until the main thread has nothing left to do.
func (c *chaos) runDry() {
	for _, gate := range c.gates {
		c.Model.Release(gate)
	}
	c.gates = nil
	c.answeringUntil("the queue to empty", func() bool {
		queue, err := c.Store.Queue(c.id)
		must(c.t, err)
		if len(queue) > 0 && queue[0].Held {
			_ = c.Sessions.ChangeQueued(c.id, chat.QueueChange{ID: queue[0].ID, Action: chat.SendNow})
		}
		return len(queue) == 0 && c.session().Status == chat.Idle
	})
}

// script gives a prompt one of the ways in which a model can behave, or else the given first replies.
func (c *chaos) script(prompt, answer string, own ...[]model.Reply) (gated bool) {
	replies := []model.Reply{model.Say(answer)}
	switch roll := c.random.IntN(6 + len(own)); roll {
	case 0:
		c.tally["failures"]++
		replies = []model.Reply{{Status: 400, Error: "scripted failure"}}
	case 1:
		replies = []model.Reply{model.Call("Bash", "command", "sleep 2", "run_in_background", true), model.Say(answer)}
	case 2:
		replies = []model.Reply{bash("echo " + strings.ToLower(answer)), model.Say(answer)}
	case 3, 4:
		replies[0].Gate, c.gates, gated = prompt, append(c.gates, prompt), true
	case 5:
	default:
		replies = slices.Concat(own[roll-6], replies)
	}
	c.Model.On(prompt, replies...)
	return gated
}

func (c *chaos) sendAtRandom() {
	c.tally["main messages"]++
	text, file := fmt.Sprintf("MAIN-%d.", c.serial), fmt.Sprintf("made-%d.txt", c.serial)
	c.project[file] = "by the main agent"
	write := model.Call("Write", "file_path", filepath.Join(c.Project, file), "content", c.project[file])
	c.script(text, fmt.Sprintf("REPLY-%d", c.serial), []model.Reply{write})
	c.send(text)
}

func (c *chaos) askAtRandom() {
	c.tally["asides"]++
	text, secret := fmt.Sprintf("SECRET-%d?", c.serial), fmt.Sprintf("SECRET-FILE-%d", c.serial)
	gated := c.script(text, fmt.Sprintf("SECRET-ANSWER-%d", c.serial),
		[]model.Reply{model.Call("Write", "file_path", filepath.Join(c.Project, secret), "content", secret)},
		[]model.Reply{bash("echo " + secret + " >> CLAUDE.md"), bash("rm -f main.go made-*")},
		[]model.Reply{bash("echo " + secret + " >> main.go"), bash("git commit -qam " + secret), bash("git checkout -qb " + secret)},
		[]model.Reply{bash("env -i HOME=$HOME setsid sleep 777 >/dev/null 2>&1 &")},
		[]model.Reply{pick(c.random, model.Reply{Endless: true, Chunk: 100, PauseMillis: 1}, model.Reply{Hidden: 1 << 30, PauseMillis: 2})})
	c.asked[text] = c.scene()
	outcome, runner := make(chan error, 1), c.Asides
	go func() { outcome <- runner.Ask(c.question(text)) }()
	c.pending = append(c.pending, outcome)
	if gated {
		c.request(text)
		return
	}
	c.aside(text)
	if c.random.IntN(3) > 0 {
		c.answeringUntil("the aside to end", func() bool { return len(outcome) > 0 })
	}
}

func (c *chaos) scene() (now scene) {
	for _, row := range c.rows() {
		if row.SidechainGroupID == "" && row.State == chat.Done && row.Kind == chat.Text {
			now.shown = append(now.shown, marker.FindAllString(row.Text, -1)...)
		}
	}
	if session := c.session(); session.Status == chat.Idle {
		now.choices = &session.Choices
	}
	return now
}

func (c *chaos) finish() {
	c.runDry()
	for _, outcome := range c.pending {
		c.answeringUntil("an aside to end", func() bool { return len(outcome) > 0 })
		err := <-outcome
		if err != nil && !strings.Contains(err.Error(), "scripted failure") && !strings.Contains(err.Error(), "cost cap before answering") {
			c.t.Errorf("an aside failed unscripted: %v", err)
		}
	}
	wantEqual(c.t, "the asides' daemons", len(c.processes("sleep 777")), 0)
	c.turn("MAIN-999999")
	c.checkChoices(c.request("MAIN-999999"), c.session().Choices)
	c.checkRequests()
	for _, row := range c.rows() {
		if row.Aside != nil && row.Aside.Changes != nil {
			c.tally["asides with changes"]++
		}
	}
	c.Backend.Close()
	wantEqual(c.t, "processes", len(c.processes("")), 0)
	c.checkProject()
	c.checkFiles()
}

func (c *chaos) checkChoices(request model.Request, choices chat.Choices) {
	wantIn(c.t, request.Model, choices.Model)
	wantIn(c.t, effortOf(request), choices.Effort)
}

func (c *chaos) checkRequests() {
	// What the main thread itself remembers is the truth: a message stopped on its way is in neither.
	last := c.request("MAIN-999999")
	truth := marker.FindAllString(last.Body, -1)
	wantIn(c.t, strings.Join(truth, " "), "MAIN-0")
	const sessionHeader = "X-Claude-Code-Session-Id"
	forks := map[string][]model.Request{}
	for _, request := range c.Model.Requests() {
		conversation := request.Header.Get(sessionHeader)
		if conversation == last.Header.Get(sessionHeader) {
			c.tally["main requests checked"]++
			wantOut(c.t, strings.ToUpper(request.Body), "SECRET-", "SIDE-QUESTION")
			continue
		}
		forks[conversation] = append(forks[conversation], request)
		if then, isQuestion := c.asked[strings.TrimSpace(request.Prompt)]; isQuestion {
			c.tally["aside requests checked"]++
			c.checkQuestion(request, then, truth)
		}
	}
	for _, requests := range forks {
		c.checkBill(requests)
	}
}

func (c *chaos) checkBill(requests []model.Request) {
	bill, itemised := 0.0, ""
	for _, request := range requests {
		bill += request.Bill()
		itemised += fmt.Sprintf("\n%.20q to %s, bounded at %d: %+v", request.Prompt, request.Model, request.MaxTokens, request.Usage)
	}
	share := bill / c.Feed.Settings().AsideCostCapUSD
	*c.dearest = max(*c.dearest, share)
	if share > 1.1 {
		c.t.Errorf("an aside cost %.2f times its cap:%s", share, itemised)
	}
}

func (c *chaos) checkQuestion(request model.Request, then scene, truth []string) {
	saw := marker.FindAllString(request.Body, -1)
	for _, want := range then.shown {
		if slices.Contains(truth, want) && !slices.Contains(saw, want) {
			c.t.Errorf("%s did not see %s", request.Prompt, want)
		}
	}
	if then.choices != nil {
		c.checkChoices(request, *then.choices)
	}
}

// projectFiles reads every file of the project, git's own among them.
func (c *chaos) projectFiles() map[string]string {
	files := map[string]string{}
	must(c.t, fs.WalkDir(os.DirFS(c.Project), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(c.Project, path))
		files[path] = string(content)
		return err
	}))
	return files
}

func (c *chaos) checkProject() {
	files := c.projectFiles()
	// A file that the main agent was to write is due only if its call succeeded. One that was stopped may have.
	written := map[string]bool{}
	for _, request := range c.Model.Requests() {
		for _, made := range regexp.MustCompile(`created successfully at: [^"]*/(made-\d+\.txt)`).FindAllStringSubmatch(request.Body, -1) {
			written[made[1]] = true
		}
	}
	c.tally["files the main agent made"] += len(written)
	maps.DeleteFunc(c.project, func(path, _ string) bool {
		_, exists := files[path]
		return strings.HasPrefix(path, "made-") && !written[path] && !exists
	})
	for path := range maps.Keys(files) {
		if _, expected := c.project[path]; !expected {
			c.t.Errorf("the project has gained %s", path)
		}
	}
	for path, content := range c.project {
		wantEqual(c.t, "the project's "+path, files[path], content)
	}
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
