// Demo opens the app on the scripted model, as a throw-away user with a small project. Its argument is the app's binary.
package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/asides-app/asides/tests/sandbox"
)

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(app string) (err error) {
	box, err := sandbox.New()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	if err := os.WriteFile(filepath.Join(box.Project, "deliver.go"), []byte(source), 0o600); err != nil {
		return err
	}
	script(box)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := exec.CommandContext(ctx, app, box.Project)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env, cmd.Stdout, cmd.Stderr = append(screen(), box.Environ...), os.Stdout, os.Stderr
	if err := cmd.Run(); ctx.Err() == nil {
		return err
	}
	return nil
}

// screen is all that the demo takes from the user's environment. Without the session bus it cannot reach their keyring.
func screen() []string {
	environ := []string{
		"DISPLAY=" + os.Getenv("DISPLAY"), "DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1",
		"XAUTHORITY=" + cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority")),
	}
	if socket := os.Getenv("WAYLAND_DISPLAY"); socket != "" {
		environ = append(environ, "WAYLAND_DISPLAY="+filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), filepath.Base(socket)))
	}
	return environ
}
