package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// engineFiles point each agent at the scripted model, and turn off whatever else it would contact.
var engineFiles = map[string]string{
	".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
[model_providers.scripted]
name = "scripted"
base_url = "$URL/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
`,
	".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}},
"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}, "model": {"name": "gemini-2.5-pro"}}`,
	".kimi-code/config.toml": `default_model = "first"
telemetry = false
[providers.scripted]
type = "anthropic"
base_url = "$URL"
api_key = "dummy"
[models.first]
provider = "scripted"
model = "first"
max_context_size = 200000
capabilities = ["image_in", "tool_use"]
[models.second]
provider = "scripted"
model = "second"
max_context_size = 200000
capabilities = ["image_in", "tool_use"]
`,
	".config/opencode/opencode.json": `{"autoupdate": false, "share": "disabled", "model": "scripted/first",
"shell": "/bin/sh", "enabled_providers": ["scripted"], "permission": {"bash": "ask", "edit": "ask"},
"agent": {"free": {"mode": "primary", "permission": {"edit": "allow"}}},
"provider": {"scripted": {"npm": "@ai-sdk/anthropic", "options": {"baseURL": "$URL/v1", "apiKey": "dummy"}, "models": {
  "first": {"limit": {"context": 200000, "output": 8000}, "cost": {"input": 3, "output": 15},
    "modalities": {"input": ["text", "image", "pdf"], "output": ["text"]}},
  "second": {"limit": {"context": 200000, "output": 8000}}}}}}`,
}

// AddEngines installs the pinned Codex, Gemini CLI, Kimi Code and OpenCode for the throw-away user.
func (s *Sandbox) AddEngines() error {
	node, err := exec.LookPath("node")
	if err != nil {
		return err
	}
	modules := filepath.Join(Repository(), "tests/engines/node_modules")
	platform := runtime.GOOS + "-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	bun := filepath.Join(modules, "@oven/bun-"+strings.Replace(platform, "arm64", "aarch64", 1), "bin/bun")
	for name, command := range map[string][]string{
		"codex":    {node, filepath.Join(modules, ".bin/codex")},
		"gemini":   {node, filepath.Join(modules, ".bin/gemini")},
		"opencode": {filepath.Join(modules, "opencode-"+platform, "bin/opencode")},
		// Kimi Code needs a newer Node than the rest of the project does. Bun has the modules that it uses.
		"kimi": {bun, filepath.Join(modules, ".bin/kimi")},
	} {
		if _, err := os.Stat(command[len(command)-1]); err != nil {
			return fmt.Errorf("the pinned %s is missing; `make test-engines` installs it: %w", name, err)
		}
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", strings.Join(command, "' '"))
		err = errors.Join(err, os.WriteFile(filepath.Join(s.Bin, name), []byte(script), 0o700))
	}
	for name, content := range engineFiles {
		path := filepath.Join(s.Home, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.ReplaceAll(content, "$URL", s.URL)), 0o600))
	}
	s.Environ = append(s.Environ, "SCRIPTED_API_KEY=dummy", "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+s.URL,
		"KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1", "DO_NOT_TRACK=1", "npm_config_offline=true",
		// Whatever else they would fetch goes to the scripted model, which refuses it.
		"HTTPS_PROXY="+s.URL, "NO_PROXY=127.0.0.1,localhost")
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"} {
		s.Environ = append(s.Environ, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return err
}
