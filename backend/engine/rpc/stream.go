package rpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// stream frames messages as lines. It passes over those that are no message, since programs and
// their plugins print other things too.
type stream struct {
	writer io.Writer
	next   func() ([]byte, bool)
	stop   func()
	// err is why reading stopped short of the end.
	err error
}

func newStream(program io.ReadWriter) *stream {
	s := &stream{writer: program}
	s.next, s.stop = iter.Pull(func(yield func([]byte) bool) {
		s.err = engine.ReadLines(program, engine.MaxLineBytes, func(line []byte, cut bool) error {
			// What was lost may be a request, for whose answer the agent would wait for ever.
			if cut {
				return fmt.Errorf("the agent sent a message of more than %s", chat.Size(engine.MaxLineBytes))
			}
			if !yield(line) {
				return errors.New("the connection was closed")
			}
			return nil
		})
	})
	return s
}

func (s *stream) ReadObject(into any) error {
	for {
		line, ok := s.next()
		if !ok {
			return io.EOF
		}
		if line[0] == '{' && json.Unmarshal(line, into) == nil {
			return nil
		}
		reflect.ValueOf(into).Elem().SetZero()
	}
}

func (s *stream) WriteObject(message any) error { return json.NewEncoder(s.writer).Encode(message) }

func (s *stream) Close() error {
	s.stop()
	return nil
}
