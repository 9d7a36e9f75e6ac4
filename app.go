package main

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/pkg/browser"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/api"
	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/export"
	"github.com/asides-app/asides/backend/fault"
)

// App is what Wails binds for the window's page: every call of the API, and the few below that need a desktop.
type App struct {
	*api.Calls
	connection *api.Connection

	// started closes when start-up has ended. ctx is set by then, and so is backend unless start-up failed.
	started  chan struct{}
	ctx      context.Context
	backend  *backend.Backend
	delivery fault.Group

	setUpNotifications sync.Once
	placeWindow        sync.Once
}

func newApp(about api.About) *App {
	connection := api.NewConnection(about)
	return &App{Calls: connection.Calls, connection: connection, started: make(chan struct{})}
}

// PickFolder shows the system's folder dialog. It returns nothing if the user cancels.
func (a *App) PickFolder() (folder string, err error) {
	err = a.connection.Do(func(*backend.Backend) (err error) {
		folder, err = runtime.OpenDirectoryDialog(a.ctx, runtime.OpenDialogOptions{Title: "Open a folder", CanCreateDirectories: true})
		return err
	})
	return folder, err
}

// OpenLink opens an http, https or mailto address outside the app.
func (a *App) OpenLink(address string) error {
	return a.connection.Do(func(*backend.Backend) error {
		link, err := url.Parse(address)
		if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, link.Scheme) {
			return chat.Refuse("Asides opens only web and email links.")
		}
		return browser.OpenURL(link.String())
	})
}

// AttachPath stores a file that was dropped on the window.
func (a *App) AttachPath(sessionID, path string) (attachment chat.Attachment, err error) {
	err = a.connection.Do(func(b *backend.Backend) (err error) {
		attachment, err = b.Attach(sessionID, func() (chat.File, error) { return attach.Read(path) })
		return err
	})
	return attachment, err
}

// ExportSession asks where to write a session, as "md" or "json", and returns that path. It returns
// nothing if the user cancels.
func (a *App) ExportSession(sessionID, format string, asides bool) (path string, err error) {
	options := export.Options{Format: export.Format(format), Asides: asides}
	err = a.connection.Do(func(b *backend.Backend) error {
		session, err := b.Feed.Session(sessionID)
		if err != nil {
			return err
		}
		path, err = runtime.SaveFileDialog(a.ctx, runtime.SaveDialogOptions{
			Title: "Export session", DefaultFilename: export.FileName(session, options.Format), CanCreateDirectories: true,
		})
		if path == "" || err != nil {
			return err
		}
		return b.Export(sessionID, options, path)
	})
	return path, err
}

// Shapes is never called. It makes the bindings declare the type of events.
func (a *App) Shapes(chat.Event) {}

// enumMember is the form in which Wails takes a member of an enum for the bindings.
type enumMember struct {
	Value  chat.EventName
	TSName string
}

// eventNames makes the bindings declare the names of events.
func eventNames() []enumMember {
	asIdentifier := strings.NewReplacer(":", "_", "-", "_")
	var members []enumMember
	for _, name := range chat.EventNames {
		members = append(members, enumMember{Value: name, TSName: asIdentifier.Replace(string(name))})
	}
	return members
}

// formatError gives an error to the page as JSON, since Wails passes on only a string.
func formatError(err error) any {
	data, _ := json.Marshal(chat.ReportError(err)) // Strings and finite numbers always encode.
	return string(data)
}
