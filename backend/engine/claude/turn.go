package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// sent is the message whose turn has not ended yet.
type sent struct {
	id      string
	started bool
}

// result decides whose turn has ended. The CLI also gives a result for each Tell, and for the turns
// that it begins itself: on resuming, one for the background jobs that it finds unfinished.
func (p *process) result(message gjson.Result) {
	ids := wire.StringsOf(message.Get("user_message_uuids"))
	p.mu.Lock()
	told := len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return !p.told[id] })
	anyTold := slices.ContainsFunc(ids, func(id string) bool { return p.told[id] })
	for _, id := range ids {
		delete(p.told, id)
	}
	waiting := p.sent.id != ""
	another := !slices.Contains(ids, p.sent.id) && !p.sent.started && (told || message.Get("origin").Exists())
	if !another {
		p.sent = sent{}
	}
	p.mu.Unlock()
	if anyTold && !message.Get("is_error").Bool() {
		p.decoder.emit(engine.Told{})
	}
	switch {
	case !another, !waiting && !told && (message.Get("num_turns").Int() > 0 || message.Get("is_error").Bool()):
		p.idle()
		p.decoder.result(message)
	case told && !waiting:
		p.decoder.emit(engine.Advanced{Tip: ids[len(ids)-1]})
	}
}

// progressed follows a message through the CLI's queue. One that is stopped while still in it gets no result.
func (p *process) progressed(id, state string) {
	p.mu.Lock()
	dropped := false
	if id == p.sent.id {
		p.sent.started = p.sent.started || state == "started"
		dropped = state == "cancelled" && !p.sent.started
	}
	if dropped {
		p.sent = sent{}
	}
	p.mu.Unlock()
	if dropped {
		p.idle()
		p.decoder.emit(engine.TurnEnded{Ending: engine.Stopped})
	}
}
