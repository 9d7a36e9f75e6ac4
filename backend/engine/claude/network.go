package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpproxy"

	"github.com/asides-app/asides/backend/engine/child"
)

// Network is the proxy and the certificates with which the CLI reaches the web. The last three are paths of PEM files.
type Network struct {
	Proxy                        httpproxy.Config
	ExtraAuthorities             string
	ClientCertificate, ClientKey string
}

// UserNetwork reads the Network that the user has set up for the CLI.
func UserNetwork(host *child.Host) Network {
	variable := New(Config{Host: host}).userEnvironment()
	httpProxy := variable("http_proxy", "HTTP_PROXY")
	// The CLI sends https through a proxy that is set only for http.
	httpsProxy := cmp.Or(variable("https_proxy", "HTTPS_PROXY"), httpProxy)
	return Network{
		Proxy:             httpproxy.Config{HTTPProxy: httpProxy, HTTPSProxy: httpsProxy, NoProxy: variable("no_proxy", "NO_PROXY")},
		ExtraAuthorities:  variable("NODE_EXTRA_CA_CERTS"),
		ClientCertificate: variable("CLAUDE_CODE_CLIENT_CERT"),
		ClientKey:         variable("CLAUDE_CODE_CLIENT_KEY"),
	}
}

// managedFolders hold the settings that a company gives to every user of a computer.
var managedFolders = map[string]string{
	"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
}

// userEnvironment returns a look-up of variables as the CLI sees them outside any project: from the
// company's settings, the user's settings or the environment, in that order. It takes the spellings
// of one variable. A project's settings are left out, so that no repository can steer a key.
func (e *Engine) userEnvironment() func(spellings ...string) string {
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
