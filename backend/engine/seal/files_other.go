//go:build !linux

package seal

import "time"

// No layer exists on other systems, so nothing calls these.

func changedSince(string, time.Time) bool { return false }

func isOpaque(string) bool { return false }

func canCopy(string) bool { return false }
