package account

import (
	"maps"
	"reflect"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/provider"
)

// Vendor is what the window is told of a vendor. The key itself never goes there.
type Vendor struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	VendorSettings
	Defaults VendorSettings `json:"defaults"`
	// KeySource says where the key comes from, and is empty if there is none.
	KeySource string `json:"keySource" ts_type:"'' | 'keyring' | 'environment' | 'withheld'"`
	// KeyVariable is the variable that holds a key, or that could.
	KeyVariable string `json:"keyVariable"`
}

// VendorSettings are what the user may edit. The first model is the default.
type VendorSettings struct {
	Endpoint string           `json:"endpoint"`
	Models   []provider.Model `json:"models"`
}

// edits are how a vendor differs from the built-in one. What is not edited follows the app's upgrades.
type edits struct {
	Endpoint string           `json:"endpoint,omitempty"`
	Models   []provider.Model `json:"models,omitempty"`
	// InKeyring says that a key was saved. Without it the keyring is never opened, which could prompt the user.
	InKeyring bool `json:"inKeyring,omitempty"`
	// WithholdVariable is set when the endpoint moves to another server, until the user lets the key in the environment follow.
	WithholdVariable bool `json:"withholdVariable,omitempty"`
}

const vendorsPreference = "vendors"

// Provider returns a provider as the user has set it up, whether or not it is ready.
func (r *Registry) Provider(providerID string) (provider.Provider, error) {
	p, _, err := r.edited(providerID)
	return p, err
}

func (r *Registry) edited(providerID string) (provider.Provider, edits, error) {
	p, err := provider.Find(providerID)
	if err != nil || p.Vendor == nil {
		return p, edits{}, err
	}
	all, err := r.allEdits()
	edit := all[p.ID]
	if edit.Endpoint != "" {
		p.Vendor = &provider.Vendor{Endpoint: edit.Endpoint, KeyVariables: p.Vendor.KeyVariables}
	}
	if edit.Models != nil {
		p.Models = edit.Models
	}
	return p, edit, err
}

// allEdits returns a map that is never changed afterwards.
func (r *Registry) allEdits() (map[string]edits, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.edits == nil {
		all := map[string]edits{}
		if err := r.store.Preference(vendorsPreference, &all); err != nil {
			return nil, err
		}
		r.edits = all
	}
	return r.edits, nil
}

func (r *Registry) saveEdits(vendorID string, edit edits) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := maps.Clone(r.edits)
	all[vendorID] = edit
	err := r.store.SavePreference(vendorsPreference, all)
	if err == nil {
		r.edits = all
	}
	return err
}

func (r *Registry) vendor(vendorID string) (provider.Provider, edits, error) {
	p, edit, err := r.edited(vendorID)
	if err == nil && p.Vendor == nil {
		err = chat.Refuse("%s keeps its own sign-in, so Asides has no key or endpoint for it.", p.Name)
	}
	return p, edit, err
}

func settingsOf(p provider.Provider) VendorSettings {
	return VendorSettings{p.Vendor.Endpoint, append([]provider.Model{}, p.Models...)}
}

// Vendors lists the vendors as they are set up. It does not open the keyring.
func (r *Registry) Vendors() (vendors []Vendor, err error) {
	for _, builtIn := range provider.All() {
		if builtIn.Vendor == nil {
			continue
		}
		p, edit, err := r.vendor(builtIn.ID)
		if err != nil {
			return nil, err
		}
		vendor := Vendor{ID: p.ID, Name: p.Name, VendorSettings: settingsOf(p), Defaults: settingsOf(builtIn)}
		vendor.KeySource, vendor.KeyVariable = r.keySource(p, edit)
		vendors = append(vendors, vendor)
	}
	return vendors, nil
}

// SaveVendor stores a vendor's settings, and its key unless that is empty. After an error nothing has changed.
func (r *Registry) SaveVendor(vendorID string, settings VendorSettings, key string) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	was, old, err := r.vendor(vendorID)
	if err != nil {
		return err
	}
	settings, err = settings.checked()
	if err != nil {
		return err
	}
	builtIn, _ := provider.Find(vendorID)
	edit := edits{InKeyring: old.InKeyring}
	if settings.Endpoint != builtIn.Vendor.Endpoint {
		edit.Endpoint = settings.Endpoint
	}
	if !reflect.DeepEqual(settings.Models, builtIn.Models) {
		edit.Models = settings.Models
	}
	oldEntry := entryOf(vendorID, was.Vendor.Endpoint)
	newEntry := entryOf(vendorID, settings.Endpoint)
	serverChanged := oldEntry != newEntry
	// The key in the environment is meant for the vendor's own server, or for a custom endpoint's first one.
	variableIsMeant := newEntry == entryOf(vendorID, builtIn.Vendor.Endpoint) || was.Vendor.Endpoint == ""
	edit.WithholdVariable = !variableIsMeant && (old.WithholdVariable || serverChanged)
	savedKeyIsStale := old.InKeyring && serverChanged
	key = strings.TrimSpace(key)
	if key == "" && savedKeyIsStale {
		return chat.Refuse("The saved key was given for %s, and goes nowhere else. Enter the key for the new endpoint, or remove the saved one first.", originOf(was.Vendor.Endpoint))
	}
	if key != "" {
		if err := r.keys.save(newEntry, key, was); err != nil {
			return err
		}
		edit.InKeyring = true
	}
	if err := r.saveEdits(vendorID, edit); err != nil {
		return err
	}
	if savedKeyIsStale {
		fault.Note("remove a replaced key", r.keys.remove(oldEntry))
	}
	return nil
}

// AllowVariable lets the key in a vendor's variable go to its endpoint, if that is still the one given.
func (r *Registry) AllowVariable(vendorID, endpoint string) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	p, edit, err := r.vendor(vendorID)
	if err != nil {
		return err
	}
	if originOf(endpoint) != originOf(p.Vendor.Endpoint) {
		return chat.Refuse("The endpoint has changed since. Check it, and allow the key again.")
	}
	edit.WithholdVariable = false
	return r.saveEdits(p.ID, edit)
}

// RemoveKey takes a vendor's key out of the keyring.
func (r *Registry) RemoveKey(vendorID string) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	p, edit, err := r.vendor(vendorID)
	if err != nil || !edit.InKeyring {
		return err
	}
	// A keyring that has gone for good must not keep the key's variable from being used.
	edit.InKeyring = false
	if err := r.saveEdits(p.ID, edit); err != nil {
		return err
	}
	if err := r.keys.remove(entryOf(p.ID, p.Vendor.Endpoint)); err != nil {
		return chat.Refuse("Asides no longer uses the key, but couldn't delete it from the system keyring (%v). It is listed there under %s.", err, keyringService)
	}
	return nil
}

// TestVendor asks a vendor's default model for one token.
func (r *Registry) TestVendor(vendorID string) error {
	p, edit, err := r.vendor(vendorID)
	if err != nil {
		return err
	}
	if err := r.checkVendor(p, edit); err != nil {
		return err
	}
	return r.relay.Probe(r.ctx, p.ID, claude.RequestedModel(p.Models[0].ID))
}
