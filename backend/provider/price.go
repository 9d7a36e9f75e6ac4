package provider

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// Model is a model with its price.
type Model struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Window is the most tokens that it takes; 0 if unknown.
	Window int `json:"window"`
	// Rate is nil if none is published.
	Rate *Rate `json:"rate,omitempty"`
}

// Rate is in US dollars per million tokens. A write price of 0 means the same as input.
type Rate struct {
	Input          float64 `json:"input"`
	CacheWrite     float64 `json:"cacheWrite"`
	CacheWriteHour float64 `json:"cacheWriteHour"`
	CacheRead      float64 `json:"cacheRead"`
	Output         float64 `json:"output"`
	// A response whose prompt has more than LongAbove tokens costs LongFactor times as much.
	LongAbove  int     `json:"longAbove,omitempty"`
	LongFactor float64 `json:"longFactor,omitempty"`
}

// Cost prices one response.
func (r Rate) Cost(usage chat.Usage) float64 {
	write := cmp.Or(r.CacheWrite, r.Input)
	micro := float64(usage.Input)*r.Input + float64(usage.CacheRead)*r.CacheRead + float64(usage.Output)*r.Output +
		float64(usage.CacheWrite)*write + float64(usage.CacheWriteHour)*cmp.Or(r.CacheWriteHour, write)
	if r.LongAbove > 0 && usage.Prompt() > r.LongAbove {
		micro *= r.LongFactor
	}
	return micro / 1e6
}

// Times is the rate with every price multiplied.
func (r Rate) Times(factor float64) *Rate {
	for _, price := range []*float64{&r.Input, &r.CacheWrite, &r.CacheWriteHour, &r.CacheRead, &r.Output} {
		*price *= factor
	}
	return &r
}

// SearchFee is the price of one web search that Anthropic runs, in dollars.
const SearchFee = 0.01

// flatEverywhere matches the Claude models before 4.5, whose price does not depend on the region.
var flatEverywhere = regexp.MustCompile(`^claude-(3-|\w+-4(-[01])?$)`)

// RegionalFactor is how much more a model costs at a cloud's regional endpoint than at its global one.
func RegionalFactor(modelID string) float64 {
	if flatEverywhere.MatchString(BareID(modelID)) {
		return 1
	}
	return 1.1
}

// decoration is what clouds and guides put around a model's id: a region, a date, a revision, a window.
var decoration = regexp.MustCompile(`^(.*[./])?anthropic[./]|([-@]20\d{6})?(-v\d+(:\d+)?)?(\[\w+])?$`)

// BareID is a model's id without its decoration.
func BareID(id string) string { return decoration.ReplaceAllString(strings.ToLower(id), "") }

// Model looks up a model. One that is not listed has its id for a name, and no rate.
func (p Provider) Model(id string) Model {
	bare := BareID(id)
	for _, model := range p.Models {
		if listed := strings.ToLower(model.ID); listed == bare || listed == strings.ToLower(id) || listed == bare+"[1m]" {
			return model
		}
	}
	return Model{ID: id, Name: id}
}
