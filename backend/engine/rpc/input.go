package rpc

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Tell implements engine.Process. The text goes at the head of the next message.
func (c *Conn) Tell(text string) error {
	c.Lock()
	defer c.Unlock()
	c.told = append(c.told, text)
	return nil
}

// Told lists the texts that wait for the next message. The lock must be held.
func (c *Conn) Told() []string { return c.told }

// Defer asks the session to keep texts for the next message, since this process may have ended by
// then. The lock must be held.
func (c *Conn) Defer(texts ...string) {
	for _, text := range texts {
		if text != "" {
			c.Emit(engine.Deferred{Text: text})
		}
	}
}

// Compose makes the blocks of a message, with the user's text last. embed returns nil for a file
// that the agent cannot take, which is then saved for it to open. The lock must be held.
func (c *Conn) Compose(input engine.Input, embed func(chat.File) Object) ([]Object, error) {
	var blocks []Object
	// Gemini joins blocks with nothing between them.
	paragraph := func(text string) { blocks = append(blocks, Text("\n"+text+"\n")) }
	for _, text := range c.told {
		paragraph(text)
	}
	for _, file := range input.Files {
		if file.MediaType == chat.PlainText {
			paragraph(file.AsText())
			continue
		}
		if block := embed(file); block != nil {
			blocks = append(blocks, block)
			continue
		}
		path, err := c.save(file)
		if err != nil {
			return nil, fmt.Errorf("save an attachment for the agent: %w", err)
		}
		paragraph(fmt.Sprintf("<attached-file name=%q path=%q/>", file.Name, path))
	}
	if input.Text != "" {
		blocks = append(blocks, Text(input.Text))
	}
	c.told = nil
	return blocks, nil
}

// Text is a block of text, which both protocols write alike.
func Text(text string) Object { return Object{"type": "text", "text": text} }

func (c *Conn) save(file chat.File) (path string, err error) {
	if c.saved == "" {
		c.saved, err = os.MkdirTemp(c.scratch, "attachments")
		if err != nil {
			return "", err
		}
	}
	// The name is the user's text, so it is kept out of the path.
	path = filepath.Join(c.saved, file.ID+"."+filepath.Base(file.MediaType))
	return path, os.WriteFile(path, file.Data, 0o600)
}

func (c *Conn) removeSaved() {
	if c.saved != "" {
		_ = os.RemoveAll(c.saved) // It lies in the scratch folder, which is emptied too.
	}
}
