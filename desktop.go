package main

import (
	"context"
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/home"
)

// menuBar names the page's commands by their ids.
func menuBar(app *App) *menu.Menu {
	onMac := goruntime.GOOS == "darwin"
	bar := menu.NewMenu()
	act := func(work func()) menu.Callback {
		return func(*menu.CallbackData) {
			<-app.started
			work()
		}
	}
	add := func(to *menu.Menu, label, key, id string) {
		item := to.AddText(label, nil, act(func() { runtime.EventsEmit(app.ctx, string(chat.CommandEvent), id) }))
		// Elsewhere a menu takes its key from the page, and what is typed next would overtake the command.
		if key != "" && onMac {
			item.SetAccelerator(keys.CmdOrCtrl(key))
		}
	}
	if onMac {
		bar.Append(menu.AppMenu())
	}
	file := bar.AddSubmenu("File")
	add(file, "New Session…", "n", "new-session")
	add(file, "Open Folder…", "o", "open-folder")
	add(file, "Import Sessions…", "", "import")
	file.AddSeparator()
	add(file, "Settings…", ",", "settings")
	if onMac {
		bar.Append(menu.EditMenu())
	} else {
		file.AddSeparator()
		file.AddText("Quit", keys.CmdOrCtrl("q"), act(func() { runtime.Quit(app.ctx) }))
	}
	session := bar.AddSubmenu("Session")
	add(session, "Stop the Agent", ".", "stop")
	add(session, "Rename…", "", "rename")
	add(session, "Archive or Unarchive", "", "archive")
	add(session, "Delete…", "", "delete")
	goTo := bar.AddSubmenu("Go")
	add(goTo, "Search…", "k", "palette")
	add(goTo, "Next Session", "]", "next-session")
	add(goTo, "Previous Session", "[", "previous-session")
	add(goTo, "Message Box", "l", "compose")
	add(goTo, "What Needs Approval", "j", "prompt")
	if onMac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}

// place puts the window where it was, as far as the screen allows.
func place(ctx context.Context, window home.Window) {
	if !window.Placed || window.Maximised {
		return
	}
	screens, _ := runtime.ScreenGetAll(ctx) // With no screen to go by, the window stays centred.
	for _, screen := range screens {
		if screen.IsCurrent {
			window = window.Within(screen.Size.Width, screen.Size.Height)
			runtime.WindowSetSize(ctx, window.Width, window.Height)
			runtime.WindowSetPosition(ctx, window.X, window.Y)
		}
	}
}

// measure reads where the window is. One that fills the screen or is minimised keeps its ordinary place.
func measure(ctx context.Context, window home.Window) home.Window {
	window.Maximised = runtime.WindowIsMaximised(ctx)
	if runtime.WindowIsNormal(ctx) {
		window.Width, window.Height = runtime.WindowGetSize(ctx)
		window.X, window.Y = runtime.WindowGetPosition(ctx)
		window.Placed = true
	}
	return window
}

func comeForward(ctx context.Context) {
	runtime.WindowUnminimise(ctx)
	runtime.WindowShow(ctx)
}

// notify shows a desktop notification, a click on which opens its session. A desktop that shows none is no fault.
func notify(app *App, alert chat.Alert) {
	<-app.started
	app.setUpNotifications.Do(func() {
		_ = runtime.InitializeNotifications(app.ctx)
		_, _ = runtime.RequestNotificationAuthorization(app.ctx)
		runtime.OnNotificationResponse(app.ctx, func(result runtime.NotificationResult) {
			if result.Error == nil {
				app.connection.Events().Tell(chat.OpenEvent, chat.Event{SessionID: result.Response.ID})
				comeForward(app.ctx)
			}
		})
	})
	_ = runtime.SendNotification(app.ctx, runtime.NotificationOptions{ID: alert.SessionID, Title: alert.Title, Body: alert.Body})
}
