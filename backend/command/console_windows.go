package command

import (
	"os"

	"golang.org/x/sys/windows"
)

var kernel = windows.NewLazySystemDLL("kernel32.dll")

// attachConsole connects the app to the console that started it, if one did. A program with a window
// gets none by itself, and its commands would print nothing. What has been redirected stays so.
func attachConsole() {
	const parentProcess = ^uintptr(0)
	if attached, _, _ := kernel.NewProc("AttachConsole").Call(parentProcess); attached == 0 {
		return
	}
	useConsole(&os.Stdin, "CONIN$")
	useConsole(&os.Stdout, "CONOUT$")
	useConsole(&os.Stderr, "CONOUT$")
}

func useConsole(stream **os.File, device string) {
	if *stream != nil {
		kind, _ := windows.GetFileType(windows.Handle((*stream).Fd())) // A missing handle is of no kind.
		if kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE {
			return
		}
	}
	if console, err := os.OpenFile(device, os.O_RDWR, 0); err == nil {
		*stream = console
	}
}

// detachConsole keeps the window open when the console is closed.
func detachConsole() { _, _, _ = kernel.NewProc("FreeConsole").Call() }
