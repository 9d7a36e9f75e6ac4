package tests

import "github.com/asides-app/asides/backend/chat"

// steps reads the tool calls of a question's aside.
func (r *rig) steps(question chat.Message) []chat.Message {
	r.t.Helper()
	steps, err := r.Store.Steps(question.SessionID, question.SidechainGroupID)
	must(r.t, err)
	return steps
}
