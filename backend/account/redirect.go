package account

import (
	"fmt"
	"net/url"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/relay"
)

// target tells the relay where a vendor's requests go now.
func (r *Registry) target(vendorID string) (target relay.Target, err error) {
	p, edit, err := r.vendor(vendorID)
	if err != nil {
		return target, err
	}
	target.Key, err = r.key(p, edit)
	if err != nil {
		return target, err
	}
	target.Name = p.Name
	target.Network = relay.Network(claude.UserNetwork(r.host))
	target.Endpoint, err = url.Parse(p.Vendor.Endpoint)
	return target, err
}

// redirect starts the relay to a vendor, and says how its engine reaches it.
func (r *Registry) redirect(p provider.Provider) (*claude.Vendor, error) {
	target, err := r.target(p.ID)
	if err != nil {
		return nil, err
	}
	address, err := r.relay.URL(p.ID)
	if err != nil {
		return nil, fmt.Errorf("start the relay to %s: %w", p.Name, err)
	}
	return &claude.Vendor{RelayURL: address, Models: p.Models, NoProxy: target.Network.Proxy.NoProxy}, nil
}

// vendorCatalog swaps Anthropic's models and account for a vendor's.
func vendorCatalog(catalog chat.Catalog, p provider.Provider) chat.Catalog {
	catalog.SignIn = ""
	catalog.Subscription = false
	catalog.Defaults.Model = p.Models[0].ID
	catalog.Defaults.Effort = ""
	catalog.Models = nil
	for _, model := range p.Models {
		price := "No price set"
		if rate := model.Rate; rate != nil {
			price = fmt.Sprintf("%s in, %s out per million tokens", chat.ExactDollars(rate.Input, 4), chat.ExactDollars(rate.Output, 4))
		}
		catalog.Models = append(catalog.Models, chat.Model{ID: model.ID, Option: chat.Option{Value: model.ID, Label: model.Name, Description: price}})
	}
	return catalog
}
