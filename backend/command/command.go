// Package command reads the command line. Its subcommands need no display.
package command

import (
	"path/filepath"

	"github.com/spf13/cobra"
)

// Program holds what the subcommands need from the rest of the app.
type Program struct {
	Version string
	// Data is the data folder.
	Data string
	// Open shows the window, with a new session in the folder at an absolute path if one is given.
	Open func(folder string) error
}

// Root is the `asides` command, to which more subcommands may be added.
func (p Program) Root() *cobra.Command {
	// On Windows, cobra would refuse to run when the app is opened from Explorer.
	cobra.MousetrapHelpText = ""
	attachConsole()
	root := &cobra.Command{
		Use:   "asides [DIR]",
		Short: "Work with coding agents, and ask side questions that they never remember",
		Long: "Asides is a desktop app for working with coding agents.\n\n" +
			"With no argument it reopens the last session. With DIR it starts a Claude session in that folder.\n" +
			"It keeps its data in $ASIDES_HOME, or else in the platform's data folder.",
		Version: p.Version, Args: cobra.MaximumNArgs(1),
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		// Once the arguments have passed, an error is no reason to print the usage.
		PersistentPreRun: func(command *cobra.Command, _ []string) { command.SilenceUsage = true },
		RunE: func(_ *cobra.Command, args []string) error {
			detachConsole()
			if len(args) == 0 {
				return p.Open("")
			}
			folder, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			return p.Open(folder)
		},
	}
	root.SetVersionTemplate("asides {{.Version}}\n")
	root.SetErrPrefix("asides:")
	root.AddCommand(p.sessions(), p.peerMessage(), p.doctor())
	return root
}
