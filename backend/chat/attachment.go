package chat

import (
	"fmt"
	"strings"
)

// MaxAttachmentBytes bounds one attachment and also the sum of a message's. Encoded, it stays under
// the 32 MB that the Messages API takes in a request.
const MaxAttachmentBytes = 20 << 20

// The media types of documents. Every other attachment is an image.
const (
	PDF       = "application/pdf"
	PlainText = "text/plain"
)

// Attachment describes a stored image or document.
type Attachment struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"mediaType"`
	Size      int    `json:"size"`
	// Tokens is roughly what the model is charged for reading it.
	Tokens int `json:"tokens"`
}

// IsImage tells an image from a document.
func (a Attachment) IsImage() bool { return strings.HasPrefix(a.MediaType, "image/") }

// File is an attachment with its content.
type File struct {
	Attachment
	Data []byte
}

// AsText is how a plain-text file is put to a model.
func (f File) AsText() string {
	return fmt.Sprintf("<attached-file name=%q>\n%s\n</attached-file>", f.Name, f.Data)
}

// Size writes a number of bytes for a sentence.
func Size(bytes int) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/(1<<20)), ".0") + " MB"
}

// IDs lists the ids of attachments.
func IDs(attachments []Attachment) []string {
	var ids []string
	for _, attachment := range attachments {
		ids = append(ids, attachment.ID)
	}
	return ids
}

// Mention names attachments in a record that cannot carry them.
func Mention(attachments []Attachment) (text string) {
	for _, attachment := range attachments {
		text += fmt.Sprintf("\n[Attached: %s]", attachment.Name)
	}
	return text
}
