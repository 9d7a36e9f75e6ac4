// Package codex drives `codex app-server`.
package codex

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// Engine starts Codex.
type Engine rpc.Config

// modes are Codex's sandboxes. It asks before it steps outside the first two.
var modes = []chat.Option{
	{Value: "read-only", Label: "Read only", Description: "Asks before it changes anything"},
	{Value: "workspace-write", Label: "Edit this folder", Description: "Asks before it leaves the folder or uses the network"},
	{Value: fullAccess, Label: "Full access", Description: "No sandbox and no prompts"},
}

const (
	fullAccess = "danger-full-access"
	compact    = "compact"
)

// sandboxes maps the names that Codex reports to those that it takes.
var sandboxes = map[string]string{"readOnly": "read-only", "workspaceWrite": "workspace-write", "dangerFullAccess": fullAccess}

func (e Engine) connect(folder string) (*process, error) {
	program, err := rpc.Config(e).Run(folder, e.Args...)
	if err != nil {
		return nil, err
	}
	return newProcess(e, program), nil
}

// Start implements engine.Engine.
func (e Engine) Start(ctx context.Context, launch engine.Launch, sink engine.Sink) (engine.Process, error) {
	p, err := e.connect(launch.Folder)
	if err != nil {
		return nil, err
	}
	err = p.Begin(ctx, launch, sink, func(ctx context.Context) error {
		catalog, err := p.greet(ctx)
		if err != nil {
			return err
		}
		if catalog.SignIn != "" {
			return chat.Refuse("%s", catalog.SignIn)
		}
		return p.open(ctx, launch, catalog)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// greet opens the protocol, and fills in the catalog's version and account.
func (p *process) greet(ctx context.Context) (catalog chat.Catalog, err error) {
	hello, err := p.Call(ctx, "initialize", rpc.Object{"clientInfo": rpc.Client})
	if err != nil {
		return catalog, err
	}
	_ = p.Notify("initialized", rpc.Object{}) // The next call fails too if this did.
	account, err := p.Call(ctx, "account/read", rpc.Object{})
	_, agent, _ := strings.Cut(hello.Get("userAgent").Str, "/")
	catalog.Version, _, _ = strings.Cut(agent, " ")
	catalog.Subscription = account.Get("account.type").Str == "chatgpt"
	if account.Get("requiresOpenaiAuth").Bool() && !account.Get("account").IsObject() {
		catalog.SignIn = p.engine.SignIn
	}
	return catalog, err
}

func threadParams(launch engine.Launch) rpc.Object {
	params := rpc.Object{"cwd": launch.Folder}
	if model := launch.Choices.Model; model != "" {
		params["model"] = model
	}
	if mode := launch.Choices.PermissionMode; mode != "" {
		params["sandbox"] = mode
		params["approvalPolicy"] = "on-request"
		if mode == fullAccess {
			params["approvalPolicy"] = "never"
		}
	}
	return params
}

func (p *process) open(ctx context.Context, launch engine.Launch, catalog chat.Catalog) error {
	method := "thread/start"
	params := threadParams(launch)
	if launch.ConversationID != "" {
		method = "thread/resume"
		params["threadId"] = launch.ConversationID
		params["excludeTurns"] = true
	}
	thread, err := p.Call(ctx, method, params)
	if refused, ok := errors.AsType[*rpc.Error](err); ok {
		if strings.Contains(refused.Reason, "no rollout found") {
			return engine.ConversationGone("Codex")
		}
		return chat.Refuse("Codex couldn't open this conversation: %s", refused.Reason)
	}
	if err != nil {
		return err
	}
	p.Lock()
	defer p.Unlock()
	p.choices = launch.Choices
	p.thread = thread.Get("thread.id").Str
	p.setup = chat.Setup{Model: thread.Get("model").Str, Version: catalog.Version, Subscription: catalog.Subscription}
	return nil
}

// Inspect implements engine.Engine.
func (e Engine) Inspect(ctx context.Context, folder string) (chat.Catalog, error) {
	p, err := e.connect(folder)
	if err != nil {
		return chat.Catalog{}, err
	}
	defer p.Close(true)
	catalog, err := p.greet(ctx)
	if err != nil {
		return catalog, err
	}
	catalog.Modes = modes
	catalog.Commands = []chat.Option{{Value: compact, Label: compact, Description: "Summarize the conversation to free up context"}}
	page := rpc.Object{}
	for {
		list, err := p.Call(ctx, "model/list", page)
		if err != nil {
			return catalog, err
		}
		for _, model := range list.Get("data").Array() {
			catalog.Models = append(catalog.Models, modelOf(model))
		}
		cursor := list.Get("nextCursor").Str
		if cursor == "" {
			break
		}
		page["cursor"] = cursor
	}
	// Only a thread shows what the user's configuration comes to. An ephemeral one is never written down.
	thread, err := p.Call(ctx, "thread/start", rpc.Object{"cwd": cmp.Or(folder, e.Scratch), "ephemeral": true})
	if err != nil {
		return catalog, err
	}
	model := thread.Get("model").Str
	catalog.Defaults = chat.Choices{Model: model, Effort: thread.Get("reasoningEffort").Str, PermissionMode: sandboxes[thread.Get("sandbox.type").Str]}
	if !slices.ContainsFunc(catalog.Models, func(listed chat.Model) bool { return listed.ID == model }) {
		catalog.Models = slices.Insert(catalog.Models, 0, chat.Model{ID: model, Option: chat.Option{Value: model, Label: model}})
	}
	return catalog, nil
}

func modelOf(listed gjson.Result) chat.Model {
	id := listed.Get("model").Str
	return chat.Model{
		ID: id, Option: chat.Option{Value: id, Label: listed.Get("displayName").Str, Description: listed.Get("description").Str},
		Efforts: texts(listed.Get("supportedReasoningEfforts.#.reasoningEffort")),
	}
}

func texts(list gjson.Result) (texts []string) {
	for _, entry := range list.Array() {
		texts = append(texts, entry.Str)
	}
	return texts
}
