// Package claude drives the Claude Code CLI over its stream-json protocol.
package claude

import (
	"context"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude/history"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

const name = "Claude Code"

// Config says which CLI to run, and against which service.
type Config struct {
	Host *child.Host
	// Path is the CLI's.
	Path string
	// Scratch is a private folder for settings files.
	Scratch string
	// Vendor is nil unless the CLI is pointed at another company's models.
	Vendor *Vendor
}

// Engine is the Claude Code CLI.
type Engine struct {
	Config
	engine.Historian
}

// New makes an Engine. It starts nothing.
func New(config Config) *Engine {
	e := &Engine{Config: config}
	e.Historian = &history.Transcripts{Host: config.Host, Tools: e.toolsSince, MemoryFolder: e.memoryFolder}
	return e
}

// Start implements engine.Engine.
func (e *Engine) Start(ctx context.Context, launch engine.Launch, sink engine.Sink) (engine.Process, error) {
	id := launch.ConversationID
	if id == "" || launch.Branch {
		id = uuid.NewString()
	}
	p := e.newProcess(launch.Folder, sink)
	p.choices = launch.Choices
	p.onHook = p.handleStateHook
	p.decoder.tools = e.toolsDigest(launch.Folder)
	p.decoder.followSettings = p.followSettings
	p.decoder.totals.started = launch.ConversationID == ""
	if _, err := p.start(ctx, mainInvocation(launch, id), stateHooks); err != nil {
		return nil, err
	}
	if launch.ConversationID != "" {
		// On a subscription the answer waits for the network, and may as well come late.
		p.request("get_usage", object{"skip_behaviors": true}, func(usage gjson.Result) {
			p.decoder.totals.startAt(usage.Get("session.model_usage"))
		})
	}
	p.awaitSettings(ctx)
	if launch.BranchWith.Text != "" {
		_ = p.tell(launch.BranchWith) // A write fails only if the CLI has gone, and the sink hears of that.
	}
	return p, nil
}

// probe starts a CLI that calls no model and leaves no conversation behind.
func (e *Engine) probe(ctx context.Context, folder string) (*process, gjson.Result, error) {
	p := e.newProcess(folder, func(engine.Event) {})
	p.throwAwayID = uuid.NewString()
	hello, err := p.start(ctx, probeInvocation(p.throwAwayID), nil)
	return p, hello, err
}

// FindFiles implements engine.FileSuggester.
func (e *Engine) FindFiles(ctx context.Context, folder string) (engine.FileFinder, error) {
	p, _, err := e.probe(ctx, folder)
	return p, err
}

// Suggest implements engine.FileFinder.
func (p *process) Suggest(ctx context.Context, query string) ([]string, error) {
	found, err := p.call(ctx, "file_suggestions", object{"query": query})
	return wire.StringsOf(found.Get("suggestions.#.path")), err
}
