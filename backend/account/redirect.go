package account

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude"
	"github.com/asides-app/asides/backend/provider"
	"github.com/asides-app/asides/backend/relay"
)

// target tells the relay where a vendor's requests go now.
func (r *Registry) target(vendorID string) (target relay.Target, err error) {
	p, edit, err := r.vendor(vendorID)
	if err != nil {
		return target, err
	}
	if target.Key, err = r.key(p, edit); err != nil {
		return target, err
	}
	target.Name = p.Name
	target.Network = r.network()
	target.Endpoint, err = url.Parse(p.Vendor.Endpoint)
	return target, err
}

// network is the proxy and the certificates that Claude Code would use, were it calling the vendor itself.
func (r *Registry) network() relay.Network {
	variable := claude.New(claude.Config{Host: r.host}).UserEnvironment()
	plain, secure := variable("http_proxy", "HTTP_PROXY"), variable("https_proxy", "HTTPS_PROXY")
	return relay.Network{
		// Claude Code sends https through a proxy that is set only for http.
		Proxy:             httpproxy.Config{HTTPProxy: plain, HTTPSProxy: cmp.Or(secure, plain), NoProxy: variable("no_proxy", "NO_PROXY")},
		ExtraAuthorities:  variable("NODE_EXTRA_CA_CERTS"),
		ClientCertificate: variable("CLAUDE_CODE_CLIENT_CERT"),
		ClientKey:         variable("CLAUDE_CODE_CLIENT_KEY"),
	}
}

// blanked would send a vendor's session elsewhere, or put an Anthropic credential where the
// vendor's model could read it with a shell command.
var blanked = strings.Fields(`
	ANTHROPIC_API_KEY ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_UNIX_SOCKET ANTHROPIC_PROFILE ANTHROPIC_BETAS
	ANTHROPIC_IDENTITY_TOKEN ANTHROPIC_IDENTITY_TOKEN_FILE ANTHROPIC_FEDERATION_RULE_ID ANTHROPIC_ENVIRONMENT_KEY
	ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN ANTHROPIC_AWS_API_KEY AWS_BEARER_TOKEN_BEDROCK
	CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_OAUTH_REFRESH_TOKEN CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR
	CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_MANTLE CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_GATEWAY
	CLAUDE_CODE_USE_ANTHROPIC_AWS CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD CLAUDE_CODE_SUBAGENT_MODEL`)

// redirect is the environment that points the Claude binary at a vendor.
func (r *Registry) redirect(p provider.Provider) (map[string]string, error) {
	target, err := r.target(p.ID)
	if err != nil {
		return nil, err
	}
	address, err := r.relay.URL(p.ID)
	if err != nil {
		return nil, fmt.Errorf("start the relay to %s: %w", p.Name, err)
	}
	// Without a token of some kind the binary would ask for a sign-in, or use the one it has.
	env := map[string]string{"ANTHROPIC_BASE_URL": address, "ANTHROPIC_AUTH_TOKEN": "relayed"}
	for _, name := range blanked {
		env[name] = ""
	}
	// Every alias must come to a model on the list, or the vendor would pick one that nobody has priced.
	for _, name := range []string{"MODEL", "DEFAULT_FABLE_MODEL", "DEFAULT_OPUS_MODEL", "DEFAULT_SONNET_MODEL"} {
		env["ANTHROPIC_"+name] = p.Models[0].ID
	}
	env["ANTHROPIC_DEFAULT_HAIKU_MODEL"], env["ANTHROPIC_SMALL_FAST_MODEL"] = cheapest(p.Models), cheapest(p.Models)
	direct := strings.TrimPrefix(target.Network.Proxy.NoProxy+",127.0.0.1", ",")
	if !strings.HasPrefix(direct, "*,") {
		env["NO_PROXY"], env["no_proxy"] = direct, direct
	}
	return env, nil
}

func cheapest(models []provider.Model) string {
	priced := slices.DeleteFunc(slices.Clone(models), func(model provider.Model) bool { return model.Rate == nil })
	if len(priced) == 0 {
		return models[0].ID
	}
	return slices.MinFunc(priced, func(a, b provider.Model) int { return cmp.Compare(a.Rate.Input, b.Rate.Input) }).ID
}

// vendorCatalog swaps Anthropic's models and account for a vendor's.
func vendorCatalog(catalog chat.Catalog, p provider.Provider) chat.Catalog {
	catalog.Models, catalog.SignIn, catalog.Subscription = nil, "", false
	catalog.Defaults.Model, catalog.Defaults.Effort = p.Models[0].ID, ""
	for _, model := range p.Models {
		price := "No price set"
		if rate := model.Rate; rate != nil {
			price = fmt.Sprintf("%s in, %s out per million tokens", chat.ExactDollars(rate.Input, 4), chat.ExactDollars(rate.Output, 4))
		}
		catalog.Models = append(catalog.Models, chat.Model{ID: model.ID, Option: chat.Option{Value: model.ID, Label: model.Name, Description: price}})
	}
	return catalog
}

// vendorEngine is the Claude binary, with what a vendor or the relay refuses shown as they wrote it.
type vendorEngine struct{ *claude.Engine }

func (e vendorEngine) Start(ctx context.Context, launch engine.Launch, sink engine.Sink) (engine.Process, error) {
	return e.Engine.Start(ctx, launch, asWritten(sink))
}

func (e vendorEngine) Fork(ctx context.Context, plan engine.ForkPlan, sink engine.Sink) (engine.Fork, error) {
	return e.Engine.Fork(ctx, plan, asWritten(sink))
}

var refused = regexp.MustCompile(`^API Error: (400|402|422) `)

func asWritten(sink engine.Sink) engine.Sink {
	return func(event engine.Event) {
		if ended, ok := event.(engine.TurnEnded); ok && refused.MatchString(ended.Reason) {
			event = engine.TurnEnded{Ending: engine.Refused, Reason: refused.ReplaceAllString(ended.Reason, "")}
		}
		sink(event)
	}
}
