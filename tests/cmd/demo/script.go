package main

import (
	"path/filepath"

	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

const source = `package webhook

import (
	"math/rand/v2"
	"time"
)

// Deliver tries until the endpoint takes the event.
func Deliver(send func() error) {
	for attempt := 0; send() != nil; attempt++ {
		time.Sleep(time.Second + rand.N(time.Millisecond))
	}
}
`

const summary = "Retries now back off exponentially, with full jitter and a ceiling of five minutes."

func paced(text string, reply model.Reply) model.Reply {
	reply.Text, reply.Chunk, reply.PauseMillis = text, 6, 20
	return reply
}

// script plays one small task, whatever the user types, and then explains itself.
func script(box *sandbox.Sandbox) {
	path := filepath.Join(box.Project, "deliver.go")
	box.Model.On("",
		paced("This is a demo: I'm a script, and whatever you typed, I'll add backoff to this project's webhook retries. "+
			"The CLI, its tools and the price meter are real.", model.Call("Read", "file_path", path)),
		paced("It retries every second, for ever. I'll change that.", model.Call("Edit", "file_path", path,
			"old_string", "\t\ttime.Sleep(time.Second + rand.N(time.Millisecond))",
			"new_string", "\t\twait := min(time.Second<<min(attempt, 9), 5*time.Minute)\n\t\ttime.Sleep(rand.N(wait))")),
		paced(summary+"\n\n| Attempt | Longest wait |\n| --- | --- |\n| 1 | 1 s |\n| 5 | 16 s |\n| 10 | 5 min |\n\n"+
			"Now try a side question. Type `/btw why jitter?`, or choose **Aside Mode** from the ⋯ menu.", model.Reply{}))
	box.Model.Add(model.Rule{Within: summary, Replies: []model.Reply{paced(
		"That was a main message, so any asides above it have folded away. None of them was sent with it.\n\n"+
			"My script ends here, but the app doesn't: press and hold **Send**, or search with Ctrl+K.", model.Reply{})}})
	box.Model.Add(model.Rule{Within: "<side-question-note>", Replies: []model.Reply{paced(
		"A real model would answer here, with the whole conversation and its tools. My script knows one answer:\n\n"+
			"Doubling spaces out one client's retries, but clients that failed **together** still come back together. "+
			"`rand.N(wait)` spreads each wave across its whole window.", model.Reply{})}})
}
