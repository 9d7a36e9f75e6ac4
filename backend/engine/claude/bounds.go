package claude

import (
	"encoding/json"

	"regexp"
	"strconv"

	"github.com/asides-app/asides/backend/engine"
)

// fixedThinking matches the models whose thinking budget the CLI derives from max_tokens. The budget is part of the cache's key.
var fixedThinking = regexp.MustCompile(`claude-(3-|(opus|sonnet|haiku)-4(-[015])?($|[-@]20|-v|\[))`)

// OutputBounds implements engine.Forker.
func (e *Engine) OutputBounds(model string) engine.OutputBounds {
	// The CLI lowers the first bound to what the model takes. It passes later ones on unchecked, and every model takes this one.
	const takenByAll = 32_000
	bounds := engine.OutputBounds{First: 128_000, Later: takenByAll, Continuations: 3}
	switch {
	case fixedThinking.MatchString(model):
		bounds.First = 0
		bounds.Later = 0
	case e.Vendor != nil:
		// The CLI does not know what a vendor's model takes.
		bounds.First = takenByAll
	}
	return bounds
}

// LimitOutput implements engine.Fork.
func (f *fork) LimitOutput(tokens int, then func()) {
	variables := map[string]string{extraBodyVariable: f.engine.variable(f.folder, extraBodyVariable)}
	if tokens > 0 {
		variables[maxOutputVariable] = strconv.Itoa(tokens)
	}
	// The CLI reads that variable once a turn, but its extra fields for every request.
	if f.asked.Load() && tokens > 0 {
		fields := object{}
		_ = json.Unmarshal([]byte(variables[extraBodyVariable]), &fields) // Most users set none.
		fields["max_tokens"] = tokens
		extra, _ := json.Marshal(fields)
		variables[extraBodyVariable] = string(extra)
	}
	// Should the CLI refuse, the meter still cuts the stream.
	f.setVariables(variables, then)
}

// HoldRequests implements engine.Fork. The CLI asks nobody before it carries on a response that was cut
// short, and does so within milliseconds. Its extra fields replace a request's own, so should it be
// quicker than the interrupt that follows, it sends an empty request, which the API rejects for nothing.
func (f *fork) HoldRequests() {
	empty, _ := json.Marshal(object{"messages": []any{}, "system": []any{}, "tools": []any{}, "max_tokens": 1})
	f.setVariables(map[string]string{extraBodyVariable: string(empty)}, func() {})
}
