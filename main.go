// Asides is a desktop app for working with coding agents, in which a side question gets a
// full-context answer and leaves no mark on the main conversation.
package main

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/api"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/command"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/home"
)

var (
	//go:embed all:frontend/dist
	assets embed.FS
	//go:embed build/linux/asides.png
	icon []byte
	//go:embed wails.json
	manifest string

	version = gjson.Get(manifest, "info.productVersion").Str
	// userEnviron is what the agents inherit. The app adds to its own.
	userEnviron = os.Environ()
	// The linker sets banner, for the demo.
	banner string
)

const optimiserVariable = "JSC_useDFGJIT"

func main() {
	program := command.Program{Version: version, Data: home.Folder(), Open: openWindow}
	if err := program.Root().Execute(); err != nil {
		os.Exit(1)
	}
}

// openWindow runs the app, or hands the project folder to the one that is already running.
func openWindow(project string) error {
	folder := home.Folder()
	app := newApp(api.About{Version: version, Banner: banner, DataFolder: folder})
	var owner *home.Owner
	var claimErr error
	// Generating the bindings runs main, and must not touch the user's data.
	if !generatingBindings {
		owner, claimErr = home.Claim(folder)
	}
	if errors.Is(claimErr, home.ErrTaken) {
		return home.AskOwnerToOpen(folder, project)
	}
	if owner != nil {
		fault.OpenLog(folder, version)
		defer fault.CloseLog()
		defer owner.Release()
	}
	page, err := fs.Sub(assets, "frontend/dist")
	if err != nil {
		return err
	}
	// WebKitGTK draws without the GPU here, and would still spend time and memory probing it.
	_ = os.Setenv("WEBKIT_DISABLE_DMABUF_RENDERER", "1")
	// Its optimising compilers gain this page little, and take memory and a core that the agents need.
	_ = os.Setenv(optimiserVariable, "0")
	window := home.LastWindow(folder)
	state := options.Normal
	if window.Maximised {
		state = options.Maximised
	}
	return run(&options.App{
		Title: "Asides", Width: window.Width, Height: window.Height, WindowStartState: state,
		MinWidth: home.MinWidth, MinHeight: home.MinHeight, Menu: menuBar(app), EnableDefaultContextMenu: true,
		AssetServer: &assetserver.Options{Assets: page, Handler: app.connection.Handler()},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		Linux:       &linux.Options{ProgramName: "asides", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:         &mac.Options{About: &mac.AboutInfo{Title: "Asides " + version, Icon: icon}},
		Bind:        []any{app}, EnumBind: []any{eventNames()}, ErrorFormatter: formatError,
		Logger: quietLogger{}, LogLevel: logger.ERROR, LogLevelProduction: logger.ERROR,
		OnStartup: func(ctx context.Context) {
			defer close(app.started)
			app.ctx = ctx
			err := claimErr
			if err == nil {
				err = fault.Catch(func() error { return app.openBackend(owner, folder, project) })
				fault.Note("start", err)
			}
			if err != nil {
				app.connection.Fail(err)
				return
			}
			app.connectWindow()
		},
		OnDomReady: func(ctx context.Context) {
			_ = os.Unsetenv(optimiserVariable) // A browser that a link opens must not inherit it.
			app.placeWindow.Do(func() { place(ctx, window) })
		},
		OnBeforeClose: func(ctx context.Context) bool {
			fault.Note("remember the window", measure(ctx, window).Save(folder))
			return false
		},
		OnShutdown: func(context.Context) {
			<-app.started
			if app.backend != nil {
				owner.StopListening()
				app.close()
			}
		},
	})
}

// run gives a sentence for the panic with which Wails meets a missing display.
func run(app *options.App) error {
	err := fault.Catch(func() error { return wails.Run(app) })
	if err != nil && strings.Contains(err.Error(), "failed to init GTK") {
		return chat.Refuse("there is no display to open a window on. See `asides --help` for the commands that need none.")
	}
	fault.Note("open the window", err)
	return err
}

// openBackend also opens the project folder of this launch, and of every later one.
func (a *App) openBackend(owner *home.Owner, folder, project string) error {
	opened, err := backend.Open(backend.Options{
		Folder:  folder,
		Environ: userEnviron,
		Notify:  func(alert chat.Alert) { go fault.Recover("notify", func() { notify(a, alert) }) },
	})
	if err != nil {
		return err
	}
	if project != "" {
		opened.Launch(project)
	}
	fault.Note("listen for a later launch", owner.Listen(func(project string) {
		if project != "" {
			opened.Launch(project)
		}
		comeForward(a.ctx)
	}))
	a.backend = opened
	return nil
}

// connectWindow lets the page's calls through, and sends it its events.
func (a *App) connectWindow() {
	a.connection.Open(a.backend)
	a.delivery.Go("send events to the window", func() {
		a.connection.Deliver(func(event chat.Event) { runtime.EventsEmit(a.ctx, string(event.Name), event) })
	})
}

func (a *App) close() {
	a.connection.Close()
	a.backend.Close()
	a.delivery.Wait()
}

// quietLogger is Wails's logger. Wails quotes a failed call's arguments, which are the user's words.
type quietLogger struct{}

var errBridge = errors.New("the bridge to the window failed")

func (quietLogger) Print(string)   {}
func (quietLogger) Trace(string)   {}
func (quietLogger) Debug(string)   {}
func (quietLogger) Info(string)    {}
func (quietLogger) Warning(string) {}
func (quietLogger) Error(string)   { fault.Note("talk to the window", errBridge) }
func (l quietLogger) Fatal(string) { l.Error("") }
