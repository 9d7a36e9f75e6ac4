package tests

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// useBus points this process at a session bus, so that the user's own keyring is never touched.
func useBus(t *testing.T, socket string) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+socket)
	t.Cleanup(func() {
		if bus, err := dbus.SessionBus(); err == nil {
			_ = bus.Close()
		}
	})
}

// startKeyring runs GNOME Keyring, unlocked, on a bus of its own.
func startKeyring(t *testing.T, r *rig) {
	home := t.TempDir()
	socket := filepath.Join(home, "bus")
	start := func(input, name string, args ...string) *bufio.Reader {
		daemon := exec.Command(name, args...)
		daemon.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "DBUS_SESSION_BUS_ADDRESS=unix:path=" + socket}
		daemon.Stdin = strings.NewReader(input)
		out, err := daemon.StdoutPipe()
		must(t, err)
		must(t, daemon.Start())
		t.Cleanup(func() {
			_ = daemon.Process.Kill()
			_ = daemon.Wait()
		})
		return bufio.NewReader(out)
	}
	// This bus has no service folders, so it starts nothing by itself.
	config := r.write(filepath.Join(home, "bus.conf"), `<busconfig><listen>unix:path=`+socket+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	_, err := start("", "dbus-daemon", "--config-file="+config, "--print-address").ReadString('\n')
	must(t, err)
	useBus(t, socket)
	start("password", "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	r.until("the keyring", func() bool { return keyring.Set("probe", "probe", "probe") == nil })
}

func TestSavedKeyLivesInTheKeyringAndStaysWithItsEndpoint(t *testing.T) {
	r := newRig(t, withEnv("MOONSHOT_API_KEY=from-the-environment"))
	startKeyring(t, r)
	r.moveTo("kimi")
	endpoint := r.vendor("kimi").Endpoint
	sent := func(text string) string {
		r.turn(text)
		return r.request(text).Header.Get("X-Api-Key")
	}
	wantEqual(t, "the first key", sent("First"), "from-the-environment")
	must(t, r.point("kimi", endpoint, " "+vendorKey+"\n"))
	wantEqual(t, "the key of the running session", sent("Second"), vendorKey)
	r.restart()
	wantEqual(t, "the source", r.vendor("kimi").KeySource, "keyring")
	wantEqual(t, "the key after a restart", sent("Third"), vendorKey)
	r.wantKept()

	r.Model = model.New()
	other := r.serve(r.Model)
	wantRefusal(t, r.point("kimi", other, ""), "goes nowhere else")
	must(t, r.point("kimi", other, "second-key"))
	wantEqual(t, "the new endpoint's key", sent("Fourth"), "second-key")
	_, err := keyring.Get("Asides", "kimi "+strings.TrimSuffix(endpoint, "/anthropic"))
	wantEqual(t, "reading the replaced key", err, keyring.ErrNotFound)

	must(t, keyring.Delete("Asides", "kimi "+other))
	r.restart()
	wantEqual(t, "the setting", wantRefusal(t, r.Asides.Ask(r.question("why?")), "no longer in the system keyring").Setting, chat.AccountsSetting)

	must(t, r.point("kimi", other, "third-key"))
	must(t, r.Accounts.RemoveKey("kimi"))
	_, err = keyring.Get("Asides", "kimi "+other)
	wantEqual(t, "reading the removed key", err, keyring.ErrNotFound)
	wantEqual(t, "the last key", sent("Fifth"), "from-the-environment")
}

func TestWithoutAKeyringAKeyIsRefusedAndStoredNowhere(t *testing.T) {
	r := newRig(t)
	useBus(t, filepath.Join(r.Root, "no-bus"))
	wantRefusal(t, r.point("minimax", r.URL, vendorKey), "wasn't saved", "MINIMAX_API_KEY")
	wantEqual(t, "the source", r.vendor("minimax").KeySource, "")
	r.wantKept()
}
