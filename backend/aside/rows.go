package aside

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/feed"
)

// rows keeps an aside's rows: the question, which carries the report, and one answer.
type rows struct {
	feed             *feed.Feed
	question, answer *chat.Message
	report           chat.AsideReport
	work             privateWork
	// blocks holds the parts of the answer. The last may still be growing.
	blocks []*block
	// remark is the last thing that the engine itself said.
	remark string
	// running and waiting are what this aside adds to its session's counts.
	running, waiting int
}

type block struct {
	id   string
	text strings.Builder
}

func newRows(out *feed.Feed, sessionID, groupID, text string, attachments []chat.Attachment, report chat.AsideReport) rows {
	return rows{feed: out, report: report, question: &chat.Message{
		ID: uuid.NewString(), SessionID: sessionID, SidechainGroupID: groupID, Role: chat.Operator, Kind: chat.Text,
		State: chat.Running, Text: text, Attachments: attachments, Aside: &report, CreatedAt: chat.Now(),
	}}
}

func (r *rows) newRow(role chat.Role, kind chat.Kind, state chat.State) *chat.Message {
	return &chat.Message{
		ID: uuid.NewString(), SessionID: r.question.SessionID, SidechainGroupID: r.question.SidechainGroupID,
		Role: role, Kind: kind, State: state, CreatedAt: chat.Now(),
	}
}

func (r *rows) follow(event engine.Event) {
	switch event := event.(type) {
	case engine.Wrote:
		r.wrote(event)
	case engine.Retracted:
		r.retract(event.IDs)
	case engine.Noted:
		r.remark = event.Text
	case engine.Waiting:
		r.setActivity(event.Text)
	case engine.Called:
		at := r.step(func(step chat.Step) bool { return step.ID == event.ID })
		if at < 0 {
			at, r.report.Steps = len(r.report.Steps), append(r.report.Steps, chat.Step{ID: event.ID, State: chat.Running})
		}
		r.report.Steps[at].Tool, r.report.Activity = event.Tool, ""
		r.show()
		if event.Tool.Prompt != nil {
			r.feed.Alert(r.question.SessionID, "An aside needs your approval.")
		}
	case engine.Withdrawn:
		r.withdraw(event.PromptID, func(*chat.Step) {})
	case engine.Returned:
		if at := r.step(func(step chat.Step) bool { return step.ID == event.ID }); at >= 0 {
			r.returned(&r.report.Steps[at], event)
		}
	}
}

func (r *rows) step(test func(chat.Step) bool) int { return slices.IndexFunc(r.report.Steps, test) }

// withdraw closes a prompt, and lets change say what became of its call.
func (r *rows) withdraw(promptID string, change func(*chat.Step)) {
	if at := r.step(func(step chat.Step) bool { return step.Tool.Prompt != nil && step.Tool.Prompt.ID == promptID }); at >= 0 {
		r.report.Steps[at].Tool.Prompt = nil
		change(&r.report.Steps[at])
		r.show()
	}
}

func (r *rows) decided(decision chat.Decision) {
	r.withdraw(decision.PromptID, func(step *chat.Step) {
		if !decision.Allows() {
			step.State, step.Tool = chat.Denied, step.Tool.Denied(decision.Note)
		}
	})
}

func (r *rows) returned(step *chat.Step, event engine.Returned) {
	// What the user denied has not failed.
	if step.State == chat.Denied {
		return
	}
	step.Tool, step.State = event.Apply(step.Tool)
	for _, edit := range step.Tool.Edits {
		if !event.Failed && !r.work.covers(edit.Path) && !slices.Contains(r.report.Edited, edit.Path) {
			r.report.Edited = append(r.report.Edited, edit.Path)
		}
	}
	r.show()
}

func (r *rows) setActivity(text string) {
	if r.report.Activity != text {
		r.report.Activity, r.report.ActivitySince = text, chat.Now()
		r.show()
	}
}

// wrote puts all of the fork's own text in one bubble.
func (r *rows) wrote(event engine.Wrote) {
	if event.ParentID != "" || event.Kind == chat.Thinking {
		return
	}
	if len(r.blocks) == 0 || r.blocks[len(r.blocks)-1].id != event.ID {
		r.blocks = append(r.blocks, &block{id: event.ID})
	}
	open := r.blocks[len(r.blocks)-1]
	if event.Whole {
		open.text.Reset()
	}
	open.text.WriteString(event.Text)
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

// retract drops text that was cut off, and that the model is asked for again.
func (r *rows) retract(blockIDs []string) {
	r.blocks = slices.DeleteFunc(r.blocks, func(b *block) bool { return slices.Contains(blockIDs, b.id) })
	switch {
	case r.answer == nil:
	case len(r.blocks) == 0:
		r.feed.Remove(*r.answer)
		r.answer = nil
	default:
		r.answer.Text = r.text()
		r.feed.Stream(r.answer)
	}
}

func (r *rows) text() string {
	var texts []string
	for _, each := range r.blocks {
		texts = append(texts, each.text.String())
	}
	return strings.Join(texts, "\n\n")
}

// show publishes the report as it stands.
func (r *rows) show() {
	r.question.Aside = new(r.report)
	r.feed.Put(r.question)
	r.count()
}

// count keeps the session's numbers of running and waiting asides true.
func (r *rows) count() {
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
func (r *rows) close(result outcome) {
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
