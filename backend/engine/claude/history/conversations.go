package history

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
	"github.com/asides-app/asides/backend/fault"
)

// Conversations implements engine.Historian.
func (t *Transcripts) Conversations(ctx context.Context) ([]chat.Conversation, error) {
	return t.describeAll(ctx, "*")
}

// Conversation implements engine.Historian.
func (t *Transcripts) Conversation(id string) (chat.Conversation, error) {
	gone := chat.Refuse("Claude Code no longer has that session. It deletes old ones after a while.")
	if uuid.Validate(id) != nil {
		return chat.Conversation{}, gone
	}
	found, err := t.describeAll(context.Background(), id)
	if len(found) == 0 {
		return chat.Conversation{}, cmp.Or[error](err, gone)
	}
	return found[0], nil
}

func (t *Transcripts) describeAll(ctx context.Context, pattern string) ([]chat.Conversation, error) {
	projects := filepath.Join(ConfigFolder(t.Host), "projects")
	if _, err := os.ReadDir(projects); err != nil && !os.IsNotExist(err) {
		return nil, chat.Refuse("Asides can't read Claude Code's sessions: %v.", err)
	}
	paths := Glob(projects, "*/"+pattern+".jsonl")
	found := make([]chat.Conversation, len(paths))
	var readers errgroup.Group
	readers.SetLimit(min(4, runtime.NumCPU()))
	for i, path := range paths {
		readers.Go(func() error {
			return fault.Catch(func() error {
				if ctx.Err() == nil {
					found[i] = describe(path)
				}
				return ctx.Err()
			})
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b chat.Conversation) int {
		return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(a.ID, b.ID))
	})
	// A conversation that has moved to another folder can leave an older copy behind.
	listed := map[string]bool{"": true}
	return slices.DeleteFunc(found, func(c chat.Conversation) bool {
		defer func() { listed[c.ID] = true }()
		return listed[c.ID]
	}), nil
}

// tailBytes is how near the end of a transcript the CLI keeps a copy of its title.
const tailBytes = 64 << 10

// describe reads only the two ends of a transcript. It returns nothing for a file with no conversation in it.
func describe(path string) chat.Conversation {
	id := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || uuid.Validate(id) != nil {
		return chat.Conversation{}
	}
	file, err := os.Open(path)
	if err != nil {
		return chat.Conversation{}
	}
	defer file.Close()
	var about labels
	// What could be read before an error still describes the conversation.
	_ = engine.ReadLines(file, maxEntryBytes, about.head)
	_ = engine.ReadLines(io.NewSectionReader(file, max(0, info.Size()-tailBytes), tailBytes), tailBytes, about.tail)
	if about.prompt == "" || !filepath.IsAbs(about.folder) {
		return chat.Conversation{}
	}
	title := cmp.Or(about.named, about.generated)
	if title == "" {
		title = cmp.Or(about.ownSummary(io.NewSectionReader(file, 0, info.Size())), about.prompt)
	}
	return chat.Conversation{
		ID: id, Title: chat.Headline(title, 120), Folder: strings.Clone(about.folder),
		UpdatedAt: info.ModTime().UnixMilli(), Bytes: info.Size(),
	}
}

// labels are what a transcript says about itself. The folder is read from it, since the name of the
// folder that holds it has lost all but the ASCII letters and digits.
type labels struct {
	folder, named, generated, prompt string
	// command is the first that the user ran. It is the title only if the model answered it.
	command string
	// summaries are the titles that older versions stored, oldest first.
	summaries []summary
}

type summary struct{ text, leafID string }

// ownSummary is the newest summary of an entry in this transcript. The CLI also stored those of other sessions in it.
func (l *labels) ownSummary(transcript io.Reader) string {
	if len(l.summaries) == 0 {
		return ""
	}
	byLeaf := map[string]int{}
	for at, each := range l.summaries {
		byLeaf[each.leafID] = at
	}
	newest := none
	_ = engine.ReadLines(transcript, maxEntryBytes, func(line []byte, _ bool) error {
		if at, ok := byLeaf[gjson.GetBytes(line, "uuid").Str]; ok {
			newest = max(newest, at)
		}
		return nil
	})
	if newest == none {
		return ""
	}
	return l.summaries[newest].text
}

func (l *labels) head(line []byte, cut bool) error {
	e := entryOf(line, cut)
	l.folder = cmp.Or(l.folder, e["cwd"].Str)
	l.readLabel(e)
	if e.isResponse() && !e["isSidechain"].Bool() {
		l.prompt = cmp.Or(l.command, "Untitled session")
	} else if e.is("user") && !e["isSidechain"].Bool() {
		who, text := e.said()
		if who == typed && e.isLocalCommand() {
			l.command = text
		} else if who == typed {
			l.prompt = strings.TrimSpace(text)
		}
	}
	if l.prompt != "" {
		return io.EOF
	}
	return nil
}

func (l *labels) tail(line []byte, cut bool) error {
	if len(line) < 4096 && bytes.HasPrefix(line, []byte(`{"type":"`)) && !bytes.HasPrefix(line, []byte(`{"type":"api-`)) {
		l.readLabel(entryOf(line, cut))
	}
	return nil
}

func (l *labels) readLabel(e entry) {
	switch e["type"].Str {
	case "custom-title":
		l.named = e["customTitle"].Str
	case "ai-title":
		l.generated = e["aiTitle"].Str
	case "summary":
		// The CLI stored the error in place of a summary that it failed to get.
		if text := e["summary"].Str; !wire.HasAnyPrefix(text, "API Error", "Invalid API key") {
			l.summaries = append(l.summaries, summary{text, e["leafUuid"].Str})
		}
	case "relocated":
		l.folder = cmp.Or(e["relocatedCwd"].Str, l.folder)
	}
}

// OpenElsewhere implements engine.Historian. Each running CLI keeps a file that names its
// conversation, and one that was killed leaves it behind.
func (t *Transcripts) OpenElsewhere(conversationID string) bool {
	for _, path := range Glob(ConfigFolder(t.Host), "sessions/*.json") {
		data, _ := os.ReadFile(path) // It goes when its CLI ends.
		about := gjson.ParseBytes(data)
		if about.Get("sessionId").Str == conversationID &&
			t.Host.Foreign(int32(about.Get("pid").Int()), time.UnixMilli(about.Get("startedAt").Int())) {
			return true
		}
	}
	return false
}
