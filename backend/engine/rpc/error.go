package rpc

import (
	"cmp"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// Error is the program's own answer that a call failed.
type Error struct {
	Code   int64
	Reason string
}

func (e *Error) Error() string { return e.Reason }

func newError(wire *jsonrpc2.Error) *Error {
	details := parse(wire.Data).Get("details").Str
	return &Error{Code: wire.Code, Reason: Reason(cmp.Or(details, strings.TrimPrefix(wire.Message, "Internal error: ")))}
}

// Reason finds the sentence in an error that quotes a model API's whole response.
func Reason(text string) string {
	for gjson.Valid(text) {
		inner := cmp.Or(gjson.Get(text, "error.message").Str, gjson.Get(text, "message").Str, gjson.Get(text, "detail").Str)
		if inner == "" {
			break
		}
		text = inner
	}
	return cmp.Or(chat.Clip(strings.TrimSpace(text), 2000), "The agent gave no reason.")
}
