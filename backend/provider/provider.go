// Package provider lists the providers as data: their engine, whether they can fork, and their prices.
package provider

import (
	"slices"

	"github.com/asides-app/asides/backend/chat"
)

// Engine names the protocol that a provider's program speaks.
type Engine string

// The engines.
const (
	ClaudeCode Engine = "claude"
	Codex      Engine = "codex"
	ACP        Engine = "acp"
)

// Claude is the id of the default provider.
const Claude = "claude"

// Provider is one thing that a session can run on.
type Provider struct {
	ID     string
	Name   string
	Engine Engine
	// CanFork says whether its sessions take asides.
	CanFork bool
	// Program is the executable's name, and Args what starts its protocol.
	Program string
	Args    []string
	// Install tells a user how to get the program.
	Install string
	// Models are those with a published rate. A vendor's first is its default.
	Models []Model
	Runtime
	// Vendor is set when the Claude binary is pointed at another company's endpoint.
	Vendor *Vendor
}

const installClaude = "Claude Code isn't installed, or isn't on your PATH. Install it with `npm install -g @anthropic-ai/claude-code`, " +
	"then run `claude` in a terminal once to sign in."

var all = slices.Concat([]Provider{onClaude(Claude, "Claude", nil, anthropicModels...)}, vendors, runtimes)

func onClaude(id, name string, vendor *Vendor, models ...Model) Provider {
	p := Provider{ID: id, Name: name, Engine: ClaudeCode, CanFork: true, Program: "claude", Install: installClaude, Models: models, Vendor: vendor}
	if vendor != nil {
		p.Install = name + " sessions run on Claude Code, which isn't installed, or isn't on your PATH. " +
			"Install it with `npm install -g @anthropic-ai/claude-code`. You don't need to sign in to it."
	}
	return p
}

// All lists the providers in the order in which they are offered.
func All() []Provider { return slices.Clone(all) }

// Find returns the provider with an id.
func Find(id string) (Provider, error) {
	at := slices.IndexFunc(all, func(p Provider) bool { return p.ID == id })
	if at < 0 {
		return Provider{}, chat.Refuse("This version of Asides doesn't know the provider %q.", id)
	}
	return all[at], nil
}
