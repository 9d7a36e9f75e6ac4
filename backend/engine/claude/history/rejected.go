package history

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// refusingStatuses are those with which a service says that it will never take a request as it is.
var refusingStatuses = []int64{
	http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity,
}

// Rejected implements engine.Historian. It looks at the entries that no response has followed.
func (t *Transcripts) Rejected(ctx context.Context, transcript string) (*engine.Rejection, error) {
	file, size, err := openTranscript(transcript)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	whole, err := outline(ctx, io.NewSectionReader(file, 0, size), false)
	if err != nil {
		return nil, err
	}
	path := whole.path()
	unanswered := len(path)
	for unanswered > 0 && path[unanswered-1].response == "" {
		unanswered--
	}
	withFile := none
	refused := false
	at := unanswered
	err = visitEntries(ctx, io.NewSectionReader(file, 0, size), path[unanswered:], func(n node, read entry) error {
		if withFile == none && carriesFile(read) {
			withFile = at
		}
		if n.message {
			refused = slices.Contains(refusingStatuses, read["apiErrorStatus"].Int())
		}
		at++
		return nil
	})
	if err != nil || withFile == none || !refused {
		return nil, err
	}
	return rejectionFrom(path, withFile), nil
}

// rejectionFrom cuts a path ahead of the message or the response that brought in a file.
func rejectionFrom(path []node, withFile int) *engine.Rejection {
	cut := withFile
	for cut > 0 && !path[cut].beginsTurn() && path[cut].response == "" {
		cut--
	}
	response := path[cut].response
	if response != "" {
		cut = slices.IndexFunc(path, func(n node) bool { return n.response == response })
	}
	rejection := &engine.Rejection{ByTool: response != ""}
	for _, n := range path[:cut] {
		rejection.ResumeAt = n.id
		if n.message {
			rejection.Tip = n.id
		}
	}
	for _, n := range path[cut:] {
		if n.voice == typed {
			rejection.MessageIDs = append(rejection.MessageIDs, n.id)
		}
	}
	return rejection
}

// carriesFile reports whether an entry puts a picture or a document before the model: as an
// attachment, a tool's result or an @ mention.
func carriesFile(e entry) bool {
	kinds := wire.StringsOf(e.content().Get("#.type"))
	kinds = append(kinds, wire.StringsOf(e.content().Get("#.content.#.type|@flatten"))...)
	kinds = append(kinds, e["attachment"].Get("content.type").Str)
	return slices.ContainsFunc(kinds, func(kind string) bool { return kind == "image" || kind == "document" || kind == "pdf" })
}
