//go:build !windows

package command

// Only Windows keeps a program with a window away from its terminal.

func attachConsole() {}

func detachConsole() {}
