package claude

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// system decodes what the CLI says about its own state.
func (d *decoder) system(message gjson.Result) {
	d.announce(message)
	switch message.Get("subtype").Str {
	case "init":
		d.openTurn(message)
	case "thinking_tokens":
		d.addThinking(int(message.Get("estimated_tokens_delta").Int()))
	case "status":
		d.status(message)
	case "api_retry":
		unanswered := !d.streaming && message.Get("error_status").Int() == 0
		d.endStream()
		d.emit(engine.Retrying{Unanswered: unanswered})
		d.wait(retryNotice(message))
	case "compact_boundary":
		d.compacted(message.Get("compact_metadata"))
	case "background_tasks_changed":
		d.jobs.countRunning(message.Get("tasks"))
		d.emit(d.jobs.busy())
	case "local_command_output", "model_refusal_fallback", "model_refusal_no_fallback":
		d.note(message.Get("content").Str)
	case "informational":
		if message.Get("level").Str == "warning" || message.Get("prevent_continuation").Bool() {
			d.note(message.Get("content").Str)
		}
	}
}

func (d *decoder) note(text string) {
	// The CLI says some things in two ways.
	if text != "" && text != d.lastNote {
		d.lastNote = text
		d.emit(engine.Noted{Text: text})
	}
}

func (d *decoder) status(message gjson.Result) {
	d.switched(message.Get("permissionMode").Str)
	switch message.Get("status").Str {
	case "requesting":
		d.endStream()
		d.requestedAt = time.Now()
		d.emit(engine.TurnBegan{})
	case "compacting":
		d.wait("Compacting the conversation…")
	default:
		if message.Get("compact_result").Exists() {
			d.wait("")
			d.note(message.Get("compact_error").Str)
		}
	}
}

func (d *decoder) switched(mode string) {
	if mode != "" && mode != d.mode {
		d.mode = mode
		d.modeSwitched = true
		d.emit(engine.Switched{PermissionMode: mode})
	}
}

func (d *decoder) wait(text string) {
	if text != "" || d.waiting {
		d.waiting = text != ""
		d.emit(engine.Waiting{Text: text})
	}
}

func retryNotice(message gjson.Result) string {
	delay := time.Duration(message.Get("retry_delay_ms").Int()) * time.Millisecond
	delay = max(time.Second, delay.Round(time.Second))
	return fmt.Sprintf("%s. Retry %d of %d in %s…", retryCause(message), message.Get("attempt").Int(), message.Get("max_retries").Int(), delay)
}

func retryCause(message gjson.Result) string {
	switch status := message.Get("error_status").Int(); status {
	case 0:
		return "The model's service can't be reached"
	case http.StatusTooManyRequests:
		return "Rate limited (429)"
	case http.StatusUnauthorized:
		return "The service rejected the key or sign-in (401)"
	case 529:
		return "The service is overloaded (529)"
	default:
		return fmt.Sprintf("The service returned an error (%d)", status)
	}
}

func (d *decoder) rateLimit(info gjson.Result) {
	var text string
	switch info.Get("status").Str {
	case "allowed_warning":
		text = "You are close to your plan's usage limit."
	case "rejected":
		text = "You have reached your plan's usage limit."
	}
	if at := info.Get("resetsAt").Int(); text != "" && at > 0 {
		text += " It resets " + time.Unix(at, 0).Format("Mon 15:04") + "."
	}
	if text != d.lastLimitNotice {
		d.lastLimitNotice = text
		d.note(text)
	}
}

