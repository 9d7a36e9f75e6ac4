package attach

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	_ "image/gif" // Registers the format with package image.
	"image/jpeg"
	_ "image/png" // Likewise.
	"io"
	"slices"

	"github.com/gabriel-vasile/mimetype"
	_ "golang.org/x/image/webp" // Likewise.

	"github.com/asides-app/asides/backend/chat"
)

const (
	// longestSide is the size, in pixels, to which Claude Code scales a larger picture down.
	longestSide = 2000
	// patchSide is the side of the square of pixels that costs one token.
	patchSide = 28
	// maxPictureTokens is the most that a picture costs. Claude Code scales it down further to fit.
	maxPictureTokens = 4784
	// maxMegapixels bounds the memory that checking a picture takes.
	maxMegapixels = 120
)

var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// pictureType is the media type of a picture that models take, and empty for anything else.
func pictureType(data []byte) string {
	// An animated PNG has a type of its own, whose parent is PNG.
	for kind := mimetype.Detect(data); kind != nil; kind = kind.Parent() {
		if slices.Contains(pictureTypes, kind.String()) {
			return kind.String()
		}
	}
	return ""
}

func newPicture(name, mediaType string, data []byte) (chat.File, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if size.Width*size.Height > maxMegapixels*1_000_000 {
		return chat.File{}, chat.Refuse("%s is %d by %d pixels, and the limit is %d megapixels. Scale it down or crop it.",
			name, size.Width, size.Height, maxMegapixels)
	}
	if err == nil {
		err = checkWhole(format, data)
	}
	if _, rareKind := errors.AsType[jpeg.UnsupportedError](err); err != nil && !rareKind {
		return chat.File{}, chat.Refuse("%s is a picture that is damaged or cut off (%v). Save or download it again.", name, err)
	}
	return newFile(name, mediaType, data, pictureTokens(data)), nil
}

// checkWhole returns an error if a picture's data is damaged or ends early.
func checkWhole(format string, data []byte) error {
	if format != "webp" {
		_, _, err := image.Decode(bytes.NewReader(data))
		return err
	}
	// The decoder takes no animation, so a WebP is held to the length that its header states.
	const headerBytes = 8
	if stated := binary.LittleEndian.Uint32(data[4:headerBytes]); int(stated) > len(data)-headerBytes {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// pictureTokens prices a picture whose size can't be read at the most that one can cost.
func pictureTokens(data []byte) int {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return maxPictureTokens
	}
	long := max(size.Width, size.Height)
	short := min(size.Width, size.Height)
	for scaledLong := min(long, longestSide); ; scaledLong-- {
		scaledShort := max(1, (short*scaledLong+long/2)/max(1, long))
		if tokens := patches(scaledLong) * patches(scaledShort); tokens <= maxPictureTokens {
			return tokens
		}
	}
}

func patches(pixels int) int { return (pixels + patchSide - 1) / patchSide }
