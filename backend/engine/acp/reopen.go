package acp

import (
	"context"
	"errors"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// reopen opens a stored conversation. It returns engine.ErrConversationGone only if the agent
// says so, since the session then leaves the conversation for good.
func (p *process) reopen(ctx context.Context, capabilities gjson.Result, launch engine.Launch) (gjson.Result, error) {
	method := reopenMethod(capabilities)
	if method == "" || p.engine.ResumesUnknown && p.listLacks(ctx, capabilities, launch) {
		return gjson.Result{}, engine.ConversationGone(p.engine.Name)
	}
	opened, err := p.callSignedIn(ctx, method, rpc.Object{"cwd": launch.Folder, "mcpServers": []any{}, "sessionId": launch.ConversationID})
	refused, ok := errors.AsType[*rpc.Error](err)
	if !ok || refused.Code == authRequired {
		return opened, err
	}
	// OpenCode says only that its service failed, whatever the cause, so its list has to decide.
	if refused.Code == resourceNotFound || saysNotFound.MatchString(refused.Reason) || p.listLacks(ctx, capabilities, launch) {
		return gjson.Result{}, engine.ConversationGone(p.engine.Name)
	}
	return gjson.Result{}, err
}

// saysNotFound matches the agents' ways of saying that they have no such conversation.
var saysNotFound = regexp.MustCompile(`(?i)(unknown|no such) (session|conversation)|invalid session id|no previous sessions|` +
	`(session|conversation)( id)?:?( \S+)? (was )?(not found|does not exist)`)

// reopenMethod prefers the method that does not replay the history, which the app has already.
func reopenMethod(capabilities gjson.Result) string {
	switch {
	case capabilities.Get("sessionCapabilities.resume").IsObject():
		return "session/resume"
	case capabilities.Get("loadSession").Bool():
		return "session/load"
	}
	return ""
}

// listLacks reports whether the agent gives its whole list of conversations, and this one is not on it.
func (p *process) listLacks(ctx context.Context, capabilities gjson.Result, launch engine.Launch) bool {
	if !capabilities.Get("sessionCapabilities.list").IsObject() {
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
