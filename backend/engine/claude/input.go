package claude

import (
	"cmp"
	"maps"
	"strings"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// Send implements engine.Process.
func (p *process) Send(input engine.Input) error { return p.begin("", input) }

func (p *process) begin(context string, input engine.Input) error {
	var options object
	// The option also turns off @file mentions, so it is used only where it is needed.
	if input.Verbatim && strings.HasPrefix(strings.TrimSpace(input.Text), "/") {
		options = object{"client_composed": true}
	}
	p.decoder.interrupted.Store(false)
	id := cmp.Or(input.ID, uuid.NewString())
	p.mu.Lock()
	p.sent = sent{id: id}
	p.mu.Unlock()
	p.busy()
	return p.say(id, contentOf(context, input), options)
}

// Tell implements engine.Process.
func (p *process) Tell(text string) error {
	id := uuid.NewString()
	p.mu.Lock()
	p.told[id] = true
	p.mu.Unlock()
	return p.say(id, contentOf(text, engine.Input{}), object{"shouldQuery": false, "client_composed": true})
}

func (p *process) say(id string, content []object, options object) error {
	message := object{"type": "user", "uuid": id, "message": object{"role": "user", "content": content}}
	maps.Copy(message, options)
	return p.write(message)
}

// contentOf puts the user's own text last.
func contentOf(context string, input engine.Input) (content []object) {
	text := func(text string) {
		if strings.TrimSpace(text) != "" {
			content = append(content, object{"type": "text", "text": text})
		}
	}
	text(context)
	for _, file := range input.Files {
		source := object{"type": "base64", "media_type": file.MediaType, "data": file.Data}
		switch {
		case file.IsImage():
			content = append(content, object{"type": "image", "source": source})
		case file.MediaType == chat.PDF:
			content = append(content, object{"type": "document", "source": source, "title": file.Name})
		default:
			text(file.AsText())
		}
	}
	text(input.Text)
	return content
}
