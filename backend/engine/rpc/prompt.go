package rpc

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Question is a request that waits for the user.
type Question struct {
	Request Message
	// Call describes the tool call that waits. Ask gives it its Prompt.
	Call   engine.Called
	Reason string
	// Scope holds whatever else decides what a consent allows, such as the folder a command runs in.
	Scope string
	// Once keeps a consent from being offered for the whole session.
	Once bool
	// Answer makes the reply to a decision, and Cancelled is the reply when there will be none.
	Answer    func(chat.Decision) Object
	Cancelled Object
}

type prompt struct {
	Question
	id    string
	rules []string
}

// grant says what allowing a call for the session would cover. The agents' own "always" is not
// used: some forget it with their process, and others write it into the user's settings for good.
func (q Question) grant() (rules []string, label string) {
	tool := q.Call.Tool
	rule := func(what string) string {
		return fmt.Sprintf("%s:%x", tool.Kind, sha256.Sum256([]byte(what+"\x00"+q.Scope)))
	}
	switch {
	case q.Once, tool.Kind == chat.QuestionTool, tool.Kind == chat.PlanTool:
		return nil, ""
	case tool.Kind == chat.EditTool && len(tool.Edits) > 0:
		var names []string
		for _, edit := range tool.Edits {
			rules, names = append(rules, rule(edit.Path)), append(names, filepath.Base(edit.Path))
		}
		return rules, "changes to " + strings.Join(slices.Compact(names), ", ")
	case tool.Kind == chat.CommandTool && tool.Input != "":
		return []string{rule(tool.Input)}, "this exact command"
	case tool.Input != "":
		return []string{rule(tool.Name + "\x00" + tool.Input)}, "this exact call"
	}
	return nil, ""
}

// Ask puts a request to the user, unless they have allowed it for the session. The lock must be held.
func (l *Link) Ask(question Question) {
	rules, label := question.grant()
	call := question.Call
	if len(rules) > 0 && !slices.ContainsFunc(rules, func(rule string) bool { return !slices.Contains(l.granted, rule) }) {
		l.Show(call)
		l.Reply(question.Request, question.Answer(chat.Decision{Verdict: chat.AllowOnce}))
		return
	}
	id := uuid.NewString()
	// A card holds one prompt, so a second one for the same call gets a card of its own.
	if l.asking(call.ID) {
		call.ID = id
	}
	call.Tool.Prompt = &chat.Prompt{ID: id, Reason: question.Reason, Grant: label}
	question.Call = call
	l.prompts = append(l.prompts, prompt{question, id, rules})
	l.Emit(call)
}

func (l *Link) asking(callID string) bool {
	return slices.ContainsFunc(l.prompts, func(p prompt) bool { return p.Call.ID == callID })
}

// Show describes a call, unless the user is deciding on it: what they allow must be what they saw.
// The lock must be held.
func (l *Link) Show(call engine.Called) {
	if !l.asking(call.ID) {
		l.Emit(call)
	}
}

// Answer implements engine.Process.
func (l *Link) Answer(decision chat.Decision) error {
	l.Lock()
	defer l.Unlock()
	at := slices.IndexFunc(l.prompts, func(p prompt) bool { return p.id == decision.PromptID })
	if at < 0 {
		return engine.ErrAnswered
	}
	p := l.prompts[at]
	l.prompts = slices.Delete(l.prompts, at, at+1)
	if decision.Verdict == chat.AllowSession && len(p.rules) > 0 {
		l.granted = append(l.granted, p.rules...)
		l.Emit(engine.Granted{Grants: chat.Grants{Rules: p.rules}})
	}
	l.Reply(p.Request, p.Answer(decision))
	if p.Call.ID == p.id {
		l.Emit(engine.Returned{ID: p.id, ParentID: p.Call.ParentID, Failed: !decision.Allows()})
	}
	return nil
}

// Withdraw cancels the open prompts that match, or all if the test is nil. The lock must be held.
func (l *Link) Withdraw(match func(Question) bool) {
	l.prompts = slices.DeleteFunc(l.prompts, func(p prompt) bool {
		if match != nil && !match(p.Question) {
			return false
		}
		l.Reply(p.Request, p.Cancelled)
		l.Emit(engine.Withdrawn{PromptID: p.id})
		return true
	})
}

// DenialNote words the reason for a denial for the agent. Neither protocol has a field for it.
func DenialNote(decision chat.Decision) string {
	if decision.Allows() || strings.TrimSpace(decision.Note) == "" {
		return ""
	}
	return "I denied that tool call: " + decision.Note
}
