package api

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
)

// Providers lists the providers, each with what keeps it from working. It starts none of them.
func (c *Calls) Providers() ([]chat.Provider, error) {
	return get(c, func(b *backend.Backend) ([]chat.Provider, error) { return b.Accounts.Providers(), nil })
}

// Catalog lists a provider's models, modes and commands, and says if nobody is signed in. A
// trusted folder adds its own commands; the folder may be empty. The first call takes a moment.
func (c *Calls) Catalog(providerID, folder string) (chat.Catalog, error) {
	return get(c, func(b *backend.Backend) (chat.Catalog, error) { return b.Accounts.Catalog(providerID, folder) })
}

// Vendors lists the vendors that run on the Claude binary, as they are set up.
func (c *Calls) Vendors() ([]account.Vendor, error) {
	return get(c, func(b *backend.Backend) ([]account.Vendor, error) { return b.Accounts.Vendors() })
}

// SaveVendor stores a vendor's endpoint and models. A key goes to the system keyring, and is never
// sent back. An empty one leaves the key as it is.
func (c *Calls) SaveVendor(vendorID string, settings account.VendorSettings, key string) error {
	return do(c, func(b *backend.Backend) error { return b.SaveVendor(vendorID, settings, key) })
}

// AllowVendorVariable lets the key in a vendor's environment variable go to a changed endpoint.
func (c *Calls) AllowVendorVariable(vendorID, endpoint string) error {
	return do(c, func(b *backend.Backend) error { return b.Accounts.AllowVariable(vendorID, endpoint) })
}

// RemoveVendorKey takes a vendor's key out of the system keyring.
func (c *Calls) RemoveVendorKey(vendorID string) error {
	return do(c, func(b *backend.Backend) error { return b.Accounts.RemoveKey(vendorID) })
}

// TestVendor asks a vendor's default model for one token, with what is saved.
func (c *Calls) TestVendor(vendorID string) error {
	return do(c, func(b *backend.Backend) error { return b.Accounts.TestVendor(vendorID) })
}
