package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/provider"
)

// Vendor is another company's service, which the CLI reaches through the app's relay. The CLI does
// not know its models' prices, and would take them for Opus's.
type Vendor struct {
	RelayURL string
	// Models has at least one entry. The first is the default.
	Models []provider.Model
	// NoProxy is the user's list of hosts that are reached without a proxy.
	NoProxy string
}

// clearedVariables would send a vendor's session elsewhere, or put an Anthropic credential where the
// vendor's model could read it with a shell command.
var clearedVariables = strings.Fields(`
	ANTHROPIC_API_KEY ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_UNIX_SOCKET ANTHROPIC_PROFILE ANTHROPIC_BETAS
	ANTHROPIC_IDENTITY_TOKEN ANTHROPIC_IDENTITY_TOKEN_FILE ANTHROPIC_FEDERATION_RULE_ID ANTHROPIC_ENVIRONMENT_KEY
	ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN ANTHROPIC_AWS_API_KEY AWS_BEARER_TOKEN_BEDROCK
	CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_OAUTH_REFRESH_TOKEN CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR
	CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_MANTLE CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_GATEWAY
	CLAUDE_CODE_USE_ANTHROPIC_AWS CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD CLAUDE_CODE_SUBAGENT_MODEL`)

// environment is the variables that point the CLI at the vendor.
func (v Vendor) environment() map[string]string {
	// Without a token of some kind the CLI would ask for a sign-in, or use the one it has.
	env := map[string]string{"ANTHROPIC_BASE_URL": v.RelayURL, "ANTHROPIC_AUTH_TOKEN": "relayed"}
	for _, name := range clearedVariables {
		env[name] = ""
	}
	// Every alias must come to a model on the list, or the vendor would pick one that nobody has priced.
	for _, name := range []string{"MODEL", "DEFAULT_FABLE_MODEL", "DEFAULT_OPUS_MODEL", "DEFAULT_SONNET_MODEL"} {
		env["ANTHROPIC_"+name] = v.Models[0].ID
	}
	for _, name := range []string{"DEFAULT_HAIKU_MODEL", "SMALL_FAST_MODEL"} {
		env["ANTHROPIC_"+name] = cheapest(v.Models)
	}
	// The relay is on this computer, so no proxy may stand before it.
	direct := strings.TrimPrefix(v.NoProxy+",127.0.0.1", ",")
	if !strings.HasPrefix(direct, "*,") {
		env["NO_PROXY"] = direct
		env["no_proxy"] = direct
	}
	return env
}

func cheapest(models []provider.Model) string {
	priced := slices.DeleteFunc(slices.Clone(models), func(model provider.Model) bool { return model.Rate == nil })
	if len(priced) == 0 {
		return models[0].ID
	}
	return slices.MinFunc(priced, func(a, b provider.Model) int { return cmp.Compare(a.Rate.Input, b.Rate.Input) }).ID
}

// RequestedModel is a model's id as the CLI puts it in a request, without the suffix that chooses the long window.
func RequestedModel(id string) string { return strings.TrimSuffix(id, "[1m]") }

var refusalPrefix = regexp.MustCompile(`^API Error: (400|402|422) `)

// withVendorRefusals passes on what a vendor or the relay refuses as a refusal, in their own words.
func withVendorRefusals(sink engine.Sink) engine.Sink {
	return func(event engine.Event) {
		if ended, ok := event.(engine.TurnEnded); ok && refusalPrefix.MatchString(ended.Reason) {
			event = engine.TurnEnded{Ending: engine.Refused, Reason: refusalPrefix.ReplaceAllString(ended.Reason, "")}
		}
		sink(event)
	}
}
