package attach

import (
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
)

func TestContentDecidesTheType(t *testing.T) {
	for content, want := range map[string]string{
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "image/png", "%PDF-1.7 broken": chat.PDF, "\ufeffnaïve\r\n": chat.PlainText,
		"<svg onload='x()'/>": chat.PlainText, "<html><script>": chat.PlainText,
	} {
		if file, err := New("misleading.jpg", []byte(content)); err != nil || file.MediaType != want || file.Tokens == 0 {
			t.Errorf("%q: got %+v, %v", content, file.Attachment, err)
		}
	}
}

func TestUnusableFileIsRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		"": "is empty", "PK\x03\x04\x00\x00": "can't be attached", strings.Repeat("a", chat.MaxTextBytes+1): "the limit is 2 MB",
		"%PDF-" + strings.Repeat("a", chat.MaxAttachmentBytes): "the limit is 20 MB",
	} {
		_, err := New("thing", []byte(content))
		if refusal := chat.AsRefusal(err); refusal == nil || !strings.HasPrefix(refusal.Message, "thing ") || !strings.Contains(refusal.Message, want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := Read(t.TempDir()); chat.AsRefusal(err) == nil {
		t.Errorf("a folder: got %v", err)
	}
}
