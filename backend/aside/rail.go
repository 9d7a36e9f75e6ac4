package aside

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/feed"
)

// rail keeps an aside's rows: the question, which carries the report, and one answer.
type rail struct {
	feed             *feed.Feed
	question, answer *chat.Message
	report           chat.AsideReport
	// said holds the finished blocks of the answer, and writing the one that is open.
	said    []string
	writing strings.Builder
	blockID string
	// running and waiting are what this aside adds to its session's counts.
	running, waiting int
}

func newRail(out *feed.Feed, sessionID, groupID, text string, attachments []chat.Attachment, report chat.AsideReport) rail {
	return rail{feed: out, report: report, question: &chat.Message{
		ID: uuid.NewString(), SessionID: sessionID, SidechainGroupID: groupID, Role: chat.Operator, Kind: chat.Text,
		State: chat.Running, Text: text, Attachments: attachments, Aside: &report, CreatedAt: chat.Now(),
	}}
}

func (r *rail) newRow(role chat.Role, kind chat.Kind, state chat.State) *chat.Message {
	return &chat.Message{
		ID: uuid.NewString(), SessionID: r.question.SessionID, SidechainGroupID: r.question.SidechainGroupID,
		Role: role, Kind: kind, State: state, CreatedAt: chat.Now(),
	}
}

func (r *rail) follow(event engine.Event) {
	switch event := event.(type) {
	case engine.Wrote:
		r.wrote(event)
	case engine.Waiting:
		r.setActivity(event.Text)
	case engine.Called:
		at := r.step(func(step chat.Step) bool { return step.ID == event.ID })
		if at < 0 {
			at, r.report.Steps = len(r.report.Steps), append(r.report.Steps, chat.Step{ID: event.ID, State: chat.Running})
		}
		r.report.Steps[at].Tool, r.report.Activity = event.Tool, ""
		if r.show(); event.Tool.Prompt != nil {
			r.feed.Alert(r.question.SessionID, "An aside needs your approval.")
		}
	case engine.Withdrawn:
		r.withdraw(event.PromptID, false)
	case engine.Returned:
		if at := r.step(func(step chat.Step) bool { return step.ID == event.ID }); at >= 0 {
			r.returned(&r.report.Steps[at], event)
		}
	}
}

func (r *rail) step(test func(chat.Step) bool) int { return slices.IndexFunc(r.report.Steps, test) }

func (r *rail) withdraw(promptID string, denied bool) {
	if at := r.step(func(step chat.Step) bool { return step.Tool.Prompt != nil && step.Tool.Prompt.ID == promptID }); at >= 0 {
		if r.report.Steps[at].Tool.Prompt = nil; denied {
			r.report.Steps[at].State = chat.Stopped
		}
		r.show()
	}
}

func (r *rail) returned(step *chat.Step, event engine.Returned) {
	// What the user denied has not failed.
	if step.State == chat.Stopped {
		return
	}
	step.Tool, step.State = event.Apply(step.Tool)
	for _, edit := range step.Tool.Edits {
		if !event.Failed && !slices.Contains(r.report.Edited, edit.Path) {
			r.report.Edited = append(r.report.Edited, edit.Path)
		}
	}
	r.show()
}

func (r *rail) setActivity(text string) {
	if r.report.Activity != text {
		r.report.Activity = text
		r.show()
	}
}

// wrote puts all of the fork's own text in one bubble.
func (r *rail) wrote(event engine.Wrote) {
	if event.ParentID != "" {
		return
	}
	if event.Kind == chat.Thinking {
		r.setActivity("Thinking…")
		return
	}
	if event.ID != r.blockID && r.writing.Len() > 0 {
		r.said = append(r.said, r.writing.String())
	}
	if event.ID != r.blockID || event.Whole {
		r.writing.Reset()
	}
	r.blockID = event.ID
	r.writing.WriteString(event.Text)
	text := r.text()
	if strings.TrimSpace(text) == "" {
		return
	}
	if r.answer == nil {
		r.answer = r.newRow(chat.Agent, chat.Text, chat.Running)
	}
	r.answer.Text = text
	r.feed.Stream(r.answer)
	r.setActivity("")
}

func (r *rail) text() string {
	return strings.Join(append(slices.Clip(r.said), r.writing.String()), "\n\n")
}

// show publishes the report as it stands.
func (r *rail) show() {
	r.question.Aside = new(r.report)
	r.feed.Put(r.question)
	r.count()
}

// count keeps the session's numbers of running and waiting asides true.
func (r *rail) count() {
	running, waiting := 0, 0
	if r.question.State == chat.Running {
		running = 1
		if r.step(func(step chat.Step) bool { return step.Tool.Prompt != nil }) >= 0 {
			waiting = 1
		}
	}
	r.feed.Track(r.question.SessionID, func(s *chat.Session) {
		s.AsidesRunning += running - r.running
		s.AsidesWaiting += waiting - r.waiting
	})
	r.running, r.waiting = running, waiting
}

// close writes the last rows. The question goes last, since its state is the aside's.
func (r *rail) close(result outcome) {
	if r.answer != nil {
		r.answer.End(result.state)
		r.feed.Put(r.answer)
	}
	if result.remark != "" {
		kind := chat.Notice
		if result.state == chat.Failed {
			kind = chat.Failure
		}
		row := r.newRow(chat.System, kind, chat.Done)
		row.Text = result.remark
		r.feed.Put(row)
	}
	r.question.Aside = new(r.report)
	r.question.End(result.state)
	r.feed.Put(r.question)
	r.count()
}
