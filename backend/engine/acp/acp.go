// Package acp drives any agent that speaks the Agent Client Protocol.
package acp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// Engine starts one provider's agent.
type Engine rpc.Config

const (
	protocolVersion  = 1
	authRequired     = -32000
	resourceNotFound = -32002
)

// startLock is held during the start of a program that must start alone. It is a channel so that a wait can be cancelled.
var startLock = make(chan struct{}, 1)

// connect runs the program. The caller calls started once its handshake is over.
func (e Engine) connect(ctx context.Context, folder string) (p *process, started func(), err error) {
	started = func() {}
	if e.StartsAlone {
		select {
		case startLock <- struct{}{}:
			started = func() { <-startLock }
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	program, err := rpc.Config(e).Run(folder, e.Args...)
	if err != nil {
		started()
		return nil, nil, err
	}
	return newProcess(e, program), started, nil
}

// Start implements engine.Engine.
func (e Engine) Start(ctx context.Context, launch engine.Launch, sink engine.Sink) (engine.Process, error) {
	p, started, err := e.connect(ctx, launch.Folder)
	if err != nil {
		return nil, err
	}
	defer started()
	if err := p.Begin(ctx, launch, sink, func(ctx context.Context) error { return p.start(ctx, launch) }); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) start(ctx context.Context, launch engine.Launch) error {
	err := p.open(ctx, launch)
	refused, ok := errors.AsType[*rpc.Error](err)
	switch {
	case ok && refused.Code == authRequired:
		return chat.Refuse("%s", p.signIn(refused))
	case ok:
		return chat.Refuse("%s couldn't open this conversation: %s", p.engine.Name, refused.Reason)
	case err != nil:
		return err
	}
	return p.Configure(ctx, launch.Choices)
}

func (p *process) signIn(refused *rpc.Error) string {
	return p.engine.SignIn + " " + p.engine.Name + " said: " + refused.Reason
}

// open greets the agent and makes or reopens the conversation.
func (p *process) open(ctx context.Context, launch engine.Launch) error {
	hello, err := p.Call(ctx, "initialize", rpc.Object{"protocolVersion": protocolVersion, "clientCapabilities": rpc.Object{}, "clientInfo": rpc.Client})
	if err != nil {
		return err
	}
	if spoken := hello.Get("protocolVersion").Int(); spoken != protocolVersion {
		return chat.Refuse("%s speaks version %d of the Agent Client Protocol, and Asides speaks version %d.", p.engine.Name, spoken, protocolVersion)
	}
	capabilities := hello.Get("agentCapabilities")
	var opened gjson.Result
	if launch.ConversationID == "" {
		opened, err = p.callSignedIn(ctx, "session/new", rpc.Object{"cwd": launch.Folder, "mcpServers": []any{}})
	} else {
		opened, err = p.reopen(ctx, capabilities, launch)
	}
	if err != nil {
		return err
	}
	p.Lock()
	defer p.Unlock()
	p.capabilities = capabilities
	p.version = hello.Get("agentInfo.version").Str
	p.session = cmp.Or(launch.ConversationID, opened.Get("sessionId").Str)
	p.settings.read(opened)
	p.defaults = p.settings.choices()
	if launch.ConversationID != "" {
		p.spent = launch.ReportedUSD
	}
	return nil
}

// authPatience bounds an authentication with a stored sign-in. Without one, Cursor waits for a browser for ever.
const authPatience = 10 * time.Second

// callSignedIn makes a call again after authenticating, if the agent asks for that.
func (p *process) callSignedIn(ctx context.Context, method string, params rpc.Object) (gjson.Result, error) {
	result, err := p.Call(ctx, method, params)
	refused, ok := errors.AsType[*rpc.Error](err)
	if !ok || refused.Code != authRequired || p.engine.AuthMethod == "" {
		return result, err
	}
	authCtx, cancel := context.WithTimeout(ctx, authPatience)
	defer cancel()
	if _, err := p.Call(authCtx, "authenticate", rpc.Object{"methodId": p.engine.AuthMethod}); err != nil {
		// However it failed, the user's next step is to sign in.
		return result, cmp.Or[error](ctx.Err(), refused)
	}
	return p.Call(ctx, method, params)
}

// commandsWait bounds the wait for the list of commands, which follows a new conversation if at all.
const commandsWait = time.Second

// Inspect implements engine.Engine. The protocol lists choices only for an open conversation, so it
// makes an empty one and removes it.
func (e Engine) Inspect(ctx context.Context, folder string) (chat.Catalog, error) {
	p, started, err := e.connect(ctx, folder)
	if err != nil {
		return chat.Catalog{}, err
	}
	defer p.Close(true)
	err = p.open(ctx, engine.Launch{Folder: cmp.Or(folder, e.Scratch)})
	started()
	if refused, ok := errors.AsType[*rpc.Error](err); ok && refused.Code == authRequired {
		return chat.Catalog{SignIn: p.signIn(refused)}, nil
	}
	if err != nil {
		return chat.Catalog{}, err
	}
	select {
	case <-p.listed:
	case <-time.After(commandsWait):
	}
	p.Lock()
	catalog := p.settings.catalog()
	catalog.Version = p.version
	catalog.Commands = p.commands
	p.Unlock()
	p.discard(ctx, folder)
	return catalog, nil
}

// discard removes the conversation as far as the agent allows. An empty one left behind harms nothing.
func (p *process) discard(ctx context.Context, folder string) {
	for _, verb := range []string{"close", "delete"} {
		if p.capabilities.Get("sessionCapabilities." + verb).IsObject() {
			_, _ = p.Call(ctx, "session/"+verb, rpc.Object{"sessionId": p.session})
		}
	}
	if p.engine.DeleteArgs == nil {
		return
	}
	if program, err := rpc.Config(p.engine).Run(folder, append(slices.Clone(p.engine.DeleteArgs), p.session)...); err == nil {
		defer context.AfterFunc(ctx, func() { program.End(true) })()
		_, _ = io.Copy(io.Discard, program)
		program.End(true)
	}
}
