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
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/command"
	"github.com/asides-app/asides/backend/fault"
	"github.com/asides-app/asides/backend/feed"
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
	state := map[bool]options.WindowStartState{true: options.Maximised}[window.Maximised]
	return run(&options.App{
		Title: "Asides", Width: window.Width, Height: window.Height, WindowStartState: state,
		MinWidth: home.MinWidth, MinHeight: home.MinHeight, Menu: menuBar(app), EnableDefaultContextMenu: true,
		AssetServer: &assetserver.Options{Assets: page, Handler: app.stored()},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		Linux:       &linux.Options{ProgramName: "asides", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:         &mac.Options{About: &mac.AboutInfo{Title: "Asides " + version, Icon: icon}},
		Bind:        []any{app}, ErrorFormatter: formatError,
		Logger: discreet{}, LogLevel: logger.ERROR, LogLevelProduction: logger.ERROR,
		OnStartup: func(ctx context.Context) {
			defer close(app.ready)
			if app.ctx = ctx; app.failure == nil {
				app.failure = fault.Catch(func() error { return start(app, owner, folder, project) })
				fault.Note("start", app.failure)
			}
		},
		OnDomReady: func(ctx context.Context) {
			_ = os.Unsetenv(optimiserVariable) // A browser that a link opens must not inherit it.
			app.placing.Do(func() { place(ctx, window) })
		},
		OnBeforeClose: func(ctx context.Context) bool {
			fault.Note("remember the window", measure(ctx, window).Save(folder))
			return false
		},
		OnShutdown: func(context.Context) {
			if <-app.ready; app.backend != nil {
				owner.StopListening()
				app.backend.Close()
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

func start(app *App, owner *home.Owner, folder, project string) (err error) {
	ctx := app.ctx
	app.backend, err = backend.Open(backend.Options{Folder: folder, Environ: userEnviron, Outlet: feed.Outlet{
		Emit:   func(name string, event chat.Event) { runtime.EventsEmit(ctx, name, event) },
		Notify: func(alert chat.Alert) { go fault.Recover("notify", func() { notify(app, alert) }) },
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

// discreet is Wails's logger. Wails quotes a failed call's arguments, which are the user's words.
type discreet struct{}

var errBridge = errors.New("the bridge to the window failed")

func (discreet) Print(string)   {}
func (discreet) Trace(string)   {}
func (discreet) Debug(string)   {}
func (discreet) Info(string)    {}
func (discreet) Warning(string) {}
func (discreet) Error(string)   { fault.Note("talk to the window", errBridge) }
func (d discreet) Fatal(string) { d.Error("") }
