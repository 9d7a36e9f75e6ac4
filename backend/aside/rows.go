package aside

import (
	"slices"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/transcript"
)

// rows keeps an aside's rows. The question carries the report, and the builder makes the steps and the answer.
type rows struct {
	feed     *feed.Feed
	builder  *transcript.Builder
	question *chat.Message
	report   chat.AsideReport
	work     privateWork
	// remark is the last thing that the engine itself said.
	remark string
	// running and waiting are what this aside adds to its session's counts.
	running, waiting int
}

func newRows(out *feed.Feed, sessionID, groupID, text string, attachments []chat.Attachment, report chat.AsideReport) rows {
	question := &chat.Message{
		ID: uuid.NewString(), SessionID: sessionID, SidechainGroupID: groupID, Role: chat.Operator, Kind: chat.Text,
		State: chat.Running, Text: text, Attachments: attachments, Aside: &report, CreatedAt: chat.Now(),
	}
	builder := transcript.NewAsideBuilder(out, func(callID string) *chat.Message { return newReply(question, callID) })
	return rows{feed: out, builder: builder, question: question, report: report}
}

// newReply makes an empty row in a question's aside. callID is empty unless the row is a step.
func newReply(question *chat.Message, callID string) *chat.Message {
	id := uuid.NewString()
	if callID != "" {
		id = chat.StepID(question.ID, callID)
	}
	return &chat.Message{ID: id, SessionID: question.SessionID, SidechainGroupID: question.SidechainGroupID, CreatedAt: chat.Now()}
}

// record takes in the events that change what the aside shows.
func (r *rows) record(event engine.Event) {
	switch event := event.(type) {
	case engine.Wrote:
		shown := r.builder.Write(event)
		if shown {
			r.setActivity("")
		}
	case engine.Retracted:
		r.builder.Retract(event.IDs)
	case engine.Noted:
		r.remark = event.Text
	case engine.Waiting:
		r.setActivity(event.Text)
	case engine.Called:
		r.builder.Call(event)
		r.report.Activity = ""
		r.publishReport()
		if event.Tool.Prompt != nil {
			r.feed.Alert(r.question.SessionID, "An aside needs your approval.")
		}
	case engine.Withdrawn:
		r.builder.Withdraw(event.PromptID)
		r.updateCounts()
	case engine.Returned:
		step := r.builder.Return(event, false)
		if step != nil && step.State == chat.Done {
			r.noteRealEdits(step.Tool.Edits)
		}
		r.publishReport()
	}
}

func (r *rows) decided(decision chat.Decision) {
	r.builder.Decide(decision)
	r.updateCounts()
}

// noteRealEdits lists in the report the edits that did not stay in the aside's private view.
func (r *rows) noteRealEdits(edits []chat.Edit) {
	for _, edit := range edits {
		if !r.work.covers(edit.Path) && !slices.Contains(r.report.Edited, edit.Path) {
			r.report.Edited = append(r.report.Edited, edit.Path)
		}
	}
}

func (r *rows) setActivity(text string) {
	if r.report.Activity != text {
		r.report.Activity = text
		r.report.ActivitySince = chat.Now()
		r.publishReport()
	}
}

func (r *rows) publishReport() {
	r.question.Aside = new(r.report)
	r.feed.Put(r.question)
	r.updateCounts()
}

// updateCounts keeps the session's numbers of running and waiting asides true.
func (r *rows) updateCounts() {
	running, waiting := 0, 0
	if r.question.State == chat.Running {
		running = 1
		if r.builder.AwaitsUser() {
			waiting = 1
		}
	}
	r.feed.Track(r.question.SessionID, func(s *chat.Session) {
		s.AsidesRunning += running - r.running
		s.AsidesWaiting += waiting - r.waiting
	})
	r.running = running
	r.waiting = waiting
}

// close writes the last rows. The question goes last, since its state is the aside's.
func (r *rows) close(result outcome) {
	r.builder.End(result.state)
	if result.remark != "" {
		row := newReply(r.question, "")
		row.Role = chat.System
		row.Kind = chat.Notice
		if result.state == chat.Failed {
			row.Kind = chat.Failure
		}
		row.State = chat.Done
		row.Text = result.remark
		r.feed.Put(row)
	}
	r.question.Aside = new(r.report)
	r.question.End(result.state)
	r.feed.Put(r.question)
	r.updateCounts()
}
