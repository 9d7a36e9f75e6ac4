//go:build !linux

package launcher

import (
	"errors"
	"os/exec"
)

// Prepare fails: only Linux has the namespaces that a launcher needs.
func Prepare(*exec.Cmd) (*Control, error) { return nil, errors.ErrUnsupported }
