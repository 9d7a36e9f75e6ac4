// Package account turns a provider into an engine that is ready to start, or says what is missing.
package account

import (
	"context"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/store"
)

// Book knows the user's providers.
type Book struct {
	ctx     context.Context
	store   *store.Store
	host    *child.Host
	scratch string

	mu       sync.Mutex
	catalogs map[catalogKey]*catalogEntry
}

// Account is a provider that is ready for use.
type Account struct {
	provider.Provider
	Engine engine.Engine
	// Stamp changes when the program does, as in an upgrade, and when what it is configured with does.
	Stamp string
}

// New makes a Book. Its work ends with ctx. scratch is a private folder for the engines' own files.
func New(ctx context.Context, db *store.Store, host *child.Host, scratch string) *Book {
	return &Book{ctx: ctx, store: db, host: host, scratch: scratch, catalogs: map[catalogKey]*catalogEntry{}}
}

// Close releases what the accounts hold.
func (b *Book) Close() {}

// Provider returns a provider as the user has set it up, whether or not it is ready.
func (b *Book) Provider(providerID string) (provider.Provider, error) {
	return provider.Find(providerID)
}

// Open returns an account, or a refusal that says what it lacks. Every aside calls it on its way
// to the model, so it starts nothing and waits for nothing.
func (b *Book) Open(providerID string) (Account, error) {
	p, err := b.Provider(providerID)
	if err != nil {
		return Account{}, err
	}
	path, found := b.host.Find(p.Program)
	info, err := os.Stat(path)
	if !found || err != nil {
		return Account{}, chat.Refuse("%s", p.Install)
	}
	account := Account{Provider: p, Stamp: fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())}
	account.Engine = claude.New(claude.Config{Host: b.host, Path: path, Scratch: b.scratch})
	return account, nil
}

// Providers lists the providers, each with what keeps it from working.
func (b *Book) Providers() (providers []chat.Provider) {
	for _, p := range provider.All() {
		_, err := b.Open(p.ID)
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
func (b *Book) Catalog(providerID, folder string) (chat.Catalog, error) {
	return b.catalog(providerID, folder, catalogLife)
}

// LastCatalog is Catalog however old, for a caller that should not start a process.
func (b *Book) LastCatalog(providerID, folder string) (chat.Catalog, error) {
	return b.catalog(providerID, folder, math.MaxInt64)
}

func (b *Book) catalog(providerID, folder string, life time.Duration) (chat.Catalog, error) {
	account, err := b.Open(providerID)
	if err != nil {
		return chat.Catalog{}, err
	}
	trusted, err := b.store.Trusted(folder)
	if err != nil {
		return chat.Catalog{}, err
	}
	if _, err := os.Stat(folder); err != nil || !trusted {
		folder = ""
	}
	key := catalogKey{providerID, account.Stamp, folder}
	b.mu.Lock()
	entry := b.catalogs[key]
	if entry == nil || time.Since(entry.at) > life {
		entry = &catalogEntry{at: time.Now(), read: sync.OnceValues(func() (chat.Catalog, error) {
			ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
			defer cancel()
			return account.Engine.Inspect(ctx, folder)
		})}
		b.catalogs[key] = entry
	}
	b.mu.Unlock()
	catalog, err := entry.read()
	// The user may be mending it now, so the next call looks again.
	if err != nil || catalog.SignIn != "" {
		b.mu.Lock()
		delete(b.catalogs, key)
		b.mu.Unlock()
	}
	return catalog, err
}
