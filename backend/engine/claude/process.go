package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/fault"
)

// process is one running CLI. The goroutine that reads its output makes every call to the sink.
type process struct {
	engine *Engine
	folder string
	child  *child.Process
	// launch starts the CLI: as any other program, or in a fork's view.
	launch  func(child.Command) (*child.Process, error)
	decoder *decoder
	// throwAwayID is the id of a conversation of which nothing may stay on disk.
	throwAwayID string
	// cloud names the service that the CLI calls, and models are those that it offers.
	cloud  string
	models []chat.Model
	// onHook answers the hook callbacks.
	onHook func(id string, input gjson.Result)
	// An exit is a failure only if it comes after started is set and before closing is.
	started, closing atomic.Bool
	// done closes after the last event, and cause is set before that.
	done  chan struct{}
	cause error

	mu       sync.Mutex
	choices  chat.Choices
	requests int
	awaited  map[string]func(gjson.Result, error)
	prompts  map[string]prompt
	told     map[string]bool
	sent     sentMessage
	watchdog watchdog
}

func (e *Engine) newProcess(folder string, sink engine.Sink) *process {
	p := &process{
		engine: e, folder: folder, launch: e.Host.Start, done: make(chan struct{}),
		awaited: map[string]func(gjson.Result, error){}, prompts: map[string]prompt{}, told: map[string]bool{},
	}
	if e.Vendor != nil {
		sink = withVendorRefusals(sink)
	}
	p.decoder = newDecoder(folder, sink, p.request)
	return p
}

// start runs the CLI and returns its answer to initialize. After an error nothing is left running.
func (p *process) start(ctx context.Context, inv invocation, hooks object) (gjson.Result, error) {
	if vendor := p.engine.Vendor; vendor != nil {
		maps.Copy(inv.env, vendor.environment())
	}
	inv.settings["env"] = inv.env
	settings, err := writePrivate(p.engine.Scratch, inv.settings)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("write %s's settings: %w", name, err)
	}
	p.child, err = p.launch(child.Command{
		Name: name, Path: p.engine.Path, Folder: cmp.Or(inv.folder, p.folder), Env: inv.env,
		Args: slices.Concat(protocol, inv.args, []string{"--settings", settings}),
	})
	if err != nil {
		_ = os.Remove(settings)
		return gjson.Result{}, err
	}
	if p.throwAwayID != "" {
		p.decoder.spilled = func(path string) { p.engine.markThrowAway(p.throwAwayID, path) }
		p.decoder.spilled("")
	}
	go p.read(settings)

	ctx, cancel := context.WithTimeoutCause(ctx, startPatience, fmt.Errorf("%s did not start within two minutes", name))
	defer cancel()
	var hello gjson.Result
	err = p.await(ctx, "initialize", object{"hooks": hooks}, func(response gjson.Result) {
		hello = response
		p.decoder.subscription = subscribed(response.Get("account"))
		p.cloud = response.Get("account.apiProvider").Str
		p.models = catalogOf(response, gjson.Result{}).Models
		p.started.Store(true)
	})
	if err == nil {
		err = p.engine.checkVersion(ctx, hello.Get("claude_code_version").Str)
	} else if ctx.Err() == nil {
		err = cmp.Or(p.engine.checkVersion(ctx, ""), err)
	}
	if err != nil {
		p.Close(true)
		// The second message means that a compaction has dropped the entry to branch at.
		if said := p.child.Stderr(); strings.Contains(said, "No conversation found") || strings.Contains(said, "No message found") {
			err = engine.ConversationGone(name)
		}
		return gjson.Result{}, err
	}
	return hello, nil
}

// startPatience allows for a very long transcript, and for slow hooks and MCP servers.
const startPatience = 2 * time.Minute

func writePrivate(folder string, value any) (path string, err error) {
	file, err := os.CreateTemp(folder, "settings-*.json")
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(json.NewEncoder(file).Encode(value), file.Close())
}

func (p *process) read(settings string) {
	defer close(p.done)
	failure := fault.Catch(func() error { return engine.ReadLines(p.child, engine.MaxLineBytes, p.handleLine) })
	p.stopWatchdog()
	hung := p.hangError()
	if failure != nil {
		p.child.Kill()
	}
	if p.closing.Load() {
		p.child.End(false)
	} else {
		p.cause = cmp.Or(failure, hung, p.child.Cause())
	}
	_ = os.Remove(settings)
	if p.started.Load() {
		fault.Recover("end a CLI", func() {
			p.decoder.closeResponses()
			p.decoder.emit(engine.Exited{Err: p.cause})
		})
	}
}

// handleLine handles one line. The CLI's output may be damaged, and that must not pass in silence.
func (p *process) handleLine(data []byte, cut bool) error {
	p.resetWatchdog()
	line := string(data)
	if cut || !strings.HasPrefix(line, "{") || !gjson.Valid(line) {
		return p.handleDamagedLine(line, cut)
	}
	message := gjson.Parse(line)
	switch message.Get("type").Str {
	case "control_response":
		p.handleResponse(message.Get("response"))
	case "control_request":
		p.handleRequest(message.Get("request_id").Str, message.Get("request"))
	case "control_cancel_request":
		p.withdraw(message.Get("request_id").Str)
	case "command_lifecycle":
		p.handleLifecycle(message.Get("command_uuid").Str, message.Get("state").Str)
	case "result":
		if p.started.Load() {
			p.decoder.totals.startAt(message.Get("modelUsage"))
			p.handleResult(message)
		}
	default:
		if p.started.Load() {
			p.decoder.decode(message)
		} else if p.throwAwayID == "" && message.Get("subtype").Str == "hook_response" {
			p.decoder.announce(message)
		}
	}
	return nil
}

// handleDamagedLine skips a line that cannot be read, and says so. If the CLI is waiting for an answer to it,
// or it ends the turn, it returns an error, which ends the CLI.
func (p *process) handleDamagedLine(line string, cut bool) error {
	problem := fmt.Sprintf("%s printed something that isn't part of its protocol: %s", name, chat.Headline(strings.ToValidUTF8(line, "?"), 120))
	if cut {
		problem = fmt.Sprintf("%s wrote a line of over %d MB, which is more than Asides reads", name, engine.MaxLineBytes/1_000_000)
	}
	kind := gjson.Get(chat.Clip(line, 4096), "type").Str
	p.decoder.damagedLines++
	if p.decoder.damagedLines > 100 || kind == "result" || kind == "control_request" {
		return errors.New(problem)
	}
	if p.started.Load() && (cut || p.decoder.damagedLines == 1) {
		p.decoder.emit(engine.Noted{Text: problem})
	}
	return nil
}

func (p *process) write(message object) error {
	data, err := json.Marshal(message)
	if err == nil {
		_, err = p.child.Write(append(data, '\n'))
	}
	return err
}

// Close implements engine.Process.
func (p *process) Close(sweep bool) {
	p.closing.Store(true)
	p.child.End(sweep)
	<-p.done
	if p.throwAwayID != "" {
		p.engine.removeLeftovers(p.throwAwayID, p.child.PID())
	}
}
