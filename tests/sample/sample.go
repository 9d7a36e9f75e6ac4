// Package sample makes valid pictures and PDFs of any size for tests.
package sample

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
)

// PNG is a black picture.
func PNG(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))) // A buffer takes any write.
	return file.Bytes()
}

// PDF is a PDF 1.4 document of blank pages.
func PDF(pages int) []byte {
	var kids strings.Builder
	for page := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", page+3)
	}
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		fmt.Sprintf("<< /Type /Pages /Count %d /Kids [%s] >>", pages, kids.String()),
	}
	for range pages {
		objects = append(objects, "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << >> >>")
	}
	file := bytes.NewBufferString("%PDF-1.4\n")
	table := bytes.NewBufferString("0000000000 65535 f \n")
	for i, object := range objects {
		fmt.Fprintf(table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	size, start := len(objects)+1, file.Len()
	fmt.Fprintf(file, "xref\n0 %d\n%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", size, table, size, start)
	return file.Bytes()
}
