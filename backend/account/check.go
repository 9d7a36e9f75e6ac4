package account

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/provider"
)

// checked tidies settings as they were typed, or refuses them.
func (s VendorSettings) checked() (tidy VendorSettings, err error) {
	tidy.Endpoint, err = checkEndpoint(s.Endpoint)
	if err != nil {
		return tidy, err
	}
	if len(s.Models) == 0 {
		return tidy, chat.Refuse("Add at least one model.")
	}
	seen := map[string]bool{}
	for _, model := range s.Models {
		model.ID = strings.TrimSpace(model.ID)
		model.Name = cmp.Or(strings.TrimSpace(model.Name), model.ID)
		if !isModelID(model.ID) {
			return tidy, chat.Refuse("Each model needs its id as the vendor writes it, with no spaces.")
		}
		if seen[strings.ToLower(model.ID)] {
			return tidy, chat.Refuse("The model %s is listed twice.", model.ID)
		}
		seen[strings.ToLower(model.ID)] = true
		if model.Rate != nil && !plausible(*model.Rate) {
			return tidy, chat.Refuse("The prices of %s must be between 0 and 10,000 dollars per million tokens.", model.ID)
		}
		tidy.Models = append(tidy.Models, model)
	}
	return tidy, nil
}

func isModelID(id string) bool {
	blank := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	return id != "" && len(id) <= 200 && !strings.ContainsFunc(id, blank)
}

func plausible(rate provider.Rate) bool {
	prices := []float64{rate.Input, rate.CacheRead, rate.CacheWrite, rate.CacheWriteHour, rate.Output}
	if rate.LongAbove != 0 && rate.LongFactor < 1 {
		return false
	}
	return slices.Min(prices) >= 0 && max(slices.Max(prices), rate.LongFactor) <= 10_000
}

// checkEndpoint takes a base address, or the full one that vendors' pages often show.
func checkEndpoint(typed string) (string, error) {
	endpoint, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || endpoint.Hostname() == "" || (endpoint.Scheme != "https" && endpoint.Scheme != "http") {
		return "", chat.Refuse("The endpoint must be a web address, such as https://api.example.com/anthropic.")
	}
	// These are where a key would be put, and the endpoint is stored in the open.
	if endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "" {
		return "", chat.Refuse("The endpoint can't hold a password, a query or a fragment. The key goes in its own field.")
	}
	address, _ := netip.ParseAddr(endpoint.Hostname())
	if endpoint.Scheme == "http" && endpoint.Hostname() != "localhost" && !address.IsLoopback() && !address.IsPrivate() {
		return "", chat.Refuse("Over http, anyone on the way could read your key and your code. Use https, or an address on this computer or your own network.")
	}
	base := endpoint.String()
	for _, suffix := range []string{"/", "/v1/messages", "/v1"} {
		base = strings.TrimSuffix(base, suffix)
	}
	return base, nil
}
