package claude

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

func (e *Engine) settingsFiles(folder string) []string {
	return []string{
		filepath.Join(e.configFolder(), "settings.json"), filepath.Join(folder, ".claude", "settings.json"),
		filepath.Join(folder, ".claude", "settings.local.json"), filepath.Join(folder, ".mcp.json"),
	}
}

// variable is the value that the user has given a variable of the CLI's, in their settings or else their environment.
func (e *Engine) variable(folder, name string) string {
	value := e.Host.Getenv(name)
	for _, path := range e.settingsFiles(folder) {
		value = cmp.Or(gjson.Parse(readSetting(path, "env."+name)).Str, value)
	}
	return value
}

// toolSettings picks from a settings file what changes the tools, the system prompt or the effort.
const toolSettings = `[permissions.deny,mcpServers,enabledMcpjsonServers,disabledMcpjsonServers,enableAllProjectMcpServers,` +
	`enabledPlugins,agent,outputStyle,effortLevel,modelSettings,alwaysThinkingEnabled,env]`

// digests remembers each file's part of a digest: the CLI's state file can be megabytes long.
var digests sync.Map

type digestKey struct{ path, query string }

type digest struct{ stamp, picked string }

// readSetting returns the JSON that a query finds in a settings file, or nothing if that is empty.
func readSetting(path, query string) string {
	now := stamp(path)
	key := digestKey{path, query}
	if known, ok := digests.Load(key); ok && known.(digest).stamp == now {
		return known.(digest).picked
	}
	data, _ := os.ReadFile(path) // A missing file sets nothing.
	picked := ""
	for _, value := range gjson.GetBytes(data, query+"|@ugly").Array() {
		if value.Raw != "{}" && value.Raw != "[]" {
			picked += value.Raw
		}
	}
	digests.Store(key, digest{now, picked})
	return picked
}

// toolsDigest sums up the settings that decide which tools the model is offered in a folder. The binary counts too, so that an upgrade shows without running it.
func (e *Engine) toolsDigest(folder string) string {
	parts := stamp(e.Path) + e.Host.Getenv("ANTHROPIC_BASE_URL")
	for _, path := range e.settingsFiles(folder) {
		parts += ";" + readSetting(path, toolSettings)
	}
	state := filepath.Join(cmp.Or(e.Host.Getenv("CLAUDE_CONFIG_DIR"), e.Host.Home()), ".claude.json")
	project := "projects." + gjson.Escape(filepath.ToSlash(folder))
	parts += readSetting(state, "[mcpServers,"+project+".mcpServers,"+project+".disabledMcpServers]")
	sum := sha256.Sum256([]byte(parts))
	return hex.EncodeToString(sum[:8])
}

// toolsSince is toolsDigest, or empty if the settings behind it may have changed since the given time.
func (e *Engine) toolsSince(folder string, millis int64) string {
	for _, path := range e.settingsFiles(folder) {
		if info, err := os.Stat(path); err == nil && info.ModTime().UnixMilli() > millis {
			return ""
		}
	}
	return e.toolsDigest(folder)
}

// memoryFolder is where the user has moved the agent's memory, if they have. A running CLI says so itself.
func (e *Engine) memoryFolder(folder string) (memory string) {
	for _, path := range e.settingsFiles(folder) {
		memory = cmp.Or(gjson.Parse(readSetting(path, "[autoMemoryDirectory]")).Str, memory)
	}
	if rest, ok := strings.CutPrefix(memory, "~/"); ok {
		return filepath.Join(e.Host.Home(), rest)
	}
	return memory
}
