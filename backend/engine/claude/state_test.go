package claude

import "testing"

func TestWhichEndpointsAreRegional(t *testing.T) {
	for _, c := range []struct {
		cloud, model, region string
		regional             bool
	}{
		{"firstParty", "claude-opus-5-6", "", false},
		{"bedrock", "us.anthropic.claude-opus-5-6", "", true},
		{"bedrock", "global.anthropic.claude-opus-5-6", "", false},
		{"bedrock", "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-5-6", "", false},
		{"vertex", "claude-opus-5-6", "global", false},
		{"vertex", "claude-opus-5-6", "", true},
	} {
		if got := isRegional(c.cloud, c.model, c.region); got != c.regional {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
