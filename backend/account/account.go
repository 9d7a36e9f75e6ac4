// Package account turns a provider into an engine that is ready to start, or says what is missing.
package account

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/acp"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/engine/codex"
	"github.com/asides-app/asides/backend/engine/rpc"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/relay"
	"github.com/asides-app/asides/backend/store"
)

// Registry knows the user's providers.
type Registry struct {
	ctx     context.Context
	store   *store.Store
	host    *child.Host
	scratch string
	relay   *relay.Relay
	keys    keys
	// saving is held across a change to a vendor, which may wait for the keyring. It is taken before mu.
	saving sync.Mutex

	mu       sync.Mutex
	edits    map[string]edits
	catalogs map[catalogKey]*catalogEntry
}

// Account is a provider that is ready for use.
type Account struct {
	provider.Provider
	Engine engine.Engine
	// Stamp changes when the program does, as in an upgrade, and when what it is configured with does.
	Stamp string
}

// New makes a Registry, before the host has started any program. Its work ends with ctx. scratch is a
// private folder for the engines' own files.
func New(ctx context.Context, db *store.Store, host *child.Host, scratch string) *Registry {
	r := &Registry{ctx: ctx, store: db, host: host, scratch: scratch, catalogs: map[catalogKey]*catalogEntry{}}
	r.relay = relay.New(r.target)
	for _, p := range provider.All() {
		if p.Vendor != nil {
			host.Withhold(p.Vendor.KeyVariables...)
		}
	}
	return r
}

// Close releases what the accounts hold.
func (r *Registry) Close() { r.relay.Close() }

// locate finds a provider's program, and refuses if that or a vendor's key is missing.
func (r *Registry) locate(providerID string) (account Account, path string, err error) {
	p, edit, err := r.edited(providerID)
	if err != nil {
		return account, "", err
	}
	path, found := r.host.Find(p.Program)
	info, err := os.Stat(path)
	if !found || err != nil {
		return account, "", chat.Refuse("%s", p.Install)
	}
	account = Account{Provider: p, Stamp: fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())}
	if p.Vendor != nil {
		// The key is left out, since a stamp is stored. The relay looks the key up for each request anyway.
		settings, _ := json.Marshal(settingsOf(p)) // Prices that have passed their check always encode.
		account.Stamp += string(settings)
		err = r.checkVendor(p, edit)
	}
	return account, path, err
}

// Open returns an account, or a refusal that says what it lacks. Every aside calls it on its way
// to the model, so it starts no program, and waits only for the first read of a key.
func (r *Registry) Open(providerID string) (Account, error) {
	account, path, err := r.locate(providerID)
	if err != nil {
		return Account{}, err
	}
	config := rpc.Config{Provider: account.Provider, Host: r.host, Path: path, Scratch: r.scratch}
	switch {
	case config.Engine == provider.Codex:
		account.Engine = codex.Engine(config)
	case config.Engine == provider.ACP:
		account.Engine = acp.Engine(config)
	case config.Vendor == nil:
		account.Engine = claude.New(claude.Config{Host: r.host, Path: path, Scratch: r.scratch})
	default:
		var vendor *claude.Vendor
		vendor, err = r.redirect(account.Provider)
		account.Engine = claude.New(claude.Config{Host: r.host, Path: path, Scratch: r.scratch, Vendor: vendor})
	}
	return account, err
}

// Providers lists the providers, each with what keeps it from working. It does not open the keyring.
func (r *Registry) Providers() (providers []chat.Provider) {
	for _, p := range provider.All() {
		_, _, err := r.locate(p.ID)
		providers = append(providers, chat.Provider{ID: p.ID, Name: p.Name, CanFork: p.CanFork, Problem: chat.AsRefusal(err)})
	}
	return providers
}

type catalogKey struct{ provider, stamp, folder string }

type catalogEntry struct {
	read func() (chat.Catalog, error)
	at   time.Time
}

// catalogLife bounds how long a new command or model goes unlisted.
const catalogLife = 10 * time.Minute

// Catalog lists what a provider offers in a folder. An untrusted folder counts as none.
func (r *Registry) Catalog(providerID, folder string) (chat.Catalog, error) {
	return r.catalog(providerID, folder, catalogLife)
}

// LastCatalog is Catalog however old, for a caller that should not start a process.
func (r *Registry) LastCatalog(providerID, folder string) (chat.Catalog, error) {
	return r.catalog(providerID, folder, math.MaxInt64)
}

func (r *Registry) catalog(providerID, folder string, life time.Duration) (chat.Catalog, error) {
	account, err := r.Open(providerID)
	if err != nil {
		return chat.Catalog{}, err
	}
	trusted, err := r.store.Trusted(folder)
	if err != nil {
		return chat.Catalog{}, err
	}
	if _, err := os.Stat(folder); err != nil || !trusted {
		folder = ""
	}
	key := catalogKey{providerID, account.Stamp, folder}
	r.mu.Lock()
	entry := r.catalogs[key]
	if entry == nil || time.Since(entry.at) > life {
		entry = &catalogEntry{at: time.Now(), read: sync.OnceValues(func() (chat.Catalog, error) {
			ctx, cancel := context.WithTimeout(r.ctx, time.Minute)
			defer cancel()
			catalog, err := account.Engine.Inspect(ctx, folder)
			if account.Vendor != nil {
				catalog = vendorCatalog(catalog, account.Provider)
			}
			return catalog, err
		})}
		r.catalogs[key] = entry
	}
	r.mu.Unlock()
	catalog, err := entry.read()
	// A failure is not kept: the user may be signing in or installing right now.
	if err != nil || catalog.SignIn != "" {
		r.mu.Lock()
		delete(r.catalogs, key)
		r.mu.Unlock()
	}
	return catalog, err
}
