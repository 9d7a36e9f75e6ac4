package attach

import (
	"bytes"
	"context"
	"errors"
	"regexp"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

const (
	// pageTokens is the charge for a full page: about 1,600 for its picture, and the rest for its text.
	pageTokens = 2500
	// maxPages is the most that the API takes in one request.
	maxPages = 600
	// maxPagesInSmallWindow is that limit for a model whose context window is under largeWindow.
	maxPagesInSmallWindow = 100
	largeWindow           = 1_000_000
	// maxUnpackedBytes bounds the memory that one compressed part of a PDF can take.
	maxUnpackedBytes = 64 << 20
)

var (
	pdfHeader    = regexp.MustCompile(`%PDF-\d\.\d`)
	errEncrypted = errors.New("it is encrypted")
)

// pdfIn returns a PDF from its header on, or nil if the data is not one.
func pdfIn(data []byte) []byte {
	// PDF readers allow this much of anything ahead of the header, such as a web server's stray output.
	const leadingBytes = 1024
	data = bytes.TrimLeft(data, "\x00\t\n\f\r \ufeff")
	header := pdfHeader.FindIndex(data[:min(len(data), leadingBytes)])
	if header == nil {
		return nil
	}
	document := data[header[0]:]
	if header[0] == 0 {
		return document
	}
	// Text can mention a header too, so one that comes later counts only if a document follows it.
	if _, err := countPages(document); err != nil && !errors.Is(err, errEncrypted) {
		return nil
	}
	return document
}

func newPDF(name string, document []byte) (chat.File, error) {
	pages, err := countPages(document)
	switch {
	case errors.Is(err, errEncrypted):
		return chat.File{}, chat.Refuse("%s is encrypted, and models take only PDFs that aren't. "+
			"Save a copy without its password or restrictions, for example by printing it to PDF.", name)
	case err != nil:
		return chat.File{}, chat.Refuse("%s is a PDF that is damaged or cut off (%s). Save or download it again.", name, chat.Headline(err.Error(), 100))
	case pages > maxPages:
		return chat.File{}, tooManyPages(name, pages, maxPages)
	}
	return newFile(name, chat.PDF, document, pages*pageTokens), nil
}

// CheckFits refuses a PDF with more pages than a model with this context window takes. A window of 0 is unknown.
func CheckFits(attachment chat.Attachment, window int) error {
	pages := attachment.Tokens / pageTokens
	smallWindow := window > 0 && window < largeWindow
	if attachment.MediaType == chat.PDF && smallWindow && pages > maxPagesInSmallWindow {
		return tooManyPages(attachment.Name, pages, maxPagesInSmallWindow)
	}
	return nil
}

func tooManyPages(name string, pages, limit int) error {
	return chat.Refuse("%s has %d pages, and the model takes at most %d. Attach a part of it, "+
		"or put it in the project folder and tell the agent which pages to read.", name, pages, limit)
}

// pdfTokens prices a PDF whose pages can't be counted by its size.
func pdfTokens(document []byte) int {
	const bytesPerPage = 50 << 10
	pages, err := countPages(document)
	if err != nil {
		pages = 1 + len(document)/bytesPerPage
	}
	return min(pages, maxPages) * pageTokens
}

func countPages(document []byte) (pages int, err error) {
	// The parser mends a file that has lost its end, whose missing pages would then be sent blank.
	if bytes.LastIndex(document, []byte("startxref")) <= bytes.LastIndex(document, []byte("endobj")) {
		return 0, errors.New("its end is missing")
	}
	// It also refuses a version that it doesn't know, though pages are listed alike in all of them.
	const knownHeader = "%PDF-1.7"
	document = append([]byte(knownHeader), document[len(knownHeader):]...)
	// The default configuration would write a folder of its own into the user's settings.
	config := model.NewStatelessConfiguration()
	config.Limits.MaxDecodeBytes = maxUnpackedBytes
	err = fault.Catch(func() error {
		parsed, err := pdfcpu.Read(context.Background(), bytes.NewReader(document), config)
		if errors.Is(err, pdfcpu.ErrWrongPassword) || err == nil && parsed.Encrypt != nil {
			return errEncrypted
		}
		if err != nil {
			return err
		}
		err = parsed.EnsurePageCount()
		pages = parsed.PageCount
		return err
	})
	if err == nil && pages < 1 {
		err = errors.New("it has no pages")
	}
	return pages, err
}
