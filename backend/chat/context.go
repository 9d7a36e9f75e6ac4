package chat

import (
	"cmp"
	"time"
)

// Context describes what the main thread's next request will carry.
type Context struct {
	// Sent counts the tokens that the last request carried, and Fresh those added since.
	Sent   int `json:"sent"`
	Fresh  int `json:"fresh"`
	Window int `json:"window"`
	// Base is what the first request carried besides the user's message. Compaction leaves that much.
	Base int `json:"base"`
	// CachedAt is when the provider last cached the Sent tokens, in Unix milliseconds; 0 if it did not.
	CachedAt     int64 `json:"cachedAt"`
	CacheSeconds int   `json:"cacheSeconds"`
	// ReportedUSD sums the prices that the engine itself has given for the conversation.
	ReportedUSD float64 `json:"reportedUsd,omitempty"`
	// Surcharge is the factor by which the last response cost more than the listed rate, as in fast mode.
	Surcharge float64 `json:"surcharge,omitempty"`
	// Chosen is what the user had picked when the last request went out.
	Chosen Choices `json:"chosen"`
	Setup  Setup   `json:"setup"`
}

// Setup is what an engine ran with. A change to any of the first three voids the cache.
type Setup struct {
	Model   string `json:"model"`
	Version string `json:"version"`
	// Tools is a digest of the configuration that decides which tools the model is offered.
	Tools        string `json:"tools"`
	MemoryFolder string `json:"memoryFolder"`
	Subscription bool   `json:"subscription"`
}

// Tokens is the size of the conversation.
func (c Context) Tokens() int { return c.Sent + c.Fresh }

// Overhead is the size of the system prompt and tools: as measured, or else typical.
func (c Context) Overhead() int { return cmp.Or(c.Base, 18_000) }

// Measure takes in the usage of a main-thread response whose request went out at the given time.
func (c *Context) Measure(usage Usage, at time.Time) {
	if c.Sent == 0 && c.Base == 0 {
		c.Base = max(0, usage.Prompt()-c.Fresh)
	}
	c.Sent, c.Fresh, c.CachedAt = usage.Prompt(), usage.Output, 0
	switch {
	case usage.CacheWriteHour > 0:
		c.CacheSeconds = 3600
	case usage.CacheWrite > 0, usage.CacheRead > 0 && c.CacheSeconds == 0:
		c.CacheSeconds = 300
	case usage.CacheRead == 0:
		c.CacheSeconds = 0
		return
	}
	c.CachedAt = at.UnixMilli()
}
