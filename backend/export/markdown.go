package export

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/store"
)

// page writes Markdown. The agent's messages are Markdown already, and all other text is escaped or fenced.
type page struct {
	out *bufio.Writer
	// quote begins every line: an aside and a subagent's rows are block quotes.
	quote string
	// speaker is the last heading, and agents the depth of each call that can have a subagent.
	speaker string
	agents  map[string]int
}

func writeMarkdown(out *bufio.Writer, db *store.Store, session chat.Session, walk walker) error {
	p := &page{out: out, agents: map[string]int{}}
	p.block("# " + literal(cmp.Or(session.Title, "Session")))
	p.block(literal(strings.TrimSuffix(session.Project+" · "+date(session.CreatedAt)+" · "+session.Context.Setup.Model, " · ")))
	// As in the window, an aside that was asked during a turn follows that turn.
	var waiting []string
	writeWaiting := func() error {
		for _, groupID := range waiting {
			rows, err := db.Aside(session.ID, groupID)
			if err != nil {
				return err
			}
			steps, err := db.Steps(session.ID, groupID)
			if err != nil {
				return err
			}
			p.aside(rows, steps)
		}
		waiting = nil
		return nil
	}
	turnID := ""
	err := walk(func(row chat.Message) error {
		if row.SidechainGroupID != "" {
			if row.Role == chat.Operator {
				waiting = append(waiting, row.SidechainGroupID)
			}
			return nil
		}
		if row.ParentID == "" {
			if row.Role == chat.Operator || row.TurnID != "" && row.TurnID != turnID {
				if err := writeWaiting(); err != nil {
					return err
				}
			}
			turnID = cmp.Or(row.TurnID, turnID)
		}
		p.main(row)
		return nil
	})
	if err != nil {
		return err
	}
	return writeWaiting()
}

func date(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }

func (p *page) main(row chat.Message) {
	speaker := "Agent"
	if row.Role == chat.Operator {
		speaker = "You"
		if row.FromPeer {
			speaker = "A peer"
		}
		speaker += " · " + date(row.CreatedAt)
	}
	if row.Role == chat.Operator || row.Role == chat.Agent && speaker != p.speaker {
		p.speaker = speaker
		p.block("## " + speaker)
	}
	depth := p.agents[row.ParentID]
	if row.Tool != nil {
		p.agents[row.ID] = depth + 1
	}
	p.quoted(depth, func() { p.row(row) })
}

func (p *page) aside(rows, steps []chat.Message) {
	p.quoted(1, func() {
		about := "**Aside** · " + date(rows[0].CreatedAt)
		report := cmp.Or(rows[0].Aside, &chat.AsideReport{})
		if report.CostUSD != nil {
			about += " · " + literal(report.Model+" · "+chat.Dollars(*report.CostUSD))
		}
		p.block(about)
		p.row(rows[0])
		p.block("**Answer**")
		for _, row := range slices.Concat(steps, rows[1:]) {
			p.row(row)
		}
	})
}

func (p *page) quoted(depth int, write func()) {
	p.quote = strings.Repeat("> ", depth)
	write()
	if depth > 0 {
		put(p.out, "\n")
	}
	p.quote = ""
}

func (p *page) row(row chat.Message) {
	switch {
	case row.Tool != nil:
		p.tool(*row.Tool, row.State)
	case row.Kind == chat.Cleared && row.Text == "":
		p.block("*Context cleared*")
	case row.Role == chat.System && strings.Contains(row.Text, "\n"):
		p.fence("text", row.Text)
	case row.Role == chat.System:
		p.block("*" + literal(row.Text) + "*")
	case row.Kind == chat.Thinking:
		p.block("*Thinking*")
		p.fence("text", row.Text)
	case row.Role == chat.Operator:
		p.typed(row.Text)
		if row.State == chat.Undelivered {
			p.block("*(not sent)*")
		}
	default:
		p.block(inert(row.Text))
		if row.State != chat.Done {
			p.block("*(" + string(row.State) + ")*")
		}
	}
	for _, attachment := range row.Attachments {
		p.block("Attached: " + literal(attachment.Name))
	}
}

// typed writes the user's own words, which are never markup.
func (p *page) typed(text string) {
	if aligned.MatchString(text) {
		p.fence("text", text)
		return
	}
	p.block(asTyped(text))
}

func (p *page) tool(tool chat.Tool, state chat.State) {
	heading := "**" + literal(tool.Name) + "**"
	if tool.Subject != "" && tool.Kind != chat.CommandTool {
		heading += " " + literal(tool.Subject)
	}
	if state != chat.Done {
		heading += " *(" + string(state) + ")*"
	}
	p.block(heading)
	p.fence(inputLanguage(tool.Kind), tool.Input)
	for _, edit := range tool.Edits {
		p.fence("diff", fmt.Sprintf("--- %s\n+++ %[1]s\n%s", edit.Path, cmp.Or(edit.Patch, prefixed("-", edit.Old)+prefixed("+", edit.New))))
	}
	var items []string
	for _, todo := range tool.Todos {
		box := "- [ ] "
		if todo.Status == "completed" {
			box = "- [x] "
		}
		items = append(items, box+literal(todo.Text))
	}
	for _, question := range tool.Questions {
		items = append(items, "- "+literal(question.Text))
	}
	p.block(strings.Join(items, "\n"))
	p.fence("text", tool.Output)
	if tool.DenialReason != "" {
		p.block("*You said:*")
		p.typed(tool.DenialReason)
	}
}

func inputLanguage(kind chat.ToolKind) string {
	switch kind {
	case chat.CommandTool:
		return "sh"
	case chat.PlanTool:
		return "markdown"
	default:
		return "text"
	}
}

func prefixed(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

// Markdown ends a line at a carriage return too.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *page) block(text string) {
	if text == "" {
		return
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(lineEnds.Replace(text), "\n"), "\n") {
		put(p.out, p.quote, line, "\n")
	}
	put(p.out, strings.TrimSpace(p.quote), "\n")
}

func (p *page) fence(language, text string) {
	if text != "" {
		p.block(fenced(language, text))
	}
}

// fenced makes a code block, with more backticks than any run in the text.
func fenced(language, text string) string {
	marks := "```"
	for _, after, found := strings.Cut(text, marks); found; {
		rest := strings.TrimLeft(after, "`")
		marks += strings.Repeat("`", len(after)-len(rest)+1)
		_, after, found = strings.Cut(rest, marks)
	}
	return marks + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + marks
}
