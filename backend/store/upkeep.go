package store

import (
	"context"
	"time"

	"github.com/asides-app/asides/backend/fault"
)

// upkeep is the store's background work: indexing rows that came in bulk, and erasing. Close stops
// it, and the next StartUpkeep takes up what is left.
type upkeep struct {
	ctx  context.Context
	stop context.CancelFunc
	work fault.Group
	// indexDue fires once the rows of a bulk write have stopped coming.
	indexDue *time.Timer
}

func newUpkeep() *upkeep {
	ctx, stop := context.WithCancel(context.Background())
	return &upkeep{ctx: ctx, stop: stop, indexDue: time.NewTimer(0)}
}

// StartUpkeep finishes, in the background, the erasing and indexing that the last run left undone, and
// keeps the search index up to date from then on. It must come before any import begins.
func (s *Store) StartUpkeep(report func(action string, err error)) {
	unfinished, err := s.HiddenSessions()
	report("list hidden sessions", err)
	for _, id := range unfinished {
		s.EraseSessionSoon(id)
	}
	s.eraseInBackground(s.purge)
	s.upkeep.work.Go("index imported messages", func() { s.keepIndexed(report) })
}

func (s *Store) keepIndexed(report func(action string, err error)) {
	ctx := s.upkeep.ctx
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.upkeep.indexDue.C:
		}
		err := s.indexBacklog(ctx)
		if ctx.Err() == nil {
			report("index imported messages", err)
		}
	}
}

// indexSoon follows each bulk write. Indexing waits for a pause, so that it does not slow an import down.
func (s *Store) indexSoon() {
	const pause = 250 * time.Millisecond
	s.upkeep.indexDue.Reset(pause)
}

// EraseSessionSoon is EraseSession in the background, for a hidden session.
func (s *Store) EraseSessionSoon(id string) {
	s.eraseInBackground(func(ctx context.Context) error { return s.EraseSession(ctx, id) })
}

func (s *Store) eraseInBackground(erase func(context.Context) error) {
	const action = "erase what was deleted"
	ctx := s.upkeep.ctx
	s.upkeep.work.Go(action, func() {
		err := erase(ctx)
		if ctx.Err() == nil {
			fault.Note(action, err)
		}
	})
}
