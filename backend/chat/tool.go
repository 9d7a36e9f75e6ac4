package chat

import "slices"

// ToolKind picks the card that shows a tool call.
type ToolKind string

// The kinds of tool call.
const (
	CommandTool  ToolKind = "command"
	EditTool     ToolKind = "edit"
	ReadTool     ToolKind = "read"
	SearchTool   ToolKind = "search"
	TodoTool     ToolKind = "todo"
	AgentTool    ToolKind = "agent"
	PlanTool     ToolKind = "plan"
	QuestionTool ToolKind = "question"
	OtherTool    ToolKind = "other"
)

// Tool is a tool call in terms that no engine owns.
type Tool struct {
	Name string `json:"name"`
	// Source is the MCP server that the call belongs to, and Title its own name for the tool.
	Source string   `json:"source,omitempty"`
	Title  string   `json:"title,omitempty"`
	Kind   ToolKind `json:"kind" ts_type:"'command' | 'edit' | 'read' | 'search' | 'todo' | 'agent' | 'plan' | 'question' | 'other'"`
	// Subject is what the call is about, in one line: a path, a pattern, a command.
	Subject string `json:"subject"`
	// Input is the whole command, plan, subagent prompt or arguments.
	Input     string     `json:"input,omitempty"`
	Output    string     `json:"output,omitempty"`
	Edits     []Edit     `json:"edits,omitempty"`
	Todos     []Todo     `json:"todos,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// Link is a page that the user is asked to visit.
	Link string `json:"link,omitempty"`
	// Prompt is set while the call waits for the user.
	Prompt *Prompt `json:"prompt,omitempty"`
	// DenialReason is what the user told the agent on denying the call.
	DenialReason string `json:"denialReason,omitempty"`
	// Clipped marks a copy whose long parts were cut for the trip to the window.
	Clipped bool `json:"clipped,omitempty"`
}

// Denied is the call as its row keeps it once the user has refused it. The engine's own wording of
// the refusal is dropped, since nothing ran.
func (t Tool) Denied(reason string) Tool {
	t.Prompt = nil
	t.Output = ""
	t.DenialReason = reason
	return t
}

// Answered is the call with the user's answers, which go by each question's text.
func (t Tool) Answered(answers map[string]string) Tool {
	t.Questions = slices.Clone(t.Questions)
	for i, question := range t.Questions {
		t.Questions[i].Answer = answers[question.Text]
	}
	return t
}

// Edit is a change to one file: old and new text, or else a unified diff.
type Edit struct {
	Path  string `json:"path"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Patch string `json:"patch,omitempty"`
}

// Todo is one item of the agent's list.
type Todo struct {
	Text   string `json:"text"`
	Status string `json:"status" ts_type:"'pending' | 'in_progress' | 'completed'"`
}

// Question is something the agent asks the user.
type Question struct {
	Text     string   `json:"text"`
	Options  []Option `json:"options"`
	Multiple bool     `json:"multiple"`
	// OptionsOnly means that no words of the user's own will do, and Optional that no answer is needed.
	OptionsOnly bool   `json:"optionsOnly,omitempty"`
	Optional    bool   `json:"optional,omitempty"`
	Answer      string `json:"answer,omitempty"`
}

// Option is one thing to pick from a list.
type Option struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description"`
	// Preview shows what picking it would lead to, such as a sketch or some code.
	Preview string `json:"preview,omitempty"`
}

// Prompt is an engine's request for the user's decision.
type Prompt struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty"`
	// Effects says what allowing the call will do that its card does not show.
	Effects []string `json:"effects,omitempty"`
	// Grant says what AllowSession would allow. It is empty when that choice is not on offer.
	Grant string `json:"grant,omitempty"`
}

// Verdict is the user's answer to a Prompt.
type Verdict string

// The answers to a Prompt.
const (
	AllowOnce    Verdict = "allow"
	AllowSession Verdict = "allowSession"
	Deny         Verdict = "deny"
)

// Decision answers a Prompt.
type Decision struct {
	PromptID string  `json:"promptId"`
	Verdict  Verdict `json:"verdict" ts_type:"'allow' | 'allowSession' | 'deny'"`
	// Note tells the agent why the call was denied.
	Note string `json:"note,omitempty"`
	// Answers maps each Question's text to the reply.
	Answers map[string]string `json:"answers,omitempty"`
}

// Allows reports whether the call may run. Anything but a known consent denies it.
func (d Decision) Allows() bool { return d.Verdict == AllowOnce || d.Verdict == AllowSession }

// previewBytes is how much of each long part of a tool call goes to the window unasked.
const previewBytes = 8 << 10

// Preview cuts the long parts of a call. One that awaits a decision stays whole: the user must see
// all that they allow.
func (t Tool) Preview() Tool {
	if t.Prompt != nil {
		return t
	}
	clip := func(text string) string {
		t.Clipped = t.Clipped || len(text) > previewBytes
		return Clip(text, previewBytes)
	}
	t.Input = clip(t.Input)
	t.Output = clip(t.Output)
	edits := t.Edits
	t.Edits = nil
	for _, edit := range edits {
		t.Edits = append(t.Edits, Edit{Path: edit.Path, Old: clip(edit.Old), New: clip(edit.New), Patch: clip(edit.Patch)})
	}
	return t
}

// Preview is the message as the window gets it: its tool call cut to a preview, and its cost in words.
func (m Message) Preview() Message {
	if m.Tool != nil {
		m.Tool = new(m.Tool.Preview())
	}
	if m.Aside != nil {
		report := *m.Aside
		if report.CostUSD != nil {
			report.CostText = Dollars(*report.CostUSD)
		}
		m.Aside = &report
	}
	return m
}
