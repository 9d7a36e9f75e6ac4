package backend

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// SaveVendor stores a vendor's settings, and moves its sessions off any model that is no longer listed.
func (b *Backend) SaveVendor(vendorID string, settings account.VendorSettings, key string) error {
	before, err := b.Accounts.Provider(vendorID)
	if err != nil {
		return err
	}
	if err := b.Accounts.SaveVendor(vendorID, settings, key); err != nil {
		return err
	}
	return b.leaveUnlistedModels(before)
}

// leaveRetiredModels moves sessions off the vendors' models that this version no longer lists.
func (b *Backend) leaveRetiredModels() error {
	var errs []error
	for _, p := range provider.All() {
		if p.Vendor != nil {
			errs = append(errs, b.leaveUnlistedModels(provider.Provider{ID: p.ID}))
		}
	}
	return errors.Join(errs...)
}

// leaveUnlistedModels is given a vendor as it was before a change. A model that is not listed has
// no price, so the aside cost cap could not hold on it.
func (b *Backend) leaveUnlistedModels(before provider.Provider) error {
	now, err := b.Accounts.Provider(before.ID)
	if err != nil || len(now.Models) == 0 {
		return err
	}
	var errs []error
	for _, session := range b.Feed.Sessions() {
		inUse := cmp.Or(session.Model, session.Context.Setup.Model)
		if session.Provider == now.ID && inUse != "" && !now.Lists(inUse) {
			errs = append(errs, b.moveToModel(session, inUse, now.Successor(before, inUse)))
		}
	}
	return errors.Join(errs...)
}

func (b *Backend) moveToModel(session chat.Session, from string, to provider.Model) error {
	choices := session.Choices
	choices.Model = to.ID
	if err := b.Sessions.Configure(session.ID, choices); err != nil {
		return err
	}
	return b.Feed.Add(&chat.Message{
		ID: uuid.NewString(), SessionID: session.ID, Role: chat.System, Kind: chat.Notice, State: chat.Done, CreatedAt: chat.Now(),
		Text: fmt.Sprintf("%s is no longer listed in Settings → Accounts, so this session now uses %s.", from, to.Name),
	})
}
