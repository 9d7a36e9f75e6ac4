//go:build paid

package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

// This spends a few cents of real money:
//
//	ASIDES_PAID_KEY=sk-ant-… go test -tags paid -run Paid ./tests
func TestPaidAsideKnowsTheMainThreadAndStaysOutOfIt(t *testing.T) {
	key := os.Getenv("ASIDES_PAID_KEY")
	if key == "" {
		t.Skip("ASIDES_PAID_KEY is not set")
	}
	r := newRig(t, func(r *rig) { r.Environ = append(r.Environ, "ANTHROPIC_BASE_URL=", "ANTHROPIC_API_KEY="+key) })
	r.configure(func(c *chat.Choices) { c.Model = "haiku" })
	r.turn("The first password is tangerine. Just say OK.")
	rows := r.ask("The second password is obsidian. What was the first one?")
	wantIn(t, strings.ToLower(rows[1].Text), "tangerine")
	wantEqual(t, "a cache miss", rows[0].Aside.MissedCache, false)
	r.turn("List every password that I have told you.")
	wantIn(t, strings.ToLower(r.last().Text), "tangerine")
	wantOut(t, strings.ToLower(r.last().Text), "obsidian")
}
