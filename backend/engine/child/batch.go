package child

import (
	"errors"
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
		if strings.ContainsAny(word, "\r\n\x00") {
			return "", errors.New("a batch file can't be given an argument with a line break")
		}
		quoted = append(quoted, quoteForBatch(word))
	}
	// With /s, cmd.exe takes off the outer quotes and no others.
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(quoted, " ") + `"`, nil
}

var backslashesBeforeQuote = regexp.MustCompile(`(\\+)("|$)`)

func quoteForBatch(word string) string {
	word = backslashesBeforeQuote.ReplaceAllString(word, "$1$1$2")
	// A doubled quote keeps cmd.exe inside its quotes, which a backslash would not.
	word = strings.ReplaceAll(word, `"`, `""`)
	// A percent sign has no escape here. An empty piece of a variable after it keeps it from beginning a name.
	word = strings.ReplaceAll(word, "%", "%%cd:~,%")
	return `"` + word + `"`
}
