package claude

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

const acceptEditsMeans = "edits, moves and deletes the project's files without asking, with commands such as rm too"

// deadCommands are the CLI's own that do nothing, or nothing for a person, without its terminal.
var deadCommands = []string{"agents", "auto-mode-setup", "color", "fast", "focus", "heapdump", "workflow-launch-exec"}

func usable(command gjson.Result) bool {
	name := command.Get("name").Str
	dead := slices.Contains(deadCommands, name) || strings.HasPrefix(command.Get("description").Str, "(removed)")
	if dead && command.Get("builtin").Bool() {
		return false
	}
	return !strings.HasPrefix(name, "_")
}

var modes = []chat.Option{
	{Value: "default", Label: "Ask first", Description: "Asks before edits and commands"},
	{Value: "acceptEdits", Label: "Accept edits", Description: "It " + acceptEditsMeans},
	{Value: "plan", Label: "Plan", Description: "Reads and plans, and changes nothing until you approve"},
	{Value: "auto", Label: "Auto", Description: "A model judges each action, and asks about risky ones"},
	{Value: "dontAsk", Label: "Only what is allowed", Description: "Denies anything that it would ask about"},
	{Value: "bypassPermissions", Label: "Never ask", Description: "Runs everything. Use it only in a sandbox"},
}

// Inspect implements engine.Engine.
func (e *Engine) Inspect(ctx context.Context, folder string) (chat.Catalog, error) {
	p, hello, err := e.probe(ctx, cmp.Or(folder, e.Scratch))
	if err != nil {
		return chat.Catalog{}, err
	}
	defer p.Close(true)
	settings, err := p.call(ctx, "get_settings", nil)
	return catalogOf(hello, settings.Get("applied")), err
}

func catalogOf(hello, applied gjson.Result) chat.Catalog {
	catalog := chat.Catalog{
		Modes: modes, Version: hello.Get("claude_code_version").Str, Subscription: subscribed(hello.Get("account")),
		Defaults: chat.Choices{
			Model: applied.Get("model").Str, Effort: applied.Get("effort").Str,
			PermissionMode: hello.Get("current_permission_mode").Str,
		},
	}
	for _, model := range hello.Get("models").Array() {
		if model.Get("value").Str == "default" {
			continue
		}
		catalog.Models = append(catalog.Models, chat.Model{
			Option:  chat.Option{Value: model.Get("value").Str, Label: model.Get("displayName").Str, Description: model.Get("description").Str},
			ID:      model.Get("resolvedModel").Str,
			Efforts: wire.StringsOf(model.Get("supportedEffortLevels")),
		})
	}
	if id := catalog.Defaults.Model; id != "" {
		if at := slices.IndexFunc(catalog.Models, func(m chat.Model) bool { return m.ID == id }); at >= 0 {
			catalog.Defaults.Model = catalog.Models[at].Value
		} else {
			catalog.Models = append(catalog.Models, chat.Model{Option: chat.Option{Value: id, Label: id}, ID: id})
		}
	}
	for _, command := range hello.Get("commands").Array() {
		if value := command.Get("name").Str; usable(command) {
			catalog.Commands = append(catalog.Commands, chat.Option{
				Value: value, Label: strings.TrimSpace("/" + value + " " + command.Get("argumentHint").Str),
				Description: chat.Headline(command.Get("description").Str, 160),
			})
		}
	}
	if account := hello.Get("account"); account.Get("tokenSource").Str == "none" && !account.Get("apiKeySource").Exists() &&
		!account.Get("email").Exists() && account.Get("apiProvider").Str == "firstParty" {
		catalog.SignIn = signIn
	}
	return catalog
}

const signIn = "Claude Code isn't signed in. Run `claude auth login` in a terminal, then try again."

func subscribed(account gjson.Result) bool {
	return account.Get("subscriptionType").Str != "" && !account.Get("apiKeySource").Exists()
}
