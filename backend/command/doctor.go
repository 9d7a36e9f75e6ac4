package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/asides-app/asides/backend/account"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/engine/seal"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/store"
)

// A finding is good, or is about something optional, or keeps the app from working.
const (
	good     = "ok  "
	optional = "--  "
	bad      = "FAIL"
)

type finding struct{ mark, subject, detail string }

func (p Program) doctor() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the agent CLIs, the sign-in, the keyring, the database and the asides' seal", Args: cobra.NoArgs,
		Long: "Check the agent CLIs, the sign-in, the keyring, the database and the asides' seal. It calls no model and changes nothing.\n" +
			"The exit status is 1 if a check fails. Lines marked -- are about things that Asides can do without.",
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(command.Context(), 30*time.Second)
			defer cancel()
			host := child.NewHost(os.Environ())
			defer host.Close()
			checks := []func() finding{func() finding { return checkSignIn(ctx, host) }, checkKeyring, p.checkDatabase, func() finding { return p.checkSeal(host) }}
			for _, offered := range provider.All() {
				if offered.Vendor == nil {
					checks = append(checks, func() finding { return checkProgram(ctx, host, offered) })
				}
			}
			command.SetOut(command.OutOrStdout())
			command.Printf("Asides %s. Faults are logged in %s.\n\n", p.Version, fault.LogPath(p.Data))
			return runChecks(command, checks)
		},
	}
}

// runChecks runs the checks at once, and prints them in order.
func runChecks(command *cobra.Command, checks []func() finding) (err error) {
	findings := make([]finding, len(checks))
	var running fault.Group
	for i, check := range checks {
		running.Go("run a check", func() { findings[i] = check() })
	}
	running.Wait()
	for _, found := range findings {
		command.Printf("%s  %-12s %s\n", found.mark, found.subject, printable(found.detail))
		if found.mark == bad {
			err = errors.New("a check failed")
		}
	}
	return err
}

func checkProgram(ctx context.Context, host *child.Host, offered provider.Provider) finding {
	failed := optional
	if offered.ID == provider.Claude {
		failed = bad
	}
	path, found := host.Find(offered.Program)
	if !found {
		return finding{failed, offered.Name, offered.Install}
	}
	process, err := host.Start(child.Command{Name: path, Path: path, Args: []string{"--version"}, Folder: host.Home()})
	if err != nil {
		return finding{failed, offered.Name, chat.Explain(err)}
	}
	defer context.AfterFunc(ctx, process.Kill)()
	said, _ := io.ReadAll(io.LimitReader(process, 4096)) // Reading ends with the program.
	if len(said) == 0 {
		return finding{failed, offered.Name, process.Cause().Error()}
	}
	process.End(true)
	if offered.Engine == provider.ClaudeCode {
		if err := claude.CheckVersion(path, string(said)); err != nil {
			return finding{failed, offered.Name, chat.Explain(err)}
		}
	}
	return finding{good, offered.Name, fmt.Sprintf("%s, at %s", chat.Headline(string(said), 60), path)}
}

func checkSignIn(ctx context.Context, host *child.Host) finding {
	const subject = "Sign-in"
	path, found := host.Find(provider.Claude)
	if !found {
		return finding{optional, subject, "Not checked, since Claude Code wasn't found."}
	}
	scratch, err := os.MkdirTemp("", "asides-doctor")
	if err != nil {
		return finding{bad, subject, err.Error()}
	}
	defer os.RemoveAll(scratch)
	switch catalog, err := claude.New(claude.Config{Host: host, Path: path, Scratch: scratch}).Inspect(ctx, ""); {
	case err != nil:
		return finding{bad, subject, chat.Explain(err)}
	case catalog.SignIn != "":
		return finding{bad, subject, catalog.SignIn}
	case catalog.Subscription:
		return finding{good, subject, "Claude Code is signed in to a subscription."}
	}
	return finding{good, subject, "Claude Code has a key or a cloud account."}
}

// checkSeal makes a view of an empty folder. It keeps the layers where the app would, since the file system matters.
func (p Program) checkSeal(host *child.Host) finding {
	const subject = "Seal"
	scratch, err := os.MkdirTemp(p.Data, "doctor")
	if err != nil {
		scratch, err = os.MkdirTemp("", "asides-doctor")
	}
	if err != nil {
		return finding{bad, subject, err.Error()}
	}
	defer os.RemoveAll(scratch)
	project := filepath.Join(scratch, "project")
	if err := os.Mkdir(project, 0o700); err != nil {
		return finding{bad, subject, err.Error()}
	}
	if problem := seal.Check(host, scratch, seal.Plan{Working: project}); problem != "" {
		return finding{optional, subject, "None, so an aside works on your real files, and asks before it writes. " + problem}
	}
	return finding{good, subject, "An aside runs in a private copy of the project."}
}

func checkKeyring() finding {
	if err := account.CheckKeyring(); err != nil {
		return finding{optional, "Keyring", fmt.Sprintf("It can't be used (%v), so vendors' keys must come from the environment.", err)}
	}
	return finding{good, "Keyring", "It can hold vendors' keys."}
}

func (p Program) checkDatabase() finding {
	const subject = "Database"
	path := filepath.Join(p.Data, store.FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return finding{good, subject, "None yet. The first launch makes " + path + "."}
	}
	if err := store.Check(p.Data); err != nil {
		return finding{bad, subject, path + ": " + chat.Explain(err)}
	}
	return finding{good, subject, path + " is whole."}
}
