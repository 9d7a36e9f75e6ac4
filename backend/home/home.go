// Package home is the data folder: where it is, and which one app owns it.
package home

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

func usualFolder() string { return filepath.Join(xdg.DataHome, "asides") }

// Folder is $ASIDES_HOME, or else a folder in the platform's place for data.
func Folder() string {
	folder := cmp.Or(os.Getenv("ASIDES_HOME"), usualFolder())
	absolute, _ := filepath.Abs(folder) // It fails only if the working folder has been deleted.
	return cmp.Or(absolute, folder)
}

// ErrTaken is Claim's error when another app owns the folder.
var ErrTaken = errors.New("another Asides is using this data folder")

// Owner holds a data folder's lock. The system lets go of it however the app ends.
type Owner struct {
	folder  string
	lock    *flock.Flock
	watcher *fsnotify.Watcher
	work    fault.Group
}

func inbox(folder string) string { return filepath.Join(folder, "inbox") }

// Claim makes the folder, private to the user, and locks it.
func Claim(folder string) (*Owner, error) {
	makePrivate(folder)
	if err := os.MkdirAll(inbox(folder), 0o700); err != nil {
		return nil, unusable(err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, unusable(err)
	}
	if !locked {
		return nil, ErrTaken
	}
	return &Owner{folder: folder, lock: lock}, nil
}

func unusable(err error) error { return chat.Refuse("Asides can't use its data folder: %v.", err) }

// makePrivate closes a folder to other users, since the web view may have made the usual one open to
// all. Another folder that already holds things is left as it is.
func makePrivate(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return
	}
	if len(entries) == 0 || folder == usualFolder() {
		_ = os.Chmod(folder, 0o700) // The files in it are private either way.
	}
}

// requestSuffix marks a file in the inbox as completely written.
const requestSuffix = ".open"

// AskOwnerToOpen asks the folder's owner to come forward, and to open a project folder unless that is empty.
func AskOwnerToOpen(folder, project string) error {
	request := filepath.Join(inbox(folder), uuid.NewString())
	if err := os.WriteFile(request, []byte(project), 0o600); err != nil {
		return err
	}
	return os.Rename(request, request+requestSuffix)
}

// Listen calls open for each later launch, and for any that came while the app was starting.
func (o *Owner) Listen(open func(project string)) (err error) {
	o.watcher, err = fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := o.watcher.Add(inbox(o.folder)); err != nil {
		return err
	}
	o.work.Go("hear a later launch", func() {
		for more := true; more; {
			o.readInbox(open)
			select {
			case _, more = <-o.watcher.Events:
			case _, more = <-o.watcher.Errors:
			}
		}
	})
	return nil
}

func (o *Owner) readInbox(open func(project string)) {
	requests, _ := os.ReadDir(inbox(o.folder))
	for _, request := range requests {
		if !strings.HasSuffix(request.Name(), requestSuffix) {
			continue
		}
		path := filepath.Join(inbox(o.folder), request.Name())
		project, readErr := os.ReadFile(path)
		removeErr := os.Remove(path)
		if readErr == nil && removeErr == nil {
			open(string(project))
		}
	}
}

// StopListening stops listening, and waits for a call to open that is under way.
func (o *Owner) StopListening() {
	if o.watcher != nil {
		_ = o.watcher.Close()
		o.work.Wait()
	}
}

// Release lets go of the folder.
func (o *Owner) Release() { _ = o.lock.Close() }
