package model

import (
	"hash/maphash"
	"time"

	"github.com/asides-app/asides/backend/chat"
)

// cache maps each prefix that ended at a breakpoint to the time when it expires.
type cache map[uint64]time.Time

var seed = maphash.MakeSeed()

// bill reads the longest cached prefix, writes up to the last breakpoint, and takes the rest as plain input.
func (c cache) bill(parts []part) chat.Usage {
	var hash maphash.Hash
	hash.SetSeed(seed)
	var total, read, written int
	var ttl time.Duration
	now := time.Now()
	for _, p := range parts {
		_, _ = hash.WriteString(p.identity + "\x00")
		total += p.tokens
		key := hash.Sum64()
		if c[key].After(now) {
			read = total
			c[key] = now.Add(max(c[key].Sub(now), 5*time.Minute))
		}
		if p.ttl > 0 && c != nil {
			written, ttl, c[key] = total, p.ttl, now.Add(p.ttl)
		}
	}
	usage := chat.Usage{CacheRead: read, CacheWrite: max(0, written-read), Input: total - max(read, written)}
	if ttl == time.Hour {
		usage.CacheWrite, usage.CacheWriteHour = 0, usage.CacheWrite
	}
	return usage
}
