package claude

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"
)

// managedFolders hold the settings that a company gives to every user of a computer.
var managedFolders = map[string]string{
	"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
}

// UserEnvironment returns a look-up of variables as the CLI sees them outside any project: from the
// company's settings, the user's settings or the environment, in that order. It takes the spellings
// of one variable. A project's settings are left out, so that no repository can steer a key.
func (e *Engine) UserEnvironment() func(spellings ...string) string {
	var sources []gjson.Result
	for _, path := range []string{filepath.Join(managedFolders[runtime.GOOS], "managed-settings.json"), filepath.Join(e.configFolder(), "settings.json")} {
		data, _ := os.ReadFile(path) // A missing file sets nothing.
		sources = append(sources, gjson.GetBytes(data, "env"))
	}
	return func(spellings ...string) string {
		for _, source := range sources {
			for _, name := range spellings {
				if value := source.Get(name); value.Exists() {
					return value.Str
				}
			}
		}
		for _, name := range spellings {
			if value := e.Host.Getenv(name); value != "" {
				return value
			}
		}
		return ""
	}
}
