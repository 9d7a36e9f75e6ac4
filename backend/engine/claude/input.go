package claude

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// asWritten makes the CLI pass a message on as it is: it runs no command, reads no mentioned file, and adds no reminder.
var asWritten = object{"client_composed": true}

// Send implements engine.Process.
func (p *process) Send(input engine.Input) error {
	var options object
	command := strings.HasPrefix(strings.TrimSpace(input.Text), "/")
	if command && input.Verbatim {
		options = asWritten
	}
	p.decoder.commanded.Store(command && !input.Verbatim)
	return p.begin(cmp.Or(input.ID, uuid.NewString()), contentOf(input), options)
}

func (p *process) begin(id string, content []object, options object) error {
	p.decoder.interrupted.Store(false)
	p.mu.Lock()
	p.sent = sentMessage{id: id}
	p.mu.Unlock()
	p.startWatchdog()
	return p.writeUserMessage(id, content, options)
}

// Tell implements engine.Process.
func (p *process) Tell(text string) error { return p.tell(engine.Input{Text: text}) }

func (p *process) tell(input engine.Input) error {
	id := uuid.NewString()
	p.mu.Lock()
	p.told[id] = true
	p.mu.Unlock()
	options := object{"shouldQuery": false}
	maps.Copy(options, asWritten)
	return p.writeUserMessage(id, contentOf(input), options)
}

func (p *process) writeUserMessage(id string, content []object, options object) error {
	message := object{"type": "user", "uuid": id, "message": object{"role": "user", "content": content}}
	maps.Copy(message, options)
	return p.write(message)
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

// contentOf puts the user's own text last.
func contentOf(input engine.Input) (content []object) {
	for _, file := range input.Files {
		source := object{"type": "base64", "media_type": file.MediaType, "data": file.Data}
		switch {
		case file.IsImage():
			content = append(content, object{"type": "image", "source": source})
		case file.MediaType == chat.PDF:
			content = append(content, object{"type": "document", "source": source, "title": file.Name})
		default:
			content = append(content, textBlock(file.AsText()))
		}
	}
	if strings.TrimSpace(input.Text) != "" {
		content = append(content, textBlock(input.Text))
	}
	return content
}

// preambleOf puts a cache mark on the last block. The API allows four in a request, and the CLI uses three.
func preambleOf(question engine.Question) (content []object) {
	for _, text := range question.Preamble {
		content = append(content, textBlock(text))
	}
	if question.CacheFor > 0 && len(content) > 0 {
		mark := object{"type": "ephemeral"}
		if question.CacheFor >= time.Hour {
			mark["ttl"] = "1h"
		}
		content[len(content)-1]["cache_control"] = mark
	}
	return content
}
