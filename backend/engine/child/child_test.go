package child

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// roleVariable makes the test binary play a program that a Host starts, or an app that has one.
const roleVariable = "CHILD_TEST_ROLE"

func TestMain(m *testing.M) {
	self, _ := os.Executable()
	switch {
	case len(os.Args) == 2 && os.Args[1] == "daemon":
		fmt.Println("running")
		time.Sleep(time.Minute)
	case os.Getenv(roleVariable) == "echo":
		_ = json.NewEncoder(os.Stdout).Encode(os.Args[1:])
	case os.Getenv(roleVariable) == "agent":
		// The daemon has no environment, and soon no parent.
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
		daemon := exec.Command(self, "daemon")
		daemon.Env, daemon.SysProcAttr = []string{}, detached()
		output, _ := daemon.StdoutPipe()
		_ = daemon.Start()
		_, _ = bufio.NewReader(output).ReadString('\n')
		fmt.Println(daemon.Process.Pid)
	case os.Getenv(roleVariable) == "app":
		_, _ = io.Copy(os.Stdout, startAgent(NewHost(os.Environ())))
		time.Sleep(time.Minute)
	default:
		os.Exit(m.Run())
	}
}

func startAgent(host *Host) *Process {
	self, _ := os.Executable()
	agent, err := host.Start(Command{Path: self, Folder: os.TempDir(), Env: map[string]string{roleVariable: "agent"}})
	if err != nil {
		panic(err)
	}
	_, _ = agent.Write([]byte("go\n"))
	return agent
}

func testEnviron() []string {
	return []string{"SHELL=/bin/false", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
}

// daemonOf reads the id of the daemon that an agent has left. The function that it returns waits for its end.
func daemonOf(t *testing.T, output io.Reader) (wantGone func()) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS knows a process only by its environment")
	}
	var pid int32
	if _, err := fmt.Fscanln(output, &pid); err != nil {
		t.Fatal(err)
	}
	running := func() bool { return NewHost(nil).Foreign(pid, time.Now()) }
	if !running() {
		t.Fatal("the daemon is not running")
	}
	return func() {
		deadline := time.After(20 * time.Second)
		for running() {
			select {
			case <-deadline:
				t.Fatal("the daemon is still running")
			case <-time.After(10 * time.Millisecond):
			}
		}
	}
}

func TestDaemonEndsWithItsOwnProgramOnly(t *testing.T) {
	host := NewHost(testEnviron())
	first, second := startAgent(host), startAgent(host)
	wantFirstGone := daemonOf(t, first)
	var secondOutput strings.Builder
	_, _ = io.Copy(&secondOutput, second)
	first.End(true)
	wantFirstGone()
	wantSecondGone := daemonOf(t, strings.NewReader(secondOutput.String()))
	host.Close()
	wantSecondGone()
}

func TestDaemonEndsWhenTheAppIsKilled(t *testing.T) {
	self, _ := os.Executable()
	app := exec.Command(self)
	app.Env = append(testEnviron(), roleVariable+"=app")
	output, _ := app.StdoutPipe()
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	wantGone := daemonOf(t, output)
	_ = app.Process.Kill()
	_ = app.Wait()
	wantGone()
}

func TestLoginShellsFoldersComeBeforeTheSystems(t *testing.T) {
	for name, c := range map[string]struct{ own, login, want string }{
		"from the desktop": {"/usr/bin /bin /snap/bin", "/brew /nvm/20 /usr/bin /bin", "/brew /nvm/20 /usr/bin /bin /snap/bin"},
		"from a terminal":  {"/venv /nvm/18 /brew /usr/bin", "/brew /nvm/20 /usr/bin", "/venv /nvm/18 /brew /nvm/20 /usr/bin"},
		"no login shell":   {"/usr/bin /own /bin", "", "/usr/bin /own /bin"},
		"no system folder": {"/own", "/brew /usr/bin", "/own /brew /usr/bin"},
	} {
		if got := strings.Join(mergePaths(strings.Fields(c.own), strings.Fields(c.login)), " "); got != c.want {
			t.Errorf("%s: the path is %s", name, got)
		}
	}
}

func TestBatchCommandLine(t *testing.T) {
	line, err := batchCommandLine(`C:\Users\Ada L\npm\claude.cmd`, []string{"--settings", `C:\a & b\`, `{"a":"1\"}`, "%PATH%", ""})
	want := `cmd.exe /d /e:on /v:off /s /c ""C:\Users\Ada L\npm\claude.cmd" "--settings" "C:\a & b\\" "{\"a\":\"1\\\"}" "%%cd:~,%PATH%%cd:~,%" """`
	if line != want || err != nil || !isBatchFile(`a\claude.CMD`) {
		t.Errorf("the command line is %s, %v", line, err)
	}
	for _, unsafe := range []string{"a\nb", `"a & b"`, `a"`} {
		if _, err := batchCommandLine("a.cmd", []string{unsafe}); err == nil {
			t.Errorf("%q was let through", unsafe)
		}
	}
}

func TestBatchFileRunsUnderAPathWithASpace(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows has batch files")
	}
	self, _ := os.Executable()
	path := filepath.Join(t.TempDir(), "my agent.cmd")
	if err := os.WriteFile(path, []byte("@\""+self+"\" %*\r\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	host := NewHost(testEnviron())
	defer host.Close()
	args := []string{"--settings", `C:\a & b\c.json`, `{"a":1}`, "--model=x"}
	program, err := host.Start(Command{Path: path, Args: args, Folder: os.TempDir(), Env: map[string]string{roleVariable: "echo"}})
	if err != nil {
		t.Fatal(err)
	}
	defer program.End(true)
	var got []string
	if err := json.NewDecoder(program).Decode(&got); err != nil || !slices.Equal(got, args) {
		t.Errorf("the arguments are %q, %v: %s", got, err, program.Stderr())
	}
}
