package account

import (
	"cmp"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// Cost prices a response. One whose model has no rate, as when a gateway renames it, is priced as
// the model that was asked for.
func (a Account) Cost(billed engine.Billed, asked string) (usd float64, priced bool) {
	if billed.USD != nil {
		return *billed.USD, true
	}
	rate := cmp.Or(a.Model(billed.Model).Rate, a.Model(asked).Rate)
	if rate == nil {
		return 0, false
	}
	usd = rate.Cost(billed.Usage) * cmp.Or(billed.Multiplier, 1)
	return usd + provider.SearchFee*float64(billed.Searches), true
}
