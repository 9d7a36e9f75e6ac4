// Package attach decides what may be attached to a message, and what reading it will cost.
package attach

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"github.com/google/uuid"
	"github.com/ledongthuc/pdf"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

// Typical charges, in tokens. Images are scaled down before they are sent, and a PDF page is
// charged for its text and for its picture.
const (
	imageTokens = 1600
	pageTokens  = 2500
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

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

// New makes an attachment of a file's content. The content decides its type, whatever its name says.
func New(name string, data []byte) (chat.File, error) {
	file := chat.File{Attachment: chat.Attachment{ID: uuid.NewString(), Name: name, Size: len(data)}, Data: data}
	switch kind := mimetype.Detect(data).String(); {
	case len(data) == 0:
		return file, chat.Refuse("%s is empty.", name)
	case len(data) > chat.MaxAttachmentBytes:
		return file, tooLarge(name, len(data), chat.MaxAttachmentBytes)
	case slices.Contains(imageTypes, kind):
		file.MediaType, file.Tokens = kind, imageTokens
	case kind == chat.PDF:
		file.MediaType, file.Tokens = kind, pages(data)*pageTokens
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return file, chat.Refuse("%s can't be attached. Asides takes PNG, JPEG, GIF and WebP images, PDFs and UTF-8 text files.", name)
	case len(data) > chat.MaxTextBytes:
		return file, tooLarge(name, len(data), chat.MaxTextBytes)
	default:
		file.MediaType, file.Tokens = chat.PlainText, chat.Tokens(string(data))
	}
	return file, nil
}

// pages counts a PDF's pages. One that cannot be parsed is left for the model's service to judge,
// and priced by its size.
func pages(data []byte) (count int) {
	const bytesPerPage = 50 << 10
	err := fault.Catch(func() error {
		reader, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
		if err == nil {
			count = reader.NumPage()
		}
		return err
	})
	if err != nil || count < 1 {
		return 1 + len(data)/bytesPerPage
	}
	return count
}

func unreadable(name string, err error) error { return chat.Refuse("%s can't be read: %v.", name, err) }

func tooLarge(name string, size, limit int) error {
	return chat.Refuse("%s is %s, and the limit is %s. Put it in the project folder and mention it with @.",
		name, chat.Size(size), chat.Size(limit))
}
