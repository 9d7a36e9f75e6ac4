// Package tests holds scenarios that run the whole backend against the real CLI and a scripted model.
package tests

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.uber.org/goleak"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/api"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"),
		goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

const patience = 45 * time.Second

// rig is a backend for a throw-away user, with one session in a trusted folder.
type rig struct {
	*backend.Backend
	*sandbox.Sandbox
	t       testing.TB
	id      string
	options backend.Options

	// window is the page that the rig's user has open.
	window *page

	mu      sync.Mutex
	alerts  []chat.Alert
	changed chan struct{}
}

// page stands in for a page: it makes calls, and keeps the events that it gets.
type page struct {
	*api.Calls
	connection *api.Connection
	rig        *rig
	// The rig's lock guards received.
	received []receivedEvent
}

type receivedEvent struct {
	chat.Event
	at time.Time
}

// connect opens a page that reads no events unless the test asks for them.
func (r *rig) connect() *page {
	connection := api.NewConnection(api.About{DataFolder: r.Data})
	connection.Open(r.Backend)
	r.t.Cleanup(connection.Close)
	return &page{Calls: connection.Calls, connection: connection, rig: r}
}

// openPage opens a page that reads its events as they come.
func (r *rig) openPage() *page {
	p := r.connect()
	go func() {
		for range p.connection.Events().Ready() {
			r.record(p.receive)
		}
	}()
	return p
}

func (p *page) receive() {
	for _, event := range p.connection.Events().Drain() {
		p.received = append(p.received, receivedEvent{event, time.Now()})
	}
}

// events returns every event that has been published to the page so far.
func (p *page) events() []receivedEvent {
	p.rig.mu.Lock()
	defer p.rig.mu.Unlock()
	p.receive()
	return slices.Clip(p.received)
}

// View puts a session on the window's screen.
func (r *rig) View(sessionID string, focused bool) {
	r.t.Helper()
	must(r.t, r.window.ViewSession(sessionID, focused))
}

// intend shows or ends the window's intent to ask in the rig's session.
func (r *rig) intend(intends bool) {
	r.t.Helper()
	must(r.t, r.window.IntendAside(r.id, intends))
}

// newRig runs each setup before the backend opens.
func newRig(t testing.TB, setups ...func(*rig)) *rig {
	t.Helper()
	box, err := sandbox.New()
	must(t, err)
	r := &rig{Sandbox: box, t: t, changed: make(chan struct{})}
	t.Cleanup(func() {
		if r.Backend != nil {
			r.Backend.Close()
		}
		if left := r.processes(""); len(left) > 0 {
			t.Errorf("processes outlived the backend: %q", left)
		}
		must(t, box.Close())
	})
	for _, setup := range setups {
		setup(r)
	}
	r.open()
	r.id = r.newSession("claude").ID
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) open() {
	r.t.Helper()
	r.options.Folder = r.Data
	r.options.Environ = r.Environ
	r.options.Notify = func(alert chat.Alert) { r.record(func() { r.alerts = append(r.alerts, alert) }) }
	var err error
	r.Backend, err = backend.Open(r.options)
	must(r.t, err)
	r.window = r.openPage()
}

func (r *rig) record(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *rig) restart() {
	r.Backend.Close()
	r.open()
}

func (r *rig) newSession(providerID string) chat.Session {
	r.t.Helper()
	session, err := r.Sessions.Create(r.Project, providerID, chat.Choices{})
	must(r.t, err)
	must(r.t, r.Sessions.Trust(session.ID))
	return session
}

// until waits for a condition, which it checks after every event. Processes and files send no
// events, so it also looks now and then.
func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	deadline := time.After(patience)
	for {
		r.mu.Lock()
		changed := r.changed
		r.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-time.After(50 * time.Millisecond):
		case <-deadline:
			r.t.Fatalf("gave up waiting for %s; the rows are:\n%s", what, r.dump())
		}
	}
}

func (r *rig) session() chat.Session {
	r.t.Helper()
	session, err := r.Feed.Session(r.id)
	must(r.t, err)
	return session
}

func (r *rig) rows() []chat.Message {
	r.t.Helper()
	page, err := r.Feed.Page(r.id, 0, 100_000, 0)
	must(r.t, err)
	return page.Messages
}

func (r *rig) last() chat.Message {
	rows := r.rows()
	return rows[len(rows)-1]
}

func (r *rig) dump() (text string) {
	for _, row := range r.rows() {
		text += "  " + string(row.Role) + " " + string(row.Kind) + " " + string(row.State) + ": " + chat.Headline(row.Text, 300)
		if row.Tool != nil {
			text += row.Tool.Name + " → " + chat.Headline(row.Tool.Output, 300)
		}
		text += "\n"
	}
	return text
}

// row waits for the newest row that passes the test.
func (r *rig) row(what string, test func(chat.Message) bool) (found chat.Message) {
	r.t.Helper()
	r.until(what, func() bool {
		for _, found = range slices.Backward(r.rows()) {
			if test(found) {
				return true
			}
		}
		return false
	})
	return found
}

