package imports

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/fault"
)

// A batch is one transaction, for which every other write waits.
const (
	batchRows  = 300
	batchBytes = 512 << 10
)

// copier stores the rows of one reading of a transcript.
type copier struct {
	Config
	sessionID string
	firstAt   int64
	// batch holds the rows that are not on their way yet, and bulk says that others have gone before.
	batch
	bulk bool
}

type batch struct {
	rows  []*chat.Message
	files []chat.File
	bytes int
}

func newCopier(config Config, sessionID string) *copier {
	return &copier{Config: config, sessionID: sessionID}
}

// localID gives a row the same id at every reading, and another in each session.
func (c *copier) localID(id string) string {
	if id == "" {
		return ""
	}
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(c.sessionID+id)).String()
}

func (c *copier) sourceOf(entryID string) (engine.TurnSource, error) {
	if has, err := c.Store.HasTurn(c.sessionID, entryID); has || err != nil {
		return engine.RanHere, err
	}
	if has, err := c.Store.HasTurn(c.sessionID, c.localID(entryID)); has || err != nil {
		return engine.Copied, err
	}
	return engine.Missing, nil
}

// supersede marks the turns that some entries begin, whether they ran here or were copied.
func (c *copier) supersede(entryIDs []string) error {
	var turnIDs []string
	for _, id := range entryIDs {
		turnIDs = append(turnIDs, id, c.localID(id))
	}
	return c.Store.SupersedeTurns(c.sessionID, turnIDs)
}

// copy stores each full batch while the next is read. The last is left for save or show.
func (c *copier) copy(ctx context.Context, historian engine.Historian, reading engine.Reading) (result engine.ReadResult, err error) {
	writer, ctx := errgroup.WithContext(ctx)
	writer.SetLimit(1)
	reading.Row = func(row chat.Message, files []chat.File) error {
		c.add(row, files)
		if len(c.rows) >= batchRows || c.bytes >= batchBytes {
			full := c.batch
			c.batch = batch{}
			c.bulk = true
			writer.Go(func() error {
				// After a batch has failed, a later one would leave a hole that no reading looks for.
				if ctx.Err() != nil {
					return ctx.Err()
				}
				return fault.Catch(func() error { return c.store(full, c.Store.SaveUnindexed) })
			})
		}
		return ctx.Err()
	}
	err = fault.Catch(func() (err error) {
		result, err = historian.ReadNew(ctx, reading)
		return err
	})
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		err = chat.Refuse("Asides can't read %s: %v.", unread.Path, unread.Err)
	}
	return result, cmp.Or(writer.Wait(), err)
}

func (c *copier) add(row chat.Message, files []chat.File) {
	row.SessionID = c.sessionID
	row.ID = c.localID(row.ID)
	row.TurnAnchor = row.TurnID
	row.TurnID = c.localID(row.TurnID)
	row.ParentID = c.localID(row.ParentID)
	for _, file := range files {
		file.ID = c.localID(file.ID)
		row.Attachments = append(row.Attachments, file.Attachment)
		c.files = append(c.files, file)
		c.bytes += file.Size
	}
	c.bytes += len(row.Text)
	if row.Tool != nil {
		c.bytes += len(row.Tool.Input) + len(row.Tool.Output)
		for _, edit := range row.Tool.Edits {
			c.bytes += len(edit.Old) + len(edit.New) + len(edit.Patch)
		}
	}
	c.rows = append(c.rows, &row)
	c.firstAt = cmp.Or(c.firstAt, row.CreatedAt)
}

func (c *copier) store(b batch, save func(...*chat.Message) error) error {
	if err := c.Store.RestoreFiles(c.sessionID, b.files); err != nil {
		return err
	}
	return save(b.rows...)
}

// save stores the last batch, which can be searched at once.
func (c *copier) save() error { return c.store(c.batch, c.Store.SaveMessages) }

// show is save for a session that the window may have open. A few rows arrive as a turn's do, which
// leaves the view where it is.
func (c *copier) show() error {
	if c.bulk {
		defer c.Feed.Announce(chat.ReloadEvent, chat.Event{SessionID: c.sessionID})
		return c.save()
	}
	err := c.Store.RestoreFiles(c.sessionID, c.files)
	for i := 0; err == nil && i < len(c.rows); i++ {
		err = c.Feed.Add(c.rows[i])
	}
	return err
}
