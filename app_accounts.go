package main

import (
	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/account"
)

// Vendors lists the vendors that run on the Claude binary, as they are set up.
func (a *App) Vendors() ([]account.Vendor, error) {
	return get(a, func(b *backend.Backend) ([]account.Vendor, error) { return b.Accounts.Vendors() })
}

// SaveVendor stores a vendor's endpoint and models. A key goes to the system keyring, and is never
// sent back. An empty one leaves the key as it is.
func (a *App) SaveVendor(vendorID string, settings account.VendorSettings, key string) error {
	return do(a, func(b *backend.Backend) error { return b.SaveVendor(vendorID, settings, key) })
}

// AllowVendorVariable lets the key in a vendor's environment variable go to a changed endpoint.
func (a *App) AllowVendorVariable(vendorID, endpoint string) error {
	return do(a, func(b *backend.Backend) error { return b.Accounts.AllowVariable(vendorID, endpoint) })
}

// RemoveVendorKey takes a vendor's key out of the system keyring.
func (a *App) RemoveVendorKey(vendorID string) error {
	return do(a, func(b *backend.Backend) error { return b.Accounts.RemoveKey(vendorID) })
}

// TestVendor asks a vendor's default model for one token, with what is saved.
func (a *App) TestVendor(vendorID string) error {
	return do(a, func(b *backend.Backend) error { return b.Accounts.TestVendor(vendorID) })
}
