package command

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/control"
)

const needsServer = "Asides must be running, with the control server turned on in Settings."

func (p Program) sessions() *cobra.Command {
	command := &cobra.Command{
		Use: "sessions", Short: "List the running app's sessions", Args: cobra.NoArgs,
		Long: "List the sessions, the most recently active first.\n" + needsServer,
	}
	asJSON := command.Flags().Bool("json", false, "print a JSON array")
	command.RunE = func(*cobra.Command, []string) error {
		sessions, err := control.Client{Folder: p.Data}.Sessions(command.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(sessions)
		}
		return printSessions(command.OutOrStdout(), sessions)
	}
	return command
}

func printSessions(out io.Writer, sessions []control.Session) error {
	// Unbuffered, a tabwriter makes one write for each cell.
	buffered := bufio.NewWriter(out)
	columns := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, "ID\tSTATUS\tPROVIDER\tFOLDER\tTITLE")
	for _, session := range sessions {
		status := string(session.Status)
		if session.Archived {
			status = "archived"
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\n", session.ID, status, session.Provider, printable(session.Folder), printable(cmp.Or(session.Title, "New session")))
	}
	return cmp.Or(columns.Flush(), buffered.Flush())
}

// printable blanks the characters that could control the terminal or break the table.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

func (p Program) peerMessage() *cobra.Command {
	command := &cobra.Command{
		Use: "peer-message ID TEXT", Short: "Send a message to a session's main thread", Args: cobra.ExactArgs(2),
		Long: "Send a message to a session's main thread, marked as from a peer. It waits in the queue if the agent is busy.\n" +
			"With - for TEXT, the message is read from standard input.\n" + needsServer,
		Example: `  asides peer-message "$id" "The build is green. Go ahead."`,
		RunE: func(command *cobra.Command, args []string) error {
			text := args[1]
			if text == "-" {
				data, err := io.ReadAll(io.LimitReader(command.InOrStdin(), chat.MaxTextBytes+1))
				if err != nil {
					return err
				}
				text = string(data)
			}
			return control.Client{Folder: p.Data}.Send(command.Context(), args[0], text)
		},
	}
	// The text may begin with a dash.
	command.Flags().SetInterspersed(false)
	return command
}
