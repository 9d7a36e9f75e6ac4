package chat

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// Usage counts the tokens of model responses. The four kinds of input do not overlap.
type Usage struct {
	Input          int `json:"input"`
	CacheRead      int `json:"cacheRead"`
	CacheWrite     int `json:"cacheWrite"`
	CacheWriteHour int `json:"cacheWriteHour"`
	Output         int `json:"output"`
}

// Prompt is the whole input, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite + u.CacheWriteHour }

// Plus is the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		u.Input + v.Input, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite,
		u.CacheWriteHour + v.CacheWriteHour, u.Output + v.Output,
	}
}

// Beyond is what u counts more than v, kind by kind.
func (u Usage) Beyond(v Usage) Usage {
	return Usage{
		max(0, u.Input-v.Input), max(0, u.CacheRead-v.CacheRead), max(0, u.CacheWrite-v.CacheWrite),
		max(0, u.CacheWriteHour-v.CacheWriteHour), max(0, u.Output-v.Output),
	}
}

// Weight is the size of text in quarter tokens: four ASCII characters make a token, and any other
// character makes one by itself. Weights of fragments add up without rounding.
func Weight(text string) int {
	weight := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			weight++
		} else {
			weight += 4
		}
	}
	return weight
}

// Tokens estimates what a model is charged for text and attachments that it has not counted yet.
func Tokens(text string, attachments ...Attachment) int {
	tokens := (Weight(text) + 3) / 4
	for _, attachment := range attachments {
		tokens += attachment.Tokens
	}
	return tokens
}

// Dollars writes an amount in cents, or to two significant digits when it is under a cent.
func Dollars(usd float64) string {
	if usd <= 0 || usd >= 0.01 {
		return ExactDollars(usd, 2)
	}
	return ExactDollars(usd, 1-int(math.Floor(math.Log10(usd))))
}

// ExactDollars writes an amount with at least two decimals and at most the given number.
func ExactDollars(usd float64, decimals int) string {
	whole, fraction, _ := strings.Cut(fmt.Sprintf("%.*f", decimals, usd), ".")
	return "$" + whole + "." + fraction[:2] + strings.TrimRight(fraction[2:], "0")
}
