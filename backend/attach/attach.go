// Package attach decides what may be attached to a message, and what reading it will cost.
package attach

import (
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
)

// Read makes an attachment of a file on disk.
func Read(path string) (chat.File, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return chat.File{}, unreadable(name, err)
	case !info.Mode().IsRegular():
		return chat.File{}, chat.Refuse("%s isn't a file. To point the agent at a folder, type @ and its name.", name)
	case info.Size() > chat.MaxAttachmentBytes:
		return chat.File{}, tooLarge(name, int(info.Size()), chat.MaxAttachmentBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return chat.File{}, unreadable(name, err)
	}
	return New(name, data)
}

// New makes an attachment of a file's content, or refuses one that a model could not read.
// The content decides its type, whatever its name says.
func New(name string, data []byte) (chat.File, error) {
	switch {
	case len(data) == 0:
		return chat.File{}, chat.Refuse("%s is empty.", name)
	case len(data) > chat.MaxAttachmentBytes:
		return chat.File{}, tooLarge(name, len(data), chat.MaxAttachmentBytes)
	}
	if mediaType := pictureType(data); mediaType != "" {
		return newPicture(name, mediaType, data)
	}
	if document := pdfIn(data); document != nil {
		return newPDF(name, document)
	}
	return newText(name, data)
}

// Recorded makes an attachment of a picture or PDF that a transcript holds. It has been sent
// already, so it is kept even if New would refuse it. ok is false for any other content.
func Recorded(name string, data []byte) (file chat.File, ok bool) {
	if mediaType := pictureType(data); mediaType != "" {
		return newFile(name, mediaType, data, pictureTokens(data)), true
	}
	if document := pdfIn(data); document != nil {
		return newFile(name, chat.PDF, document, pdfTokens(document)), true
	}
	return chat.File{}, false
}

// Tokens is what a current Claude model is charged for a picture or a PDF that Claude Code sends it,
// and 0 for any other content. Of a picture it reads only the header.
func Tokens(data []byte) int {
	file, _ := Recorded("", data)
	return file.Tokens
}

func newFile(name, mediaType string, data []byte, tokens int) chat.File {
	attachment := chat.Attachment{ID: uuid.NewString(), Name: name, MediaType: mediaType, Size: len(data), Tokens: tokens}
	return chat.File{Attachment: attachment, Data: data}
}

func unreadable(name string, err error) error { return chat.Refuse("%s can't be read: %v.", name, err) }

func tooLarge(name string, size, limit int) error {
	const advice = "Put it in the project folder and mention it with @."
	if chat.Size(size) == chat.Size(limit) {
		return chat.Refuse("%s is just over the limit of %s. %s", name, chat.Size(limit), advice)
	}
	return chat.Refuse("%s is %s, and the limit is %s. %s", name, chat.Size(size), chat.Size(limit), advice)
}
