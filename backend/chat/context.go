package chat

import (
	"cmp"
	"math"
	"time"
)

// Context describes what the main thread's next request will carry.
type Context struct {
	// Sent counts the tokens that the last request carried, and Fresh those added since. Counted is the
	// part of Fresh that the model has counted itself. The rest is in the standard tokens of Tokens.
	Sent    int `json:"sent"`
	Fresh   int `json:"fresh"`
	Counted int `json:"counted,omitempty"`
	Window  int `json:"window"`
	// Base is what the first request carried besides the user's message. Compaction leaves that much.
	Base int `json:"base"`
	// Scale is how many of the model's tokens a standard one makes; 0 until the model is known.
	// ScaleEvidence is the number of standard tokens that it has been measured on.
	Scale         float64 `json:"scale,omitempty"`
	ScaleEvidence int     `json:"scaleEvidence,omitempty"`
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

// UnknownEffort stands for the effort of a request until the engine has said what it was.
const UnknownEffort = "unknown"

// Setup is what an engine ran a request with.
type Setup struct {
	Model  string `json:"model"`
	Effort string `json:"effort,omitempty"`
	// SessionModel and SessionEffort are what the session's choices come to. A command can use others for its own turn.
	SessionModel  string `json:"sessionModel,omitempty"`
	SessionEffort string `json:"sessionEffort,omitempty"`
	Version       string `json:"version"`
	// Tools is a digest of the configuration that decides which tools the model is offered.
	Tools string `json:"tools"`
	// Advisor means that the model can consult another one in the middle of a response.
	Advisor bool `json:"advisor,omitempty"`
	// Regional means that requests go to one region of a cloud, which charges more for that.
	Regional     bool   `json:"regional,omitempty"`
	MemoryFolder string `json:"memoryFolder"`
	Subscription bool   `json:"subscription"`
}

// Scaled turns standard tokens into the model's.
func (c Context) Scaled(standard int) int {
	return int(math.Round(float64(standard) * cmp.Or(c.Scale, 1)))
}

// uncounted is the part of Fresh that is in standard tokens.
func (c Context) uncounted() int { return max(0, c.Fresh-c.Counted) }

// Tokens is the size of the conversation.
func (c Context) Tokens() int { return c.Sent + c.Counted + c.Scaled(c.uncounted()) }

// typicalOverhead is the usual size of the system prompt and tools, in standard tokens.
const typicalOverhead = 22_000

// Overhead is the size of the system prompt and tools: as measured, or else typical.
func (c Context) Overhead() int { return cmp.Or(c.Base, c.Scaled(typicalOverhead)) }

// CacheEnds is when the provider will drop the Sent tokens from its cache.
func (c Context) CacheEnds() time.Time {
	return time.UnixMilli(c.CachedAt).Add(time.Duration(c.CacheSeconds) * time.Second)
}

// Compact takes in a summary of so many standard tokens. The system prompt and tools stay cached, and all that follows them is new.
func (c *Context) Compact(summary int) {
	c.Sent = c.Overhead()
	c.Fresh = summary
	c.Counted = 0
}

// UseTokenizer starts again from a maker's own figure for the Scale.
func (c *Context) UseTokenizer(scale float64) {
	c.Scale = scale
	c.ScaleEvidence = 0
	// What the next request carries can't be compared with what another tokenizer counted.
	if c.Sent > 0 {
		c.Counted = c.Fresh
	}
}

// LearnScale corrects the Scale from text of a standard size that the model has counted.
func (c *Context) LearnScale(standard, counted int) {
	// The maker's figure weighs as much as leastText, and old evidence no more than mostText.
	const leastText, mostText = 200, 50_000
	ratio := float64(counted) / float64(standard)
	// Outside this range, something other than the text was counted.
	if standard < leastText || ratio < 0.3 || ratio > 2 {
		return
	}
	weight := float64(max(leastText, c.ScaleEvidence))
	c.Scale = (cmp.Or(c.Scale, 1)*weight + float64(counted)) / (weight + float64(standard))
	c.ScaleEvidence = min(mostText, c.ScaleEvidence+standard)
}

// MeasureSize takes in the usage of a main-thread response.
func (c *Context) MeasureSize(usage Usage) {
	// An engine adds text of its own to each request, so only a long addition says anything about the Scale.
	const longAddition = 2000
	added := c.uncounted()
	switch {
	case c.Sent > 0 && added >= longAddition:
		c.LearnScale(added, usage.Prompt()-c.Sent-c.Counted)
	case c.Sent == 0 && c.Base == 0 && added >= longAddition:
		c.LearnScale(added+typicalOverhead, usage.Prompt())
	case c.Sent == 0 && c.Base == 0:
		c.Base = max(0, usage.Prompt()-c.Scaled(added))
	}
	c.Sent = usage.Prompt()
	c.Fresh = usage.Output
	c.Counted = usage.Output
}

// MeasureCache takes in how a main-thread request, sent at the given time, used the cache.
func (c *Context) MeasureCache(usage Usage, at time.Time) {
	c.CachedAt = at.UnixMilli()
	switch {
	case usage.CacheWriteHour > 0:
		c.CacheSeconds = 3600
	case usage.CacheWrite > 0, usage.CacheRead > 0 && c.CacheSeconds == 0:
		c.CacheSeconds = 300
	case usage.CacheRead == 0:
		c.CacheSeconds = 0
		c.CachedAt = 0
	}
}
