package claude

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// noticesOf lists what a system message has to tell the user, beyond what shapes the turn.
func noticesOf(message gjson.Result) (events []engine.Event) {
	advise := func(text string, standing bool) {
		text = strings.TrimSpace(ansi.Strip(text))
		if text != "" {
			events = append(events, engine.Advised{Text: text, Standing: standing})
		}
	}
	switch message.Get("subtype").Str {
	case "init":
		for _, server := range message.Get("mcp_servers").Array() {
			advise(serverProblem(server), true)
		}
	case "hook_response":
		// Only the hooks that run as a process starts are reported in this way.
		advise(hookNotice(message), true)
	case "informational":
		// The terminal hides the level "info" too. Warnings are part of the turn.
		level := message.Get("level").Str
		if (level == "notice" || level == "suggestion") && !message.Get("prevent_continuation").Bool() {
			advise(message.Get("content").Str, false)
		}
	case "notification":
		if priority := message.Get("priority").Str; priority == "high" || priority == "immediate" {
			advise(message.Get("text").Str, true)
		}
	case "session_title_changed":
		events = append(events, engine.Renamed{Title: message.Get("title").Str, Command: "/rename"})
	}
	return events
}

func serverProblem(server gjson.Result) string {
	switch server.Get("status").Str {
	case "failed":
		return fmt.Sprintf("The MCP server “%s” failed to start, so the agent lacks its tools. Run `claude mcp list` in a terminal to see why.",
			server.Get("name").Str)
	case "needs-auth":
		return fmt.Sprintf("The MCP server “%s” needs a sign-in, so the agent lacks its tools. Sign in with /mcp in a terminal.",
			server.Get("name").Str)
	}
	return ""
}

func hookNotice(response gjson.Result) string {
	hook := response.Get("hook_name").Str
	if said := gjson.Get(response.Get("stdout").Str, "systemMessage").Str; said != "" {
		return hook + " says: " + said
	}
	if response.Get("outcome").Str == "error" {
		return strings.TrimSpace("The hook " + hook + " failed. " + chat.Headline(response.Get("stderr").Str, 300))
	}
	return ""
}

// announce passes on a system message's notices.
func (d *decoder) announce(message gjson.Result) {
	// A safety stop that switches models takes back the response that it stopped.
	for _, id := range wire.StringsOf(message.Get("retracted_message_uuids")) {
		d.emit(engine.Retracted{IDs: d.blocksOf[id]})
	}
	for _, event := range noticesOf(message) {
		d.emit(event)
	}
}
