//go:build !linux

package child

// Only Linux lets one process read another's limits, so elsewhere the tag is in the environment alone.

func mark(int, string) {}

func markOf(int32) string { return "" }
