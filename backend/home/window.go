package home

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// The least that the window can be.
const (
	MinWidth  = 380
	MinHeight = 480
)

// Window is where the window was. It is in a file of its own, since it is needed before the database is open.
type Window struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
	// Placed says whether X and Y are known. They are relative to the screen.
	Placed bool `json:"placed"`
	X      int  `json:"x"`
	Y      int  `json:"y"`
}

func windowPath(folder string) string { return filepath.Join(folder, "window.json") }

// LastWindow is the window as it was closed, or else a new one.
func LastWindow(folder string) Window {
	var last Window
	data, _ := os.ReadFile(windowPath(folder))
	err := json.Unmarshal(data, &last)
	if err != nil || !last.hasUsableSize() {
		return Window{Width: 1180, Height: 780}
	}
	return last
}

func (w Window) hasUsableSize() bool {
	const longestSide = 16384
	return w.Width >= MinWidth && w.Height >= MinHeight && max(w.Width, w.Height) <= longestSide
}

// Save remembers the window.
func (w Window) Save(folder string) error {
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return os.WriteFile(windowPath(folder), data, 0o600)
}

// Within moves and shrinks the window to fit a screen, which may be smaller than the last.
func (w Window) Within(width, height int) Window {
	w.Width = min(w.Width, width)
	w.Height = min(w.Height, height)
	w.X = min(max(0, w.X), width-w.Width)
	w.Y = min(max(0, w.Y), height-w.Height)
	return w
}
