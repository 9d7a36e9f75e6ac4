package model

import (
	"fmt"
	"hash/maphash"
	"strings"
	"time"
)

// cache holds each prefix that ended at a mark, by its hash.
type cache map[uint64]cacheEntry

type cacheEntry struct {
	expires time.Time
	life    time.Duration
}

var seed = maphash.MakeSeed()

// The API's rules.
const (
	mostMarks = 4
	// lookBack is how many blocks are searched for a cached prefix, the marked one included.
	lookBack = 20
)

// shortestCached is the number of tokens below which a mark does nothing.
func shortestCached(model string) int {
	if strings.Contains(model, "-4-5") {
		return 4096
	}
	return 1024
}

// checkMarks gives the API's reason for rejecting a request's marks, if it would.
func checkMarks(parts []part, most int) string {
	marks, shortest := 0, time.Hour
	for _, p := range parts {
		if p.ttl == 0 {
			continue
		}
		if p.ttl > shortest {
			return "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block."
		}
		marks, shortest = marks+1, p.ttl
	}
	if marks > most {
		return fmt.Sprintf("A maximum of %d blocks with cache_control may be provided. Found %d.", most, marks)
	}
	return ""
}

// prefix is a request up to and including one of its parts.
type prefix struct {
	key    uint64
	tokens int
}

func prefixesOf(parts []part) (prefixes []prefix) {
	var hash maphash.Hash
	hash.SetSeed(seed)
	total := 0
	for _, p := range parts {
		_, _ = hash.WriteString(p.identity + "\x00")
		total += p.tokens
		prefixes = append(prefixes, prefix{hash.Sum64(), total})
	}
	return prefixes
}

// bill reads the longest cached prefix that a mark can reach, writes up to the last mark, and takes the rest as plain input.
func (c cache) bill(model string, parts []part) (usage Usage) {
	prefixes, now := prefixesOf(parts), time.Now()
	var marks []int
	for at, p := range parts {
		if c != nil && p.ttl > 0 && prefixes[at].tokens >= shortestCached(model) {
			marks = append(marks, at)
			usage.CacheRead = max(usage.CacheRead, c.read(prefixes[max(0, at+1-lookBack):at+1], now))
		}
	}
	for _, at := range marks {
		written := max(0, prefixes[at].tokens-usage.Prompt())
		if parts[at].ttl == time.Hour {
			usage.CacheWriteHour += written
		} else {
			usage.CacheWrite += written
		}
		c[prefixes[at].key] = cacheEntry{now.Add(parts[at].ttl), parts[at].ttl}
	}
	usage.Input = prefixes[len(prefixes)-1].tokens - usage.Prompt()
	return usage
}

// read renews the longest of the prefixes that is cached, and returns its size.
func (c cache) read(prefixes []prefix, now time.Time) int {
	for at := len(prefixes) - 1; at >= 0; at-- {
		if entry := c[prefixes[at].key]; entry.expires.After(now) {
			c[prefixes[at].key] = cacheEntry{now.Add(entry.life), entry.life}
			return prefixes[at].tokens
		}
	}
	return 0
}
