package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// author writes conversations out of the comments and code of Go's own net packages: real text,
// which the app was not tuned to, on every machine that can build it.
type author struct {
	*rand.Rand
	prose, code []string
}

func newAuthor() (*author, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src/net/*/*.go"))
	if err != nil {
		return nil, err
	}
	a := &author{Rand: rand.New(rand.NewPCG(1, 2))}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(source)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok {
				a.prose = append(a.prose, comment)
			} else if len(line) < 200 {
				a.code = append(a.code, line)
			}
		}
	}
	return a, nil
}

func (a *author) some(lines []string, most int) []string {
	start := a.IntN(len(lines) - most)
	return lines[start : start+1+a.IntN(most)]
}

func (a *author) words(most int) string { return strings.Join(a.some(a.prose, most), " ") }

func (a *author) listing(most int) string { return strings.Join(a.some(a.code, most), "") }

func (a *author) answer() string {
	parts := []string{a.words(5)}
	for range a.IntN(4) {
		switch a.IntN(6) {
		case 0:
			parts = append(parts, "```go\n"+a.listing(25)+"```")
		case 1:
			parts = append(parts, "- "+strings.Join(a.some(a.prose, 5), "\n- "))
		case 2:
			parts = append(parts, fmt.Sprintf("| Case | Result |\n|---|---|\n| `%d` | %s |\n| **other** | %s |", a.IntN(999), a.words(1), a.words(1)))
		case 3:
			parts = append(parts, "## 接続の再利用について\n\n"+a.words(3))
		default:
			parts = append(parts, a.words(6))
		}
	}
	return strings.Join(parts, "\n\n")
}

func text(role chat.Role, words string) *chat.Message {
	return &chat.Message{Role: role, Kind: chat.Text, Text: words}
}

func call(tool chat.Tool) *chat.Message {
	return &chat.Message{Role: chat.Agent, Kind: chat.ToolCall, Tool: &tool}
}

func (a *author) command(bytes int) *chat.Message {
	var output strings.Builder
	for output.Len() < bytes {
		output.WriteString(a.listing(20))
	}
	return call(chat.Tool{Name: "Bash", Kind: chat.CommandTool, Subject: "cat *.go", Input: "cat *.go", Output: output.String()})
}

func (a *author) work() *chat.Message {
	switch a.IntN(6) {
	case 0:
		return a.command(200)
	case 1:
		edit := chat.Edit{Path: "server.go", Old: a.listing(8), New: a.listing(12)}
		return call(chat.Tool{Name: "Edit", Kind: chat.EditTool, Subject: edit.Path, Edits: []chat.Edit{edit}})
	case 2:
		return &chat.Message{Role: chat.Agent, Kind: chat.Thinking, Text: a.words(6)}
	}
	return text(chat.Agent, a.answer())
}

// conversation has a turn every ten rows, each opening with a word to search for, such as
// "landmark120", and an aside in every fifth turn.
func (a *author) conversation(number, length int) (messages []*chat.Message) {
	var turn, group string
	for i := range length {
		var message *chat.Message
		switch {
		case i == length-1:
			message = text(chat.Agent, fmt.Sprintf("End of session %d.", number))
		case i%10 == 0:
			turn, message = uuid.NewString(), text(chat.Operator, fmt.Sprintf("landmark%d %s", i, a.words(3)))
		case i%50 == 28:
			group, message = uuid.NewString(), text(chat.Operator, a.words(1))
			message.SidechainGroupID, message.Aside = group, &chat.AsideReport{}
		case i%50 == 29:
			message = text(chat.Agent, a.answer())
			message.SidechainGroupID = group
		default:
			message = a.work()
		}
		if message.SidechainGroupID == "" {
			message.TurnID = turn
		}
		messages = append(messages, message)
	}
	return messages
}
