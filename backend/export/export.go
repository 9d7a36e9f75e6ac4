// Package export writes a session to a file, a batch of rows at a time.
package export

import (
	"bufio"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/store"
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	JSON     Format = "json"
)

// Options say what to write.
type Options struct {
	Format Format
	Asides bool
}

var unfitForName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// FileName suggests a name that every system takes.
func FileName(session chat.Session, format Format) string {
	name := strings.Trim(unfitForName.ReplaceAllString(strings.ToLower(chat.Clip(session.Title, 80)), "-"), "-")
	return cmp.Or(name, "session") + "-" + time.UnixMilli(session.UpdatedAt).Format(time.DateOnly) + "." + string(format)
}

// walker hands over the rows to export, oldest first.
type walker func(visit func(chat.Message) error) error

// Write makes a file that only the user can read. It takes its name once it is whole, so a failure
// leaves an earlier file of that name as it was.
func Write(db *store.Store, session chat.Session, options Options, path string) (err error) {
	if options.Format != Markdown && options.Format != JSON {
		return chat.Refuse("A session can be exported as Markdown or as JSON.")
	}
	defer func() {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = unwritten(path, failure.Err)
		} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
			err = unwritten(path, failure.Err)
		}
	}()
	file, err := os.CreateTemp(filepath.Dir(path), ".asides-export-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	// The writer keeps its first error for Flush.
	out := bufio.NewWriterSize(file, 256<<10)
	walk := func(visit func(chat.Message) error) error {
		return db.Walk(session.ID, func(batch []chat.Message) error {
			for _, row := range slices.DeleteFunc(batch, func(row chat.Message) bool { return row.SidechainGroupID != "" && !options.Asides }) {
				if err := visit(row); err != nil {
					return err
				}
			}
			return out.Flush()
		})
	}
	if options.Format == JSON {
		err = writeJSON(out, db, session, options.Asides, walk)
	} else {
		err = writeMarkdown(out, db, session, walk)
	}
	if err := errors.Join(err, out.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func unwritten(path string, cause error) error {
	return chat.Refuse("Asides can't write %s: %v. Nothing was exported.", path, cause)
}

func instant(millis int64) string {
	return time.UnixMilli(millis).UTC().Format("2006-01-02T15:04:05.000Z")
}
