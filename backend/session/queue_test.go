package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

// play runs steps on a queue, from the time 10. "+a" adds a message, and "+a@20" schedules one.
// "at 30" moves the clock, "stop" holds, and "free" sends all that can go.
func play(t *testing.T, steps string) (sent string, q queue) {
	now := int64(10)
	for step := range strings.SplitSeq(steps, ", ") {
		verb, operand, _ := strings.Cut(strings.Replace(step, "+", "add ", 1), " ")
		id, when, _ := strings.Cut(operand, "@")
		due, _ := strconv.ParseInt(when, 10, 64)
		switch verb {
		case "add":
			q = q.add(chat.Queued{ID: id, Text: id, DueAt: due}, now)
		case "at":
			now, _ = strconv.ParseInt(id, 10, 64)
		case "stop":
			q = q.hold(now)
		case "cancel":
			q = slices.DeleteFunc(q, func(message chat.Queued) bool { return message.ID == id })
		case "free":
			for ; q.ready(now); q = q[1:] {
				sent += q[0].Text
			}
		default:
			var err error
			q, err = q.apply(chat.QueueChange{ID: id, Action: chat.QueueAction(verb), Text: strings.ToUpper(id), DueAt: due}, now)
			if err != nil {
				t.Fatalf("%s: %v", step, err)
			}
		}
	}
	return sent, q
}

func TestQueueSendsWhatWasMeantInOrder(t *testing.T) {
	// The outcome is what was sent, then what waits. A held message has a ! and one being edited a *.
	for steps, want := range map[string]string{
		"+a, +b, free":                                     "ab|",
		"+a, +b, beginEdit a, free":                        "|a*b",
		"+a, +b, beginEdit b, free":                        "a|b*",
		"+a, +b, beginEdit a, free, saveEdit a, free":      "Ab|",
		"+a, +b, beginEdit a, free, cancelEdit a, free":    "ab|",
		"+a, beginEdit a, stop, cancelEdit a, free":        "|a!",
		"+a, beginEdit a, stop, saveEdit a, free":          "|A!",
		"+a, stop, +b, free":                               "|a!b",
		"+a, stop, +b, cancel a, free":                     "b|",
		"+a, +b, stop, cancel a, free":                     "|b!",
		"+a, +b, stop, sendNow a, free":                    "a|b!",
		"+a, +b, stop, sendNow b, free":                    "b|a!",
		"+a, +b, +c, stop, sendNow c, sendNow a, free":     "ca|b!",
		"+a, +b, +c, stop, sendNow a, sendNow b, free":     "ab|c!",
		"+a, +b, stop, sendNow a, sendNow a, free":         "a|b!",
		"+a@20, +b, free":                                  "b|a",
		"+a@20, at 30, +b, free":                           "ab|",
		"+a@20, +b, at 30, free":                           "ba|",
		"+a@30, +b@20, at 40, free":                        "ba|",
		"+a@20, stop, at 30, free":                         "a|",
		"+a@20, at 30, stop, free":                         "|a!",
		"+a, stop, +b@20, at 30, free":                     "|a!b",
		"+a@20, beginEdit a, +b, free, at 30, +c, free":    "b|a*c",
		"+a@20, +b@30, +c, sendNow b, free":                "cb|a",
		"+a, stop, +b, reschedule a@20, free, at 20, free": "ba|",
	} {
		got, waiting := play(t, steps)
		got += "|"
		for _, message := range waiting {
			got += fmt.Sprint(message.Text, map[bool]string{true: "!"}[message.Held], map[bool]string{true: "*"}[message.Editing])
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", steps, got, want)
		}
	}
}