func (r *rig) rowWith(text string) chat.Message {
	r.t.Helper()
	return r.row("a row with "+text, func(row chat.Message) bool { return strings.Contains(row.Text, text) })
}

func (r *rig) prompt() chat.Message {
	r.t.Helper()
	return r.row("a prompt", func(row chat.Message) bool { return row.Tool != nil && !row.IsStep() && row.Tool.Prompt != nil })
}

func (r *rig) send(text string, attachmentIDs ...string) {
	r.t.Helper()
	must(r.t, r.Sessions.Send(r.id, text, attachmentIDs, 0))
}

func (r *rig) idle() {
	r.t.Helper()
	r.until("the turn to end", func() bool { return r.session().Status == chat.Idle })
}

// turn sends a main message and waits for its turn to end.
func (r *rig) turn(text string, attachmentIDs ...string) {
	r.t.Helper()
	r.send(text, attachmentIDs...)
	r.idle()
}

func (r *rig) configure(change func(*chat.Choices)) {
	r.t.Helper()
	choices := r.session().Choices
	change(&choices)
	must(r.t, r.Sessions.Configure(r.id, choices))
}

func (r *rig) setCap(usd float64) {
	r.t.Helper()
	_, err := r.UpdateSettings(map[string]any{"asideCostCapUsd": usd})
	must(r.t, err)
}

func (r *rig) question(text string) chat.SideQuestion {
	return chat.SideQuestion{SessionID: r.id, Text: text}
}

// ask runs an aside that must succeed, and returns its rows.
func (r *rig) ask(text string) []chat.Message {
	r.t.Helper()
	must(r.t, r.Asides.Ask(r.question(text)))
	return r.aside(text)
}

// asking starts an aside, and returns a function that waits for its outcome.
func (r *rig) asking(text string) func() error {
	outcome := make(chan error, 1)
	runner := r.Asides
	go func() { outcome <- runner.Ask(r.question(text)) }()
	return sync.OnceValue(func() error { return <-outcome })
}

// aside returns the rows of the newest aside with this question.
func (r *rig) aside(text string) []chat.Message {
	r.t.Helper()
	question := r.row("the aside "+text, func(row chat.Message) bool { return row.Aside != nil && row.Text == text })
	rows, err := r.Store.Aside(r.id, question.SidechainGroupID)
	must(r.t, err)
	return rows
}

// request waits for the newest model request whose last user text holds the given one.
func (r *rig) request(text string) model.Request {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	request, err := r.Model.Await(ctx, func(request model.Request) bool { return strings.Contains(request.Prompt, text) })
	if err != nil {
		r.t.Fatalf("no request for %q; the rows are:\n%s", text, r.dump())
	}
	return request
}

// write makes a file under the sandbox's home, or at an absolute path.
func (r *rig) write(path, content string) string {
	r.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Home, path)
	}
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(r.t, os.WriteFile(path, []byte(content), 0o700))
	return path
}

// filesWith lists the user's files that hold the text, apart from the app's own data.
func (r *rig) filesWith(text string) (paths []string) {
	_ = filepath.WalkDir(r.Root, func(path string, entry fs.DirEntry, err error) error {
		if path == r.Data {
			return filepath.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

// processes maps the ids of the sandbox's processes whose command line holds the text to that line.
func (r *rig) processes(text string) map[int32]string {
	found := map[int32]string{}
	all, _ := process.Processes()
	for _, p := range all {
		environ, _ := p.Environ()
		line, _ := p.Cmdline()
		if slices.Contains(environ, "HOME="+r.Home) && strings.Contains(line, text) {
			found[p.Pid] = line
		}
	}
	return found
}

// busyProcesses leaves out the one spare launcher, which waits for the next fork and belongs to no session.
func (r *rig) busyProcesses() map[int32]string {
	found := r.processes("")
	for pid, line := range found {
		children, _ := (&process.Process{Pid: pid}).Children()
		if line == "asides-seal" && len(children) == 0 {
			delete(found, pid)
			break
		}
	}
	return found
}

func (r *rig) forks() map[int32]string { return r.processes("--fork-session") }

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, chat.Headline(text, 400))
		}
	}
}

func wantOut(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q should not be in %q", part, chat.Headline(text[max(0, at-200):], 400))
		}
	}
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func wantRefusal(t testing.TB, err error, parts ...string) chat.Refusal {
	t.Helper()
	refusal := chat.AsRefusal(err)
	if refusal == nil {
		t.Fatalf("want a refusal with %q, got %v", parts, err)
	}
	wantIn(t, refusal.Message, parts...)
	return *refusal
}

// filler is varied text for which the scripted model bills about so many tokens, on a current Claude model.
func filler(tokens int) string {
	words := strings.Fields("the parser reads each line then builds a tree whose nodes hold names types and spans for later passes to check")
	var text strings.Builder
	for i, written := 0, 0; written < tokens; i++ {
		word := words[(i*i+i/7)%len(words)]
		text.WriteString(word + " ")
		written += model.Tokens("claude-opus-5-6", word)
	}
	return text.String()
}
