package tests

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

// terminal is a conversation that the user has with the real CLI, outside the app.
type terminal struct {
	r          *rig
	id, folder string
}

func (r *rig) terminal() *terminal { return &terminal{r, uuid.NewString(), r.Project} }

// ownTerminal takes the rig's session to a terminal.
func (r *rig) ownTerminal() *terminal { return &terminal{r, r.session().ConversationID, r.Project} }

func (c *terminal) path() string {
	found, _ := filepath.Glob(filepath.Join(c.r.Home, ".claude/projects/*", c.id+".jsonl"))
	return append(found, "")[0]
}

func (c *terminal) text() string {
	data, _ := os.ReadFile(c.path())
	return string(data)
}

func (c *terminal) command(args ...string) *exec.Cmd {
	how := "--resume"
	if c.path() == "" {
		how = "--session-id"
	}
	cmd := exec.Command(sandbox.Claude(), append([]string{how, c.id, "--allowedTools=Bash,Edit,Agent"}, args...)...)
	cmd.Dir = c.folder
	cmd.Env = append([]string{"TERM=xterm"}, c.r.Environ...)
	return cmd
}

// say runs one turn with claude -p.
func (c *terminal) say(text string, args ...string) *terminal {
	c.r.t.Helper()
	cmd := c.command(append(args, "-p")...)
	cmd.Stdin = strings.NewReader(text)
	if out, err := cmd.CombinedOutput(); err != nil && !strings.Contains(string(out), "API Error") {
		c.r.t.Fatalf("claude -p: %v: %s", err, out)
	}
	return c
}

// interrupt runs a turn with claude -p, and presses Ctrl+C when the answer has got so far.
func (c *terminal) interrupt(answer string) {
	c.r.t.Helper()
	c.r.Model.On("Go on", model.Reply{Text: answer + "§", Gate: "never"})
	cmd := c.command("-p", "Go on", "--verbose", "--output-format=stream-json", "--include-partial-messages")
	out, err := cmd.StdoutPipe()
	must(c.r.t, err)
	must(c.r.t, cmd.Start())
	for lines, sent := bufio.NewScanner(out), false; lines.Scan(); {
		if !sent && strings.Contains(lines.Text(), "§") {
			sent = true
			must(c.r.t, cmd.Process.Signal(syscall.SIGINT))
		}
	}
	_ = cmd.Wait()
}

// open starts the interactive CLI with a message, and returns the way to quit it.
func (c *terminal) open(text string) (quit func()) { return c.interactive(text).quit }

// keyboard is the interactive CLI, as the user sits at it.
type keyboard struct {
	r      *rig
	screen *os.File
	// printed is what the CLI has printed since the last keys. The rig's lock guards it.
	printed []byte
	quit    func()
}

func (k *keyboard) Write(data []byte) (int, error) {
	k.r.record(func() { k.printed = append(k.printed, data...) })
	return len(data), nil
}

// press types keys once the screen has shown a word.
func (k *keyboard) press(after, keys string) {
	k.r.t.Helper()
	var shown string
	defer func() {
		if k.r.t.Failed() {
			k.r.t.Logf("the terminal has printed:\n%s", shown)
		}
	}()
	k.r.until("the terminal to show "+after, func() bool {
		k.r.mu.Lock()
		defer k.r.mu.Unlock()
		shown = ansi.Strip(string(k.printed))
		return strings.Contains(shown, after)
	})
	k.r.record(func() { k.printed = nil })
	_, err := k.screen.WriteString(keys)
	must(k.r.t, err)
}

// onboard answers the interactive CLI's first questions. It must come before any CLI of ours has
// started, since a running one rewrites the file. Without it, the CLI would look for the real service.
func onboard(r *rig) {
	r.write(".claude.json", `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["dummy"]},`+
		`"projects":{"`+r.Project+`":{"hasTrustDialogAccepted":true}}}`)
}

func (c *terminal) interactive(args ...string) *keyboard {
	c.r.t.Helper()
	config, _ := os.ReadFile(filepath.Join(c.r.Home, ".claude.json"))
	if !gjson.GetBytes(config, "hasCompletedOnboarding").Bool() {
		if len(c.r.processes("")) > 0 {
			c.r.t.Fatal("a CLI is running already, so this test must pass onboard to newRig")
		}
		onboard(c.r)
	}
	cmd := c.command(append([]string{"--permission-mode=default"}, args...)...)
	screen, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 100})
	must(c.r.t, err)
	k := &keyboard{r: c.r, screen: screen}
	go func() { _, _ = io.Copy(k, screen) }()
	k.quit = func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Wait()
			_ = screen.Close()
		}
	}
	c.r.t.Cleanup(k.quit)
	return k
}

// chat has one whole turn in the interactive CLI, which stays open.
func (c *terminal) chat(text string) (quit func()) {
	c.r.t.Helper()
	const ended = `"turn_duration"`
	before := strings.Count(c.text(), ended)
	quit = c.open(text)
	c.r.until("the terminal's turn to end", func() bool { return strings.Count(c.text(), ended) > before })
	return quit
}

// tip is the id of the newest response.
func (c *terminal) tip() (id string) {
	for line := range strings.Lines(c.text()) {
		if gjson.Get(line, "type").Str == "assistant" {
			id = gjson.Get(line, "uuid").Str
		}
	}
	return id
}

// edit rewrites the transcript, to damage it.
func (c *terminal) edit(change func(string) string) { c.r.write(c.path(), change(c.text())) }

// bring imports the conversation and makes it the rig's session.
func (c *terminal) bring() chat.Session {
	c.r.t.Helper()
	session, err := c.r.Imports.Import(c.id)
	must(c.r.t, err)
	c.r.id = session.ID
	return session
}

func (r *rig) conversations() []chat.Conversation {
	r.t.Helper()
	found, err := r.Imports.List()
	must(r.t, err)
	return found
}

// story is the main thread in brief: a row to a line, with a subagent's indented.
func (r *rig) story() string {
	var lines []string
	for _, row := range r.rows() {
		line := string(row.Role) + ": " + chat.Headline(row.Text, 40)
		switch {
		case row.SidechainGroupID != "":
			continue
		case row.Tool != nil:
			line = row.Tool.Name + " " + string(row.State) + ": " + row.Tool.Subject
		case row.Kind != chat.Text:
			line = string(row.Kind) + ": " + chat.Headline(row.Text, 31)
		}
		if row.ParentID != "" {
			line = "  " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// wantStory looks at the session, as the window does, and compares its story.
func (r *rig) wantStory(lines ...string) {
	r.t.Helper()
	must(r.t, r.Sessions.CatchUp(r.id))
	if got, want := r.story(), strings.Join(lines, "\n"); got != want {
		r.t.Fatalf("the story is\n%s\n\nwant\n%s", got, want)
	}
}
