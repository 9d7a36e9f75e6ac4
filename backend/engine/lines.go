package engine

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// MaxLineBytes is the longest line that is taken from an engine.
const MaxLineBytes = 96_000_000

// ReadLines visits each line that is not blank, and the unfinished last one, until the reader ends
// or visit fails. Of a line over the limit, visit gets the start, with cut set. The bytes are
// valid only during the call.
func ReadLines(r io.Reader, limit int, visit func(line []byte, cut bool) error) error {
	reader := bufio.NewReaderSize(r, 64<<10)
	var long []byte
	cut := false
	for {
		line, err := reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		if unfinished || long != nil {
			cut = cut || len(long)+len(line) > limit
			if !cut {
				long = append(long, line...)
			}
			if unfinished {
				continue
			}
			line = long
			long = nil
		}
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			if err := visit(line, cut); err != nil {
				return err
			}
		}
		cut = false
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
