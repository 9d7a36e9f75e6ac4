// Package wire reads the JSON shapes that Claude Code's live stream and its stored transcripts share.
package wire

import (
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// BlockKinds gives the kind of row for each type of content block that holds text.
var BlockKinds = map[string]chat.Kind{"text": chat.Text, "thinking": chat.Thinking}

// StringsOf lists the strings of a JSON array.
func StringsOf(list gjson.Result) (values []string) {
	for _, value := range list.Array() {
		values = append(values, value.Str)
	}
	return values
}
