package session

import (
	"context"
	"sync"
	"time"

	"github.com/asides-app/asides/backend/engine"
)

// fileSearch keeps one finder while the user completes file names. It is not the main process, which
// would have to run the user's hooks and MCP servers for the sake of a name.
type fileSearch struct {
	mu     sync.Mutex
	folder string
	finder engine.FileFinder
	idle   *time.Timer
}

const finderLife = 30 * time.Second

// SuggestFiles completes the name of a file in a session's folder. Some engines have none to offer.
func (all *Threads) SuggestFiles(id, query string) ([]string, error) {
	session, ready, err := all.Accounts.For(all.Feed.Session(id))
	suggester, able := ready.Engine.(engine.FileSuggester)
	if err != nil || !able {
		return []string{}, err
	}
	ctx, cancel := context.WithTimeout(all.ctx, 20*time.Second)
	defer cancel()
	search := &all.files
	search.mu.Lock()
	defer search.mu.Unlock()
	if search.folder != session.Project {
		search.end()
		finder, err := suggester.FindFiles(ctx, session.Project)
		if err != nil {
			return nil, err
		}
		search.folder = session.Project
		search.finder = finder
		search.idle = time.AfterFunc(finderLife, search.close)
	}
	search.idle.Reset(finderLife)
	found, err := search.finder.Suggest(ctx, query)
	if err != nil {
		search.end()
	}
	return append([]string{}, found...), err
}

func (s *fileSearch) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end()
}

func (s *fileSearch) end() {
	if s.finder != nil {
		s.idle.Stop()
		s.finder.Close(true)
		s.folder = ""
		s.finder = nil
	}
}
