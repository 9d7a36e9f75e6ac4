package account

import (
	"errors"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

const keyringService = "Asides"

// The sources of a key. One that the user saved wins over one that happens to be in the environment.
const (
	fromKeyring     = "keyring"
	fromEnvironment = "environment"
	// withheld is a key in the environment that may not go to the endpoint.
	withheld = "withheld"
)

// keys is the system keyring, with what has been read from it: a read can take a prompt to unlock.
type keys struct{ read sync.Map }

// entryOf names a key after the server that it was given for, so no other can be sent it.
func entryOf(vendorID, endpoint string) string { return vendorID + " " + originOf(endpoint) }

func originOf(endpoint string) string {
	at, err := url.Parse(endpoint)
	if err != nil {
		return ""
	}
	return strings.ToLower(at.Scheme + "://" + at.Host)
}

func (k *keys) get(entry string) (string, error) {
	if key, ok := k.read.Load(entry); ok {
		return key.(string), nil
	}
	key, err := keyring.Get(keyringService, entry)
	if err == nil {
		k.read.LoadOrStore(entry, key)
	}
	return key, err
}

func (k *keys) save(entry, key string, p provider.Provider) error {
	if !isKey(key) {
		return chat.Refuse("That doesn't look like an API key: it has spaces or unusual characters. Copy it again.")
	}
	if err := keyring.Set(keyringService, entry, key); err != nil {
		return chat.Refuse("The key wasn't saved, because the system keyring can't be used (%v). Unlock or install one, or start Asides with the key in %s.",
			err, p.Vendor.KeyVariables[0])
	}
	k.read.Store(entry, key)
	return nil
}

func (k *keys) remove(entry string) error {
	k.read.Delete(entry)
	if err := keyring.Delete(keyringService, entry); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}

// CheckKeyring reports why the system keyring can't be used. It reads no key.
func CheckKeyring() error {
	// Asked with no session bus, the keyring would start one and leave it running.
	if runtime.GOOS == "linux" {
		bus, err := dbus.SessionBusPrivateNoAutoStartup()
		if err != nil {
			return err
		}
		_ = bus.Close()
	}
	outcome := make(chan error, 1)
	go func() {
		_, err := keyring.Get(keyringService, "no such entry")
		outcome <- err
	}()
	select {
	case err := <-outcome:
		if errors.Is(err, keyring.ErrNotFound) {
			return nil
		}
		return err
	case <-time.After(10 * time.Second):
		return errors.New("it is locked, or does not answer")
	}
}

// isKey reports whether a key can be put in an HTTP header.
func isKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (r *Registry) keySource(p provider.Provider, edit edits) (source, variable string) {
	variable = p.Vendor.KeyVariables[0]
	for _, name := range p.Vendor.KeyVariables {
		if strings.TrimSpace(r.host.Getenv(name)) != "" {
			source = fromEnvironment
			variable = name
			break
		}
	}
	if source == fromEnvironment && edit.WithholdVariable {
		source = withheld
	}
	if edit.InKeyring {
		source = fromKeyring
	}
	return source, variable
}

func needsSetup(format string, args ...any) error {
	return chat.Refuse(format, args...).Opening(chat.AccountsSetting)
}

// checkVendor says what a vendor lacks, as far as can be told without the keyring.
func (r *Registry) checkVendor(p provider.Provider, edit edits) error {
	if p.Vendor.Endpoint == "" || len(p.Models) == 0 {
		return needsSetup("The custom endpoint isn't set up. Give its address, a model and a key in Settings → Accounts.")
	}
	switch source, variable := r.keySource(p, edit); source {
	case withheld:
		return needsSetup("The key in %s isn't sent to %s until you allow it in Settings → Accounts, or add a key for that endpoint.",
			variable, originOf(p.Vendor.Endpoint))
	case "":
		return needsSetup("%s needs an API key. Add one in Settings → Accounts, or start Asides with it in %s.", p.Name, variable)
	}
	return nil
}

func (r *Registry) key(p provider.Provider, edit edits) (string, error) {
	if err := r.checkVendor(p, edit); err != nil {
		return "", err
	}
	if source, variable := r.keySource(p, edit); source == fromEnvironment {
		if key := strings.TrimSpace(r.host.Getenv(variable)); isKey(key) {
			return key, nil
		}
		return "", needsSetup("%s doesn't hold an API key: it has spaces or unusual characters. Correct it, or add the key in Settings → Accounts.", variable)
	}
	key, err := r.keys.get(entryOf(p.ID, p.Vendor.Endpoint))
	if errors.Is(err, keyring.ErrNotFound) || err == nil && key == "" {
		return "", needsSetup("The %s key is no longer in the system keyring. Add it again in Settings → Accounts.", p.Name)
	}
	if err != nil {
		return "", needsSetup("The %s key can't be read from the system keyring (%v). Unlock the keyring and try again.", p.Name, err)
	}
	return key, nil
}
