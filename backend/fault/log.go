package fault

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/getsentry/sentry-go"
	"gopkg.in/natefinch/lumberjack.v2"
)

// outlets are where faults go. Faults happen everywhere, so there is one set for the process.
var outlets struct {
	sync.Mutex
	version string
	file    *lumberjack.Logger
	// reporter is nil while crash reports are off.
	reporter *sentry.Client
	// crash is the last run's, until the settings say whether it is reported.
	crash *entry
}

// LogPath is where the log of a data folder is.
func LogPath(folder string) string { return filepath.Join(folder, "logs", "asides.log") }

// OpenLog starts the log in a data folder, and takes in the crash that ended the last run, if one did.
func OpenLog(folder, version string) {
	path := LogPath(folder)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // The app runs without a log if it must.
	outlets.Lock()
	defer outlets.Unlock()
	outlets.version = version
	outlets.file = &lumberjack.Logger{Filename: path, MaxSize: 1, MaxBackups: 3}

	// What no recover can catch, the runtime writes here as it dies.
	dump := path + ".crash"
	if last, _ := os.ReadFile(dump); len(last) > 0 {
		outlets.crash = &entry{action: "run", causes: []string{"fatal error"}, stack: stackOf(string(last))}
		write(*outlets.crash)
	}
	if file, err := os.OpenFile(dump, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600); err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
		_ = file.Close()
	}
}

// dumpedFrame matches a call in a crash dump. The runtime indents the lines of a panic's message, so none can match.
var dumpedFrame = regexp.MustCompile(`(?m)^([\w./-]+\.[\w.()*\[\]]+)\(.*\)\n\t.*\.go:(\d+)`)

func stackOf(dump string) (stack []frame) {
	for _, match := range dumpedFrame.FindAllStringSubmatch(dump, 32) {
		found := frame{function: match[1]}
		_, _ = fmt.Sscan(match[2], &found.line)
		stack = append(stack, found)
	}
	return stack
}

// CloseLog sends what is waiting, and ends the log and the reports.
func CloseLog() {
	SetReports("")
	outlets.Lock()
	defer outlets.Unlock()
	if outlets.file != nil {
		_ = outlets.file.Close()
		outlets.file = nil
	}
}

func record(found entry) {
	outlets.Lock()
	defer outlets.Unlock()
	write(found)
	report(found)
}

func write(found entry) {
	if outlets.file == nil {
		return
	}
	var stack []string
	for _, call := range found.stack {
		stack = append(stack, fmt.Sprintf("%s:%d", call.function[strings.LastIndex(call.function, "/")+1:], call.line))
	}
	slog.New(slog.NewJSONHandler(outlets.file, nil)).Error("could not "+found.action, "version", outlets.version, "causes", found.causes, "stack", stack)
}
