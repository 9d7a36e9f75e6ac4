// Asides is a desktop app for working with coding agents, in which a side question gets a
// full-context answer and leaves no mark on the main conversation.
package main

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/command"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/home"
)

//go:embed all:frontend/dist
var assets embed.FS

// The linker sets these. Only the demo has a banner.
var version, banner = "0.1.0", ""

func main() {
	if (command.Program{Version: version, Data: home.Folder(), Open: openWindow}).Root().Execute() != nil {
		os.Exit(1)
	}
}

// openWindow runs the app, or hands the project folder to the one that is already running.
func openWindow(project string) error {
	app := &App{ready: make(chan struct{})}
	folder := home.Folder()
	var owner *home.Owner
	// Generating the bindings runs main, and must not touch the user's data.
	if !generatingBindings {
		if owner, app.failure = home.Claim(folder); errors.Is(app.failure, home.ErrTaken) {
			return home.Hand(folder, project)
		}
	}
	page, err := fs.Sub(assets, "frontend/dist")
	if err != nil {
		return err
	}
	return wails.Run(&options.App{
		Title: "Asides", Width: 1180, Height: 780, MinWidth: 380, MinHeight: 480,
		AssetServer:    &assetserver.Options{Assets: page, Handler: app.attachments()},
		DragAndDrop:    &options.DragAndDrop{EnableFileDrop: true},
		Linux:          &linux.Options{ProgramName: "asides", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Bind:           []any{app},
		ErrorFormatter: formatError,
		// Wails logs the arguments of a call, which are the user's words.
		LogLevel: logger.ERROR, LogLevelProduction: logger.ERROR,
		EnableDefaultContextMenu: true,
		OnStartup: func(ctx context.Context) {
			defer close(app.ready)
			if app.ctx = ctx; app.failure == nil {
				app.failure = fault.Catch(func() error { return start(app, owner, folder, project) })
			}
		},
		OnShutdown: func(context.Context) {
			if <-app.ready; app.backend != nil {
				owner.Deafen()
				app.backend.Close()
				owner.Release()
			}
		},
	})
}

func start(app *App, owner *home.Owner, folder, project string) (err error) {
	ctx := app.ctx
	app.backend, err = backend.Open(backend.Options{Folder: folder, Environ: os.Environ(), Outlet: feed.Outlet{
		Emit:   func(name string, event chat.Event) { runtime.EventsEmit(ctx, name, event) },
		Notify: func(alert chat.Alert) { go fault.Guard("notify", func() { notify(app, alert) }) },
	}})
	if err != nil {
		return err
	}
	if project != "" {
		app.backend.Launch(project)
	}
	fault.Note("listen for a later launch", owner.Listen(func(project string) {
		if project != "" {
			app.backend.Launch(project)
		}
		comeForward(ctx)
	}))
	return nil
}

func comeForward(ctx context.Context) {
	runtime.WindowUnminimise(ctx)
	runtime.WindowShow(ctx)
}

// notify shows a desktop notification, a click on which opens its session. A desktop that shows none is no fault.
func notify(app *App, alert chat.Alert) {
	app.notifying.Do(func() {
		_ = runtime.InitializeNotifications(app.ctx)
		_, _ = runtime.RequestNotificationAuthorization(app.ctx)
		runtime.OnNotificationResponse(app.ctx, func(result runtime.NotificationResult) {
			if result.Error == nil {
				app.backend.Feed.Announce(chat.OpenEvent, chat.Event{SessionID: result.Response.ID})
				comeForward(app.ctx)
			}
		})
	})
	_ = runtime.SendNotification(app.ctx, runtime.NotificationOptions{ID: alert.SessionID, Title: alert.Title, Body: alert.Body})
}
