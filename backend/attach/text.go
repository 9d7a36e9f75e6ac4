package attach

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/asides-app/asides/backend/chat"
)

// garbled matches what another encoding, or no text at all, turns into when read as Windows-1252.
var garbled = regexp.MustCompile(`[À-ÿ]{4}|[\x01-\x08\x{80}-\x{9f}\x{fffd}]`)

// newText stores text as UTF-8. A byte order mark names its encoding; without one it is UTF-8 or Windows-1252.
func newText(name string, data []byte) (chat.File, error) {
	unmarked := encoding.Nop
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	marked := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	switch {
	case err != nil || bytes.IndexByte(text, 0) >= 0:
		return chat.File{}, chat.Refuse("%s can't be attached. Asides takes PNG, JPEG, GIF and WebP images, PDFs and text files. "+
			"If it is text, save it as UTF-8.", name)
	case len(text) == 0:
		return chat.File{}, chat.Refuse("%s is empty.", name)
	case len(text) > chat.MaxTextBytes:
		return chat.File{}, tooLarge(name, len(text), chat.MaxTextBytes)
	case unmarked != encoding.Nop && !marked && garbled.Match(text):
		return chat.File{}, chat.Refuse("%s is in an encoding that Asides can't tell. Save it as UTF-8, and attach it again.", name)
	}
	return newFile(name, chat.PlainText, text, chat.Tokens(string(text))), nil
}
