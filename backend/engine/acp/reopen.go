package acp

import (
	"context"
	"errors"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// reopen opens a stored conversation. It returns engine.ErrConversationGone only on the agent's own
// word, since the session then leaves the conversation for good.
func (p *process) reopen(ctx context.Context, can gjson.Result, launch engine.Launch) (gjson.Result, error) {
	method := reopening(can)
	if method == "" || p.engine.ResumesUnknown && p.listLacks(ctx, can, launch) {
		return gjson.Result{}, engine.ErrConversationGone
	}
	opened, err := p.callSignedIn(ctx, method, rpc.Object{"cwd": launch.Folder, "mcpServers": []any{}, "sessionId": launch.ConversationID})
	refused, ok := errors.AsType[*rpc.Error](err)
	if !ok || refused.Code == authRequired {
		return opened, err
	}
	// OpenCode says only that its service failed, whatever the cause, so its list has to decide.
	if refused.Code == resourceNotFound || saysNotFound.MatchString(refused.Reason) || p.listLacks(ctx, can, launch) {
		return gjson.Result{}, engine.ErrConversationGone
	}
	return gjson.Result{}, err
}

// saysNotFound matches the agents' ways of saying that they have no such conversation.
var saysNotFound = regexp.MustCompile(`(?i)(unknown|no such) (session|conversation)|invalid session id|no previous sessions|` +
	`(session|conversation)( id)?:?( \S+)? (was )?(not found|does not exist)`)

// reopening prefers the method that does not replay the history, which the app has already.
func reopening(can gjson.Result) string {
	switch {
	case can.Get("sessionCapabilities.resume").IsObject():
		return "session/resume"
	case can.Get("loadSession").Bool():
		return "session/load"
	}
	return ""
}

// listLacks reports whether the agent gives its whole list of conversations, and this one is not on it.
func (p *process) listLacks(ctx context.Context, can gjson.Result, launch engine.Launch) bool {
	if !can.Get("sessionCapabilities.list").IsObject() {
		return false
	}
	params := rpc.Object{"cwd": launch.Folder}
	for {
		page, err := p.Call(ctx, "session/list", params)
		if err != nil || !page.Get("sessions").IsArray() {
			return false
		}
		for _, id := range page.Get("sessions.#.sessionId").Array() {
			if id.Str == launch.ConversationID {
				return false
			}
		}
		cursor := page.Get("nextCursor").Str
		if cursor == "" {
			return true
		}
		params["cursor"] = cursor
	}
}
