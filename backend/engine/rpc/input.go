package rpc

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Tell implements engine.Process. The text goes at the head of the next message.
func (l *Link) Tell(text string) error {
	l.Lock()
	defer l.Unlock()
	l.told = append(l.told, text)
	return nil
}

// Told lists the texts that wait for the next message. The lock must be held.
func (l *Link) Told() []string { return l.told }

// Defer asks the session to keep texts for the next message, since this process may have ended by
// then. The lock must be held.
func (l *Link) Defer(texts ...string) {
	for _, text := range texts {
		if text != "" {
			l.Emit(engine.Deferred{Text: text})
		}
	}
}

// Compose makes the blocks of a message, with the user's text last. embed returns nil for a file
// that the agent cannot take, which is then saved for it to open. The lock must be held.
func (l *Link) Compose(input engine.Input, embed func(chat.File) Object) ([]Object, error) {
	var blocks []Object
	// Gemini joins blocks with nothing between them.
	paragraph := func(text string) { blocks = append(blocks, Text("\n"+text+"\n")) }
	for _, text := range l.told {
		paragraph(text)
	}
	for _, file := range input.Files {
		if file.MediaType == chat.PlainText {
			paragraph(file.AsText())
		} else if block := embed(file); block != nil {
			blocks = append(blocks, block)
		} else if path, err := l.save(file); err == nil {
			paragraph(fmt.Sprintf("<attached-file name=%q path=%q/>", file.Name, path))
		} else {
			return nil, fmt.Errorf("save an attachment for the agent: %w", err)
		}
	}
	if input.Text != "" {
		blocks = append(blocks, Text(input.Text))
	}
	l.told = nil
	return blocks, nil
}

// Text is a block of text, which both protocols write alike.
func Text(text string) Object { return Object{"type": "text", "text": text} }

func (l *Link) save(file chat.File) (path string, err error) {
	if l.saved == "" {
		if l.saved, err = os.MkdirTemp(l.scratch, "attachments"); err != nil {
			return "", err
		}
	}
	// The name is the user's text, so it has no say in the path.
	path = filepath.Join(l.saved, file.ID+"."+filepath.Base(file.MediaType))
	return path, os.WriteFile(path, file.Data, 0o600)
}

func (l *Link) removeSaved() {
	if l.saved != "" {
		_ = os.RemoveAll(l.saved) // It lies in the scratch folder, which is emptied too.
	}
}