func (d *decoder) compacted(metadata gjson.Result) {
	compacted := engine.Compacted{Before: int(metadata.Get("pre_tokens").Int()), After: wire.StandardTokens(metadata.Get("post_tokens").Int())}
	d.totals.grown = true
	if !d.totals.started {
		// The totals can't tell this request from the conversation's past, so it is priced by its size.
		sizes := chat.Usage{Input: max(0, compacted.Before), Output: compacted.After}
		d.emit(engine.Billed{ResponseID: d.nextBlock(), Model: d.opened.Setup.Model, Usage: sizes, Unsplit: true, Side: true})
	}
	d.emit(compacted)
	last := d.current.ResponseID
	d.request("get_context_usage", object{"detail": "summary"}, func(usage gjson.Result) {
		tokens := usage.Get(`categories.#(id=="skills").tokens`).Int() + usage.Get(`categories.#(id=="memory_files").tokens`).Int()
		// A response since then has measured the real size.
		if d.current.ResponseID == last {
			d.emit(engine.PreambleCounted{Tokens: wire.StandardTokens(tokens)})
		}
	})
}

// result ends a turn.
func (d *decoder) result(message gjson.Result) {
	d.wait("")
	d.closeResponses()
	usage := message.Get("modelUsage")
	d.billUnseen(usage, d.opened.Setup.Model, message.Get("uuid").Str)
	// A job's response may have been billed before the totals have it.
	if d.jobs.running == 0 || !d.totals.started {
		d.totals.restartAt(usage)
	}
	if model := usage.Map()[d.opened.Setup.Model]; model.Exists() && model.Get("costBasis").Str != "unknown" {
		d.emit(engine.ContextMeasured{Window: int(model.Get("contextWindow").Int())})
	}
	if d.jobs.endTurn(message.Get("user_message_uuids.#").Int() == 0) {
		d.emit(d.jobs.busy())
	}
	ended := d.ending(message)
	d.failure = ""
	d.failureKind = ""
	d.streamed = ""
	d.lastNote = ""
	d.damagedLines = 0
	d.commanded.Store(false)
	clear(d.blocksOf)
	switch calledModel := message.Get("num_turns").Int() > 0; {
	case d.followSettings == nil:
		d.emit(ended)
	case calledModel:
		d.emit(ended)
		d.followSettings(func() {})
	default:
		// What a command such as /model has done is known before its turn ends, and so before the next begins.
		d.followSettings(func() { d.emit(ended) })
	}
}

func (d *decoder) ending(result gjson.Result) engine.TurnEnded {
	reason := cmp.Or(d.failure, strings.Join(wire.StringsOf(result.Get("errors")), " "), result.Get("result").Str, name+" gave no reason.")
	status := result.Get("api_error_status").Int()
	switch interrupted := d.interrupted.Swap(false); {
	// The CLI also reports its budget as spent when the last response was a whole answer.
	case result.Get("subtype").Str == "error_max_budget_usd" && d.stopReason == "end_turn":
		return engine.TurnEnded{}
	case result.Get("subtype").Str == "error_max_budget_usd", d.metered && d.failureKind == "max_output_tokens":
		return engine.TurnEnded{Ending: engine.OverBudget}
	case interrupted && (result.Get("is_error").Bool() || strings.HasPrefix(result.Get("terminal_reason").Str, "aborted")):
		return engine.TurnEnded{Ending: engine.Stopped}
	case !result.Get("is_error").Bool():
		return engine.TurnEnded{}
	case d.failureKind == "authentication_failed" && status == 0:
		return engine.TurnEnded{Ending: engine.Failed, Reason: signIn}
	case status == http.StatusBadRequest && strings.Contains(reason, "cache_control"):
		return engine.TurnEnded{Ending: engine.Failed, Reason: reason, MarkRejected: true}
	case d.failureKind == "model_not_found", (status == http.StatusBadRequest || status == http.StatusNotFound) && badModel(reason):
		return engine.TurnEnded{Ending: engine.Refused, Reason: reason}
	}
	return engine.TurnEnded{Ending: engine.Failed, Reason: reason}
}

// badModel recognises a vendor's rejection of a model, which each words differently.
func badModel(reason string) bool {
	return strings.Contains(strings.ToLower(reason), "model") || strings.Contains(reason, "模型")
}
