// Empty opens a Wails window with nothing in it: the floor for start-up time and memory.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

const page = `<!doctype html><html><head></head><body><textarea autofocus></textarea>
<script>requestAnimationFrame(() => setTimeout(() => performance.mark("usable")))</script></body></html>`

func main() {
	assets := fstest.MapFS{"index.html": {Data: []byte(page)}}
	if err := wails.Run(&options.App{Title: "Empty", Width: 1180, Height: 780, AssetServer: &assetserver.Options{Assets: assets}}); err != nil {
		log.Fatal(err)
	}
}
