package attach

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/gif"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/sample"
)

// webp is a lossless picture of one pixel.
const webp = "RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encoded(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	saved, err := as.NewEncoder().String(text)
	must(t, err)
	return saved
}

func pngChunk(kind string, content []byte) []byte {
	body := append([]byte(kind), content...)
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(content)))
	return binary.BigEndian.AppendUint32(append(chunk, body...), crc32.ChecksumIEEE(body))
}

// A PNG begins with a signature and then its header chunk.
const pngSignatureEnd, pngHeaderEnd = 8, 33

func jpegOf(t *testing.T, width, height int) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return file.Bytes()
}

func encrypted(t *testing.T, password string) string {
	t.Helper()
	config := model.NewStatelessConfiguration()
	config.UserPW, config.OwnerPW = password, "owner"
	var file bytes.Buffer
	must(t, api.Encrypt(context.Background(), bytes.NewReader(sample.PDF(2)), &file, config))
	return file.String()
}

func TestPictureCostsATokenForEachPatchThatIsSent(t *testing.T) {
	var animation bytes.Buffer
	must(t, gif.Encode(&animation, image.NewGray(image.Rect(0, 0, 56, 29)), nil))
	still := sample.PNG(280, 280)
	animated := slices.Concat(still[:pngHeaderEnd], pngChunk("acTL", []byte{0, 0, 0, 1, 0, 0, 0, 0}), still[pngHeaderEnd:])
	for name, c := range map[string]struct {
		data      []byte
		mediaType string
		tokens    int
	}{
		"an icon":            {sample.PNG(16, 16), "image/png", 1},
		"a full HD screen":   {sample.PNG(1920, 1080), "image/png", 69 * 39},
		"a large screenshot": {sample.PNG(2880, 1800), "image/png", 3240},
		"a large square":     {sample.PNG(2400, 2400), "image/png", 4761},
		"a thin line":        {sample.PNG(9000, 1), "image/png", 72},
		"an animated PNG":    {animated, "image/png", 100},
		"a JPEG":             {jpegOf(t, 1000, 1000), "image/jpeg", 1296},
		"a GIF":              {animation.Bytes(), "image/gif", 4},
		"a WebP":             {[]byte(webp), "image/webp", 1},
	} {
		file, err := New("misleading.txt", c.data)
		if err != nil || file.MediaType != c.mediaType || file.Tokens != c.tokens || Tokens(c.data) != c.tokens {
			t.Errorf("%s: got %+v, %v; want %d tokens", name, file.Attachment, err, c.tokens)
		}
	}
}

func TestPagesAreCountedHoweverThePDFWasWritten(t *testing.T) {
	plain := string(sample.PDF(60))
	var packed bytes.Buffer
	must(t, api.Optimize(context.Background(), strings.NewReader(plain), &packed, model.NewStatelessConfiguration(), nil))
	if !strings.Contains(packed.String(), "/ObjStm") {
		t.Fatal("the packed sample has no object stream")
	}
	for layout, document := range map[string]string{"a table": plain, "object streams": packed.String()} {
		body := document[len("%PDF-1.x"):]
		for change, data := range map[string]string{
			"none":                  document,
			"version 2.0":           "%PDF-2.0" + body,
			"version 1.0":           "%PDF-1.0" + body,
			"an unknown version":    "%PDF-2.1" + body,
			"zeros after":           document + strings.Repeat("\x00", 1<<20),
			"spaces after":          document + strings.Repeat(" ", 5000),
			"a web page after":      document + strings.Repeat("<p>Thank you</p>\n", 500),
			"blank lines before":    strings.Repeat("\r\n", 3000) + document,
			"a mark before":         "\ufeff" + document,
			"a server's own output": "Warning: headers already sent\n" + document,
		} {
			file, err := New("paper", []byte(data))
			if err != nil || file.MediaType != chat.PDF || file.Tokens != 60*pageTokens || Tokens([]byte(data)) != file.Tokens {
				t.Errorf("%s, %s: got %+v, %v", layout, change, file.Attachment, err)
			} else if !bytes.HasPrefix(file.Data, []byte("%PDF-")) {
				t.Errorf("%s, %s: what is sent does not begin with the header", layout, change)
			}
		}
	}
}

