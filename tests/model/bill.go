package model

import "strings"

// Usage counts a request's tokens. The four kinds of input do not overlap.
type Usage struct {
	Input          int `json:"input"`
	CacheRead      int `json:"cacheRead"`
	CacheWrite     int `json:"cacheWrite"`
	CacheWriteHour int `json:"cacheWriteHour"`
	Output         int `json:"output"`
}

// Prompt is the whole input, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite + u.CacheWriteHour }

// price is in dollars for a million tokens.
type price struct{ input, write, writeHour, read, output float64 }

// prices are written out from the makers' lists, and not taken from the product, whose table they check.
var prices = map[string]price{
	"claude-fable-5-2":  {8, 10, 16, 0.2, 40},
	"claude-opus-5-6":   {4, 5, 8, 0.2, 20},
	"claude-opus-5-5":   {4, 5, 8, 0.2, 20},
	"claude-sonnet-5-6": {2, 2.5, 4, 0.1, 10},
	"claude-sonnet-5-5": {2, 2.5, 4, 0.1, 10},
	"claude-sonnet-4-5": {3, 3.75, 6, 0.3, 15},
	"claude-haiku-5-5":  {0.1, 0.125, 0.2, 0.01, 0.5},
	"claude-haiku-4-5":  {1, 1.25, 2, 0.1, 5},
	"deepseek-flash":    {0.3, 0.3, 0.3, 0.006, 1.2},
	"deepseek-v4-pro":   {1.32, 1.32, 1.32, 0.044, 3.96},
	"kimi-k3.1-pro":     {2, 2, 4, 0.2, 10},
}

// searchFee is the price of one web search, in dollars.
const searchFee = 0.01

func charge(model string, u Usage) float64 {
	for id, p := range prices {
		if !strings.Contains(model, id) {
			continue
		}
		millionths := p.input*float64(u.Input) + p.write*float64(u.CacheWrite) + p.writeHour*float64(u.CacheWriteHour) +
			p.read*float64(u.CacheRead) + p.output*float64(u.Output)
		if id == "claude-haiku-5-5" && u.Prompt() > 100_000 {
			millionths *= 5
		}
		return millionths / 1e6
	}
	return 0
}

// Bill is what the request has cost so far, in dollars.
func (r Request) Bill() float64 {
	usd := charge(r.Model, r.Usage)
	if r.Fast {
		usd *= 2
	}
	if strings.Contains(r.Path, "/locations/") && !strings.Contains(r.Path, "/locations/global/") {
		usd *= 1.1
	}
	return usd + searchFee*float64(r.Searches) + charge(r.Advisor, r.AdvisorUsage)
}
