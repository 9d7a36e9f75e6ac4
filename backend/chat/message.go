package chat

import (
	"regexp"
	"strings"
)

// Role says who wrote a message.
type Role string

// The authors of messages.
const (
	Operator Role = "operator"
	Agent    Role = "agent"
	System   Role = "system"
)

// Kind says what a message holds.
type Kind string

// The kinds of message. Cleared marks the point before which the agent remembers nothing.
const (
	Text     Kind = "text"
	Thinking Kind = "thinking"
	ToolCall Kind = "tool"
	Notice   Kind = "notice"
	Failure  Kind = "failure"
	Cleared  Kind = "cleared"
)

// State says how far a message, a tool call or an aside has come.
type State string

// The states. Interrupted means that the app ended first; Stopped, that the user ended the turn;
// Denied, that the user refused a tool call; and Undelivered, that the agent does not have the user's message.
const (
	Running     State = "running"
	Done        State = "done"
	Failed      State = "failed"
	Stopped     State = "stopped"
	Denied      State = "denied"
	Undelivered State = "undelivered"
	Interrupted State = "interrupted"
)

// Message is one row of a transcript.
type Message struct {
	ID string `json:"id"`
	// Seq orders the rows. The store assigns it.
	Seq       int64  `json:"seq"`
	SessionID string `json:"sessionId"`
	// SidechainGroupID is shared by the rows of one aside, and empty on the main thread.
	SidechainGroupID string `json:"sidechainGroupId"`
	// TurnID is shared by the rows of one main turn.
	TurnID string `json:"turnId"`
	// TurnAnchor is the Anchor of that turn. It is set only on a row's way to the store, which makes the Turn from its first row.
	TurnAnchor string `json:"-"`
	// ParentID is the tool call whose subagent wrote the row.
	ParentID    string       `json:"parentId"`
	Role        Role         `json:"role" ts_type:"'operator' | 'agent' | 'system'"`
	Kind        Kind         `json:"kind" ts_type:"'text' | 'thinking' | 'tool' | 'notice' | 'failure' | 'cleared'"`
	State       State        `json:"state" ts_type:"'running' | 'done' | 'failed' | 'stopped' | 'denied' | 'undelivered' | 'interrupted'"`
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitempty"`
	FromPeer    bool         `json:"fromPeer,omitempty"`
	Tool        *Tool        `json:"tool,omitempty"`
	// Aside is set on an aside's question.
	Aside     *AsideReport `json:"aside,omitempty"`
	CreatedAt int64        `json:"createdAt"`
	// Revision is the number of the newest event that this copy of the row reflects.
	Revision int64 `json:"revision"`
	// Removed is set on the last event for a row that has been deleted.
	Removed bool `json:"removed,omitempty"`
}

// End closes a running row in the given state and withdraws whatever it was asking.
func (m *Message) End(state State) {
	m.State = state
	if m.Tool != nil {
		tool := *m.Tool
		tool.Prompt = nil
		m.Tool = &tool
	}
	if m.Aside != nil {
		report := *m.Aside
		report.Activity = ""
		m.Aside = &report
	}
}

// Page is a run of consecutive rows.
type Page struct {
	Messages []Message `json:"messages"`
	// First and Last bound the run. Rows outside it are there to complete an aside.
	First    int64 `json:"first"`
	Last     int64 `json:"last"`
	HasOlder bool  `json:"hasOlder"`
	HasNewer bool  `json:"hasNewer"`
}

// Hit is a message found by a search or listed for jumping to.
type Hit struct {
	SessionID        string `json:"sessionId"`
	MessageID        string `json:"messageId"`
	Seq              int64  `json:"seq"`
	SidechainGroupID string `json:"sidechainGroupId"`
	Excerpt          string `json:"excerpt"`
	CreatedAt        int64  `json:"createdAt"`
}

// MaxTextBytes is the most text that one message may hold.
const MaxTextBytes = 2 << 20

// CheckMessage refuses a message that is empty or beyond the limits.
func CheckMessage(text string, attachments []Attachment) error {
	if len(text) > MaxTextBytes {
		return Refuse("This message is %s, and the limit is %s. Save the text in the project folder and mention the file.",
			Size(len(text)), Size(MaxTextBytes))
	}
	if strings.TrimSpace(text) == "" && len(attachments) == 0 {
		return Refuse("Type a message first.")
	}
	total := 0
	for _, attachment := range attachments {
		total += attachment.Size
	}
	if total > MaxAttachmentBytes {
		return Refuse("These attachments come to %s, and one message can carry %s. Remove some and send them separately.",
			Size(total), Size(MaxAttachmentBytes))
	}
	return nil
}

var btw = regexp.MustCompile(`(?i)^[\s\pZ]*/btw([\s\pZ]|$)`)

// IsBtw reports whether the text is a side question typed as a command.
func IsBtw(text string) bool { return btw.MatchString(text) }

// Headline shortens text to one line of at most limit characters.
func Headline(text string, limit int) string {
	text = strings.TrimSpace(text)
	short := Clip(text, 8*limit)
	runes := []rune(strings.Join(strings.Fields(short), " "))
	if len(runes) <= limit && len(short) == len(text) {
		return string(runes)
	}
	return strings.TrimSpace(string(runes[:min(limit-1, len(runes))])) + "…"
}

// Clip keeps at most limit bytes of text, and only whole characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// TitleOf names a session after its first message.
func TitleOf(text string, attachments []Attachment) string {
	if strings.TrimSpace(text) == "" && len(attachments) > 0 {
		text = attachments[0].Name
	}
	return Headline(text, 60)
}
