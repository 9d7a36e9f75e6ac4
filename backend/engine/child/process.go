package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/seal/launcher"
)

// Command is a program to start.
type Command struct {
	// Name is what the user calls the program.
	Name string
	// Path comes from Host.Find.
	Path   string
	Args   []string
	Folder string
	// Env is laid over the user's environment. An empty value removes the variable.
	Env map[string]string
}

// Process is a running program. It reads the program's output and writes to its input.
type Process struct {
	name   string
	tag    string
	cmd    *exec.Cmd
	stdout *os.File
	stderr tail
	input  *outbox
	exited chan struct{}
	err    error
	// inLauncher is set for a program whose exit status is passed on by a launcher.
	inLauncher bool
}

// exitGrace is how long a program gets to end by itself.
const exitGrace = 2 * time.Second

// Start runs a program. The caller reads it to the end, and calls End.
func (h *Host) Start(command Command) (*Process, error) {
	if err := command.checkFolder(); err != nil {
		return nil, err
	}
	tag := h.newTag()
	return h.start(command.Name, tag, h.prepare(context.Background(), command, tag))
}

// Cmd prepares a short-lived program, such as git, for the caller to run and wait for.
func (h *Host) Cmd(ctx context.Context, command Command) *exec.Cmd {
	return h.prepare(ctx, command, h.tag)
}

func (h *Host) prepare(ctx context.Context, command Command, tag string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, command.Path, command.Args...)
	cmd.Dir = command.Folder
	cmd.Env = h.environment(command, tag)
	cmd.SysProcAttr = detached()
	return cmd
}

func (c Command) checkFolder() error {
	if info, err := os.Stat(c.Folder); err != nil || !info.IsDir() {
		return MissingFolder(c.Folder)
	}
	return nil
}

func (h *Host) start(name, tag string, cmd *exec.Cmd) (*Process, error) {
	if err := h.ensureGuard(); err != nil {
		return nil, fmt.Errorf("start the process guard: %w", err)
	}
	p := &Process{name: name, tag: tag, cmd: cmd, exited: make(chan struct{})}
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = 200 * time.Millisecond
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// With a pipe of our own, output can still be read after the program has ended.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.stdout = reader
	p.cmd.Stdout = writer
	if err := errors.Join(startOwned(cmd, tag), writer.Close()); err != nil {
		_ = reader.Close()
		return nil, fmt.Errorf("%s could not be started: %w", name, err)
	}
	p.input = newOutbox(stdin)
	go func() {
		p.err = p.cmd.Wait()
		p.input.close()
		close(p.exited)
		_ = reader.SetReadDeadline(time.Now().Add(drainTimeout))
	}()
	return p, nil
}

// MissingFolder is the refusal for a project folder that is gone.
func MissingFolder(folder string) error {
	return chat.Refuse("The folder %s no longer exists. Restore it, or start a session in another folder.", folder)
}

func (h *Host) environment(command Command, tag string) []string {
	// CLAUDECODE is inherited when the app is started from an agent's terminal, and upsets a child.
	env := map[string]string{"PATH": h.path(), "PWD": command.Folder, "CLAUDECODE": "", tagVariable: tag}
	for _, name := range h.withheld {
		env[name] = ""
	}
	for name, value := range command.Env {
		env[name] = value
	}
	environ := slices.Clone(h.environ)
	for name, value := range env {
		environ = slices.DeleteFunc(environ, func(entry string) bool {
			key, _, _ := strings.Cut(entry, "=")
			return sameName(key, name)
		})
		if value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

// drainTimeout is how long a read waits once the program has ended: something that it started may hold the pipe open.
const drainTimeout = 200 * time.Millisecond

func (p *Process) Read(into []byte) (int, error) {
	if p.hasExited() {
		_ = p.stdout.SetReadDeadline(time.Now().Add(drainTimeout))
	}
	n, err := p.stdout.Read(into)
	if err != nil {
		_ = p.stdout.Close()
		err = io.EOF
	}
	return n, err
}

// Write queues data for the program's input. It never waits, even for a program that has hung.
func (p *Process) Write(data []byte) (int, error) {
	if !p.input.put(data) {
		return 0, fmt.Errorf("%s is no longer running", p.name)
	}
	return len(data), nil
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// PID is the program's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// End stops the program, by force if it must, and waits for it. Closing its input would not do:
// an agent finishes its turn first, and spends meanwhile. With all, whatever it started ends too.
func (p *Process) End(all bool) {
	if !p.hasExited() {
		terminate(p.cmd.Process, p.tag)
	}
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		all = true
		p.Kill()
		<-p.exited
	}
	if all {
		sweep(p.tag)
	}
}

// Kill ends the program at once, and does not wait.
func (p *Process) Kill() { _ = p.cmd.Process.Kill() }

// Cause is for a program whose output ended unexpectedly. It ends all that is left of it, and says what happened.
func (p *Process) Cause() error {
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
	}
	p.End(true)
	how := p.howItEnded()
	if said := p.Stderr(); said != "" {
		return fmt.Errorf("%s ended unexpectedly (%w): %s", p.name, how, said)
	}
	return fmt.Errorf("%s ended unexpectedly (%w)", p.name, how)
}

func (p *Process) howItEnded() error {
	if status := p.cmd.ProcessState.ExitCode(); p.inLauncher && status > launcher.Signalled {
		return fmt.Errorf("signal: %v", syscall.Signal(status-launcher.Signalled))
	}
	return cmp.Or(p.err, errors.New("exit status 0"))
}

// Stderr is the end of what the program has written to its error output.
func (p *Process) Stderr() string {
	p.stderr.mu.Lock()
	defer p.stderr.mu.Unlock()
	return strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(p.stderr.data), "")))
}

// tail keeps the last of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data[max(0, len(data)-keep):]...)
	t.data = t.data[max(0, len(t.data)-keep):]
	return len(data), nil
}
