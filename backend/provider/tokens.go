package provider

import (
	"regexp"
	"strings"

	"github.com/asides-app/asides/backend/chat"
)

// earlierTokenizer matches the Claude models before 4.7.
var earlierTokenizer = regexp.MustCompile(`^claude-(3-|\w+-4(-[0-6])?$)`)

// TokenScale is how many of a model's tokens a standard one makes, by its maker's figures. Anthropic gives
// 2.5 characters to a token for its current models, and 3.4 for earlier ones. Other makers' are near the second.
func TokenScale(modelID string) float64 {
	const earlierCharacters = 3.4
	bare := BareID(modelID)
	if strings.HasPrefix(bare, "claude-") && !earlierTokenizer.MatchString(bare) {
		return 1
	}
	return chat.CharactersPerToken / earlierCharacters
}
