package fault

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func logOf(t *testing.T, folder string) string {
	t.Helper()
	CloseLog()
	data, err := os.ReadFile(LogPath(folder))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func explode() { panic("the user's secret") }

func TestPanicInAGoroutineIsLoggedWithoutItsWords(t *testing.T) {
	folder := t.TempDir()
	OpenLog(folder, "1.2.3")
	var group Group
	group.Go("do some work", explode)
	group.Wait()
	if log := logOf(t, folder); !strings.Contains(log, "could not do some work") || !strings.Contains(log, "fault.explode:") || strings.Contains(log, "secret") {
		t.Errorf("the log is %s", log)
	}
}

func TestCrashIsLoggedAtTheNextStartWithoutItsWords(t *testing.T) {
	if folder := os.Getenv("CRASH_IN"); folder != "" {
		OpenLog(folder, "1.2.3")
		go explode()
		select {}
	}
	folder := t.TempDir()
	crash := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	crash.Env = []string{"CRASH_IN=" + folder}
	if crash.Run() == nil {
		t.Fatal("it did not crash")
	}
	OpenLog(folder, "1.2.3")
	dump, _ := os.ReadFile(LogPath(folder) + ".crash")
	if log := logOf(t, folder); !strings.Contains(log, "fault.explode:") || strings.Contains(log+string(dump), "secret") {
		t.Errorf("the log is %s, and the dump %s", log, dump)
	}
}

func TestLogRotates(t *testing.T) {
	folder := t.TempDir()
	OpenLog(folder, "1.2.3")
	for range 1500 {
		Note(strings.Repeat("go on ", 150), errors.New("failed"))
	}
	log := logOf(t, folder)
	if files, _ := os.ReadDir(filepath.Dir(LogPath(folder))); len(files) != 3 || len(log) > 1<<20 {
		t.Errorf("the files are %v, and the newest has %d bytes", files, len(log))
	}
}
