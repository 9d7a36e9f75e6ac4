package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// sentMessage is the message whose turn has not ended yet.
type sentMessage struct {
	id      string
	started bool
}

// handleResult decides whose turn has ended. The CLI also gives a result for each Tell, and for the turns
// that it begins itself: on resuming, one for the background jobs that it finds unfinished.
func (p *process) handleResult(message gjson.Result) {
	ids := wire.StringsOf(message.Get("user_message_uuids"))
	p.mu.Lock()
	tells := 0
	for _, id := range ids {
		if p.told[id] {
			tells++
		}
	}
	for _, id := range ids {
		delete(p.told, id)
	}
	onlyTells := tells > 0 && tells == len(ids)
	begunByCLI := message.Get("origin").Exists()
	awaitingSend := p.sent.id != ""
	endsSend := slices.Contains(ids, p.sent.id) || p.sent.started || !onlyTells && !begunByCLI
	if endsSend {
		p.sent = sentMessage{}
	}
	p.mu.Unlock()
	failed := message.Get("is_error").Bool()
	if tells > 0 && !failed {
		p.decoder.emit(engine.Told{})
	}
	didSomething := message.Get("num_turns").Int() > 0 || failed
	endsOwnTurn := !awaitingSend && !onlyTells && didSomething
	switch {
	case endsSend, endsOwnTurn:
		p.stopWatchdog()
		p.decoder.result(message)
	case onlyTells && !awaitingSend:
		p.decoder.emit(engine.Advanced{Tip: ids[len(ids)-1]})
	}
}

// handleLifecycle follows a message through the CLI's queue. One that is stopped while still in it gets no result.
func (p *process) handleLifecycle(id, state string) {
	p.mu.Lock()
	dropped := false
	if id == p.sent.id {
		p.sent.started = p.sent.started || state == "started"
		dropped = state == "cancelled" && !p.sent.started
	}
	if dropped {
		p.sent = sentMessage{}
	}
	p.mu.Unlock()
	if dropped {
		p.stopWatchdog()
		p.decoder.emit(engine.TurnEnded{Ending: engine.Stopped})
	}
}
