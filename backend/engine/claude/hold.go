package claude

import "encoding/json"

// HoldRequests implements engine.Fork. The CLI asks nobody before it carries on a response that was cut
// short, and does so within milliseconds. Its extra fields replace a request's own, so should it be
// quicker than the interrupt that follows, it sends an empty request, which the API rejects for nothing.
func (f *fork) HoldRequests() {
	empty, _ := json.Marshal(object{"messages": []any{}, "system": []any{}, "tools": []any{}, "max_tokens": 1})
	f.setVariables(map[string]string{extraBodyVariable: string(empty)}, func() {})
}
