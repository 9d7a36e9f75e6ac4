package child

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".cmd" || extension == ".bat"
}

// batchCommandLine is the command line with which Windows' cmd.exe runs a batch file. Each argument
// reaches the program that the file starts as it was given, and nothing in one is run as a command.
func batchCommandLine(path string, args []string) (string, error) {
	var quoted []string
	for _, word := range append([]string{path}, args...) {
		if !safeForBatch(word) {
			return "", fmt.Errorf("a batch file can't safely be given the argument %q", word)
		}
		quoted = append(quoted, quoteForBatch(word))
	}
	// With /s, cmd.exe takes off the outer quotes and no others.
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(quoted, " ") + `"`, nil
}

// safeForBatch reports whether cmd.exe would find no syntax in an argument. It knows no escaped quote, so
// to it the text between a pair of them is not quoted at all.
func safeForBatch(word string) bool {
	pieces := strings.Split(word, `"`)
	for i := 1; i < len(pieces); i += 2 {
		if strings.ContainsAny(pieces[i], "&|<>^()") {
			return false
		}
	}
	return len(pieces)%2 == 1 && !strings.ContainsAny(word, "\r\n\x00")
}

var backslashesBeforeQuote = regexp.MustCompile(`(\\+)("|$)`)

func quoteForBatch(word string) string {
	word = backslashesBeforeQuote.ReplaceAllString(word, "$1$1$2")
	// Programs disagree on what a doubled quote means, and agree on this.
	word = strings.ReplaceAll(word, `"`, `\"`)
	// A percent sign has no escape here. An empty piece of a variable after it keeps it from beginning a name.
	word = strings.ReplaceAll(word, "%", "%%cd:~,%")
	return `"` + word + `"`
}