func TestSmallContextWindowTakesFewerPages(t *testing.T) {
	for _, c := range []struct {
		pages, window int
		refused       bool
	}{{100, 200_000, false}, {101, 200_000, true}, {600, 1_000_000, false}, {101, 0, false}} {
		file, err := New("paper", sample.PDF(c.pages))
		must(t, err)
		if err := CheckFits(file.Attachment, c.window); (err != nil) != c.refused {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestTextIsReadAsItWasSaved(t *testing.T) {
	text := strings.Repeat("plain line\r\n", 500) + "“Créée” à 5 €, größer\r\n"
	for name, saved := range map[string]string{
		"UTF-8":             text,
		"UTF-8 with a mark": "\ufeff" + text,
		"UTF-16LE":          encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text),
		"UTF-16BE":          encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text),
		"Windows-1252":      encoded(t, charmap.Windows1252, text),
	} {
		file, err := New("misleading.jpg", []byte(saved))
		if err != nil || file.MediaType != chat.PlainText || string(file.Data) != text || file.Tokens != chat.Tokens(text) {
			t.Errorf("%s: got %+v, %v", name, file.Attachment, err)
		}
	}
	for _, text := range []string{"<svg onload='x()'/>", "<html><script>", `const header = "%PDF-1.7"`} {
		file, err := New("source", []byte(text))
		if err != nil || file.MediaType != chat.PlainText || Tokens([]byte(text)) != 0 {
			t.Errorf("%q: got %+v, %v", text, file.Attachment, err)
		}
	}
}

func TestUnusableFileIsRefusedWithItsCause(t *testing.T) {
	png, photo := string(sample.PNG(300, 300)), string(jpegOf(t, 300, 300))
	hugeHeader := pngChunk("IHDR", []byte{0, 0, 0x75, 0x30, 0, 0, 0x75, 0x30, 8, 0, 0, 0, 0})
	for _, c := range []struct{ content, want string }{
		{"", "is empty"},
		{"\xff\xfe", "is empty"},
		{"PK\x03\x04\x00\x00", "can't be attached"},
		{encoded(t, charmap.Windows1251, "Привет, мир"), "Save it as UTF-8"},
		{encoded(t, japanese.ShiftJIS, "こんにちは、世界。"), "Save it as UTF-8"},
		{strings.Repeat("a", chat.MaxTextBytes+1), "is just over the limit of 2 MB"},
		{strings.Repeat("a", 3<<20), "is 3 MB, and the limit is 2 MB"},
		{strings.Repeat("a", chat.MaxAttachmentBytes+1), "is just over the limit of 20 MB"},
		{png[:20], "cut off"},
		{png[:len(png)/2], "cut off"},
		{photo[:len(photo)/2], "cut off"},
		{webp[:len(webp)-4], "cut off"},
		{png[:pngSignatureEnd] + string(hugeHeader) + png[pngHeaderEnd:], "is 30000 by 30000 pixels"},
		{"%PDF-1.7 broken", "damaged"},
		{string(sample.PDF(60)[:2000]), "cut off"},
		{string(sample.PDF(0)), "no pages"},
		{string(sample.PDF(601)), "has 601 pages, and the model takes at most 600"},
		{encrypted(t, "secret"), "is encrypted"},
		{encrypted(t, ""), "is encrypted"},
	} {
		_, err := New("thing", []byte(c.content))
		refusal := chat.AsRefusal(err)
		if refusal == nil || !strings.HasPrefix(refusal.Message, "thing ") || !strings.Contains(refusal.Message, c.want) {
			t.Errorf("%.20q: want %q, got %v", c.content, c.want, err)
		}
	}
	if _, err := Read(t.TempDir()); chat.AsRefusal(err) == nil {
		t.Errorf("a folder: got %v", err)
	}
}

func BenchmarkTokens(b *testing.B) {
	for name, data := range map[string][]byte{"screenshot": sample.PNG(2880, 1800), "600 pages": sample.PDF(600)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Tokens(data)
			}
		})
	}
}
