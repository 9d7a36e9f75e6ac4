package aside

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// mention is a file that a question names with @. The app attaches it, not the engine, so that what is
// sent is what was priced, and so that it comes after the cache mark.
type mention struct {
	path string
	// from and to number the lines that are wanted; 0 for all.
	from, to int
	file     chat.File
}

// A larger text file, a PDF or a folder is left for the model to read with its tools, under the meter.
const mentionedTextBytes = 256 << 10

// mostMentions bounds the files that are looked for.
const mostMentions = 200

var (
	mentionPattern = regexp.MustCompile(`(?:^|[\s(])@(?:"([^"\n]+)"|(\S+))`)
	linesPattern   = regexp.MustCompile(`^(.+)#L(\d+)(?:-L?(\d+))?$`)
)

// mentionsIn reads the files that a question mentions, each once.
func mentionsIn(text, folder, home string) (mentions []mention) {
	for _, found := range mentionPattern.FindAllStringSubmatch(text, mostMentions) {
		name := found[1] + found[2]
		m, ok := readMention(name, folder, home)
		if bare := strings.TrimRight(name, ".,;:!?)'"); !ok && bare != name {
			m, ok = readMention(bare, folder, home)
		}
		same := func(other mention) bool { return other.path == m.path && other.from == m.from && other.to == m.to }
		if ok && !slices.ContainsFunc(mentions, same) {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

func readMention(name, folder, home string) (m mention, ok bool) {
	m.path = name
	if lines := linesPattern.FindStringSubmatch(name); lines != nil {
		m.path = lines[1]
		m.from, _ = strconv.Atoi(lines[2]) // A number that is too long comes out as the largest.
		m.to, _ = strconv.Atoi(lines[3])
		m.to = max(m.from, m.to)
	}
	if rest, inHome := strings.CutPrefix(m.path, "~/"); inHome {
		m.path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(m.path) {
		m.path = filepath.Join(folder, m.path)
	}
	info, err := os.Stat(m.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > chat.MaxAttachmentBytes {
		return m, false
	}
	data, err := os.ReadFile(m.path)
	if err != nil {
		return m, false
	}
	m.file, ok = m.fileOf(name, data)
	return m, ok
}

// fileOf makes the attachment from the file's content.
func (m mention) fileOf(name string, data []byte) (chat.File, bool) {
	if recorded, isMedia := attach.Recorded(name, data); isMedia && !recorded.IsImage() {
		return chat.File{}, false
	}
	file, err := attach.New(name, data)
	if err == nil && m.to > 0 && !file.IsImage() {
		lines := slices.Collect(strings.Lines(string(file.Data)))
		wanted := lines[min(max(m.from, 1)-1, len(lines)):min(m.to, len(lines))]
		file, err = attach.New(name, []byte(strings.Join(wanted, "")))
	}
	return file, err == nil && (file.IsImage() || file.Size <= mentionedTextBytes)
}

// mentionedFiles reads the mentioned files again through a fork, which has the session's permissions and
// may see an earlier aside's changes. One that it may not read, or that has outgrown its price, is left out.
func mentionedFiles(ctx context.Context, fork engine.Fork, mentions []mention) (files []chat.File) {
	const growth = 1000
	for _, m := range mentions {
		data, err := fork.ReadFile(ctx, m.path, chat.MaxAttachmentBytes)
		if err != nil {
			continue
		}
		if file, ok := m.fileOf(m.file.Name, data); ok && file.Tokens <= m.file.Tokens+growth {
			files = append(files, file)
		}
	}
	return files
}
