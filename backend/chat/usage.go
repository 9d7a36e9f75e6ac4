package chat

import (
	"math"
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

// CharactersPerToken defines the standard token, in which text is measured until a model has counted
// it. A character outside ASCII is a whole one. Context.Scale turns them into a model's own.
const CharactersPerToken = 2.5

// ExactTokens is the size of text in standard tokens. The sizes of fragments add up without rounding.
func ExactTokens(text string) float64 {
	ascii := 0
	others := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			ascii++
		} else {
			others++
		}
	}
	return float64(ascii)/CharactersPerToken + float64(others)
}

// Tokens is the size of text and attachments in standard tokens.
func Tokens(text string, attachments ...Attachment) int {
	tokens := int(math.Ceil(ExactTokens(text)))
	for _, attachment := range attachments {
		tokens += attachment.Tokens
	}
	return tokens
}
