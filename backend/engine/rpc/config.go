package rpc

import (
	"cmp"
	"crypto/rand"
	"maps"

	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/provider"
)

// Config says how to run a provider's program.
type Config struct {
	provider.Provider
	Host *child.Host
	// Path is the program's.
	Path string
	// Scratch is a private folder.
	Scratch string
}

// Client is how the app introduces itself.
var Client = Object{"name": "asides", "title": "Asides", "version": "1"}

// Run starts the program in a folder, or in the scratch folder if there is none.
func (c Config) Run(folder string, args ...string) (*child.Process, error) {
	env := map[string]string{}
	maps.Copy(env, c.Env)
	maps.DeleteFunc(env, func(name, _ string) bool { return c.Host.Getenv(name) != "" })
	if c.PasswordVariable != "" {
		env[c.PasswordVariable] = rand.Text()
	}
	return c.Host.Start(child.Command{Name: c.Name, Path: c.Path, Args: args, Folder: cmp.Or(folder, c.Scratch), Env: env})
}
