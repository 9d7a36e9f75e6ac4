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
			rules = append(rules, rule(edit.Path))
			names = append(names, filepath.Base(edit.Path))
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
func (c *Conn) Ask(question Question) {
	rules, label := question.grant()
	call := question.Call
	notGranted := func(rule string) bool { return !slices.Contains(c.granted, rule) }
	if len(rules) > 0 && !slices.ContainsFunc(rules, notGranted) {
		c.Show(call)
		c.Reply(question.Request, question.Answer(chat.Decision{Verdict: chat.AllowOnce}))
		return
	}
	id := uuid.NewString()
	// A card holds one prompt, so a second one for the same call gets a card of its own.
	if c.asking(call.ID) {
		call.ID = id
	}
	call.Tool.Prompt = &chat.Prompt{ID: id, Reason: question.Reason, Grant: label}
	question.Call = call
	c.prompts = append(c.prompts, prompt{question, id, rules})
	c.Emit(call)
}

func (c *Conn) asking(callID string) bool {
	return slices.ContainsFunc(c.prompts, func(p prompt) bool { return p.Call.ID == callID })
}

// Show describes a call, unless the user is deciding on it: what they allow must be what they saw.
// The lock must be held.
func (c *Conn) Show(call engine.Called) {
	if !c.asking(call.ID) {
		c.Emit(call)
	}
}

// Answer implements engine.Process.
func (c *Conn) Answer(decision chat.Decision) error {
	c.Lock()
	defer c.Unlock()
	at := slices.IndexFunc(c.prompts, func(p prompt) bool { return p.id == decision.PromptID })
	if at < 0 {
		return engine.ErrAnswered
	}
	p := c.prompts[at]
	c.prompts = slices.Delete(c.prompts, at, at+1)
	if decision.Verdict == chat.AllowSession && len(p.rules) > 0 {
		c.granted = append(c.granted, p.rules...)
		c.Emit(engine.Granted{Grants: chat.Grants{Rules: p.rules}})
	}
	c.Reply(p.Request, p.Answer(decision))
	if p.Call.ID == p.id {
		c.Emit(engine.Returned{ID: p.id, ParentID: p.Call.ParentID, Failed: !decision.Allows()})
	}
	return nil
}

// Withdraw cancels the open prompts that match, or all if the test is nil. The lock must be held.
func (c *Conn) Withdraw(match func(Question) bool) {
	c.prompts = slices.DeleteFunc(c.prompts, func(p prompt) bool {
		if match != nil && !match(p.Question) {
			return false
		}
		c.Reply(p.Request, p.Cancelled)
		c.Emit(engine.Withdrawn{PromptID: p.id})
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
