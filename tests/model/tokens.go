package model

import (
	"bytes"
	"encoding/base64"
	"image"
	_ "image/gif" // The formats that the API takes.
	_ "image/jpeg"
	_ "image/png"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// tokenizer cuts text into word pieces. It shares nothing with the product's estimate, which goes by length.
type tokenizer struct {
	// piece is the most characters of one kind that a token holds.
	piece int

	count int
	kind  characterKind
	run   int
}

type characterKind int

const (
	space characterKind = iota
	alphanumeric
	punctuation
)

// coarse matches the models whose tokens are longer: Claude before 4.7, and other makers'.
var coarse = regexp.MustCompile(`^[^c]|claude-(3-|\w+-4(-[0-6])?($|[-@]20|\[))`)

func tokenizerOf(model string) *tokenizer {
	if coarse.MatchString(model) {
		return &tokenizer{piece: 5}
	}
	return &tokenizer{piece: 3}
}

func (t *tokenizer) add(text string) {
	for _, character := range text {
		kind := punctuation
		switch {
		case character > unicode.MaxASCII:
			t.count++
			continue
		case character == ' ':
			kind = space
		case unicode.IsLetter(character), unicode.IsDigit(character):
			kind = alphanumeric
		}
		if kind != t.kind {
			t.kind, t.run = kind, 0
		}
		// A single space is part of the word after it.
		beginsToken := t.run%t.piece == 0 && (kind != space || t.run > 0)
		if beginsToken {
			t.count++
		}
		t.run++
	}
}

// Tokens is what a model is billed for a text.
func Tokens(model, text string) int {
	t := tokenizerOf(model)
	t.add(text)
	return t.count
}

// blockTokens is what a model is billed for a block of a request.
func blockTokens(model string, block gjson.Result) (tokens int) {
	if text, ok := textOf(block); ok {
		return Tokens(model, text)
	}
	data := func() []byte {
		decoded, _ := base64.StdEncoding.DecodeString(block.Get("source.data").Str)
		return decoded
	}
	switch block.Get("type").Str {
	case "image":
		return pictureTokens(data())
	case "document":
		return pageTokens * max(1, len(pdfPage.FindAll(data(), -1)))
	case "thinking":
		hidden, _ := strconv.Atoi(strings.TrimPrefix(block.Get("signature").Str, signature))
		return hidden + Tokens(model, block.Get("thinking").Str)
	case "tool_use":
		return Tokens(model, block.Get("input").Raw)
	case "tool_result":
		const wrapping = 30
		for _, inner := range block.Get("content").Array() {
			tokens += blockTokens(model, inner)
		}
		return wrapping + tokens
	}
	return Tokens(model, block.Raw)
}

// signature begins a thinking block's signature. The rest is the number of hidden tokens, which a later request pays for again.
const signature = "scripted"

const pageTokens = 2300

var pdfPage = regexp.MustCompile(`/Type\s*/Page\b`)

// pictureTokens counts the squares of 28 pixels that cover a picture.
func pictureTokens(data []byte) int {
	const square, most = 28, 4784
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return most
	}
	columns := (size.Width + square - 1) / square
	rows := (size.Height + square - 1) / square
	return min(most, columns*rows)
}
