package claude

import "testing"

func TestOnlyAnOlderVersionIsRefused(t *testing.T) {
	for said, refused := range map[string]bool{
		"2.1.286 (Claude Code)": true, "2.1.99": true, "1.9.400": true, OldestVersion: false, "2.1.1000": false, "2.2.0-beta.1": false, "": false,
	} {
		if err := CheckVersion("claude", said); (err != nil) != refused {
			t.Errorf("%q: got %v", said, err)
		}
	}
}
