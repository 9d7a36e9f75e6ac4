package provider

// Vendor is a company that serves Anthropic's Messages API for its own models.
type Vendor struct {
	// Endpoint is the address to which /v1/messages is added.
	Endpoint string
	// KeyVariables are where its key is usually kept, in order of preference.
	KeyVariables []string
}

// Custom is the id of the vendor whose endpoint and models are all the user's own.
const Custom = "custom"

func priced(id, name string, input, read, output float64) Model {
	return Model{ID: id, Name: name, Rate: &Rate{Input: input, CacheRead: read, Output: output}}
}

// Where a price varies with the hour, this is the dearest, so that the cap holds at any time.
var vendors = []Provider{
	onClaude("deepseek", "DeepSeek", &Vendor{"https://api.deepseek.com/anthropic", []string{"DEEPSEEK_API_KEY"}},
		priced("deepseek-flash", "DeepSeek Flash", 0.30, 0.006, 1.20),
		priced("deepseek-v4-pro", "DeepSeek V4 Pro", 1.32, 0.044, 3.96)),
	onClaude("kimi", "Kimi", &Vendor{"https://api.moonshot.ai/anthropic", []string{"MOONSHOT_API_KEY"}},
		Model{ID: "kimi-k3.1-pro", Name: "Kimi K3.1 Pro", Rate: &Rate{Input: 2, CacheWrite: 2, CacheWriteHour: 4, CacheRead: 0.20, Output: 10}},
		priced("kimi-k3", "Kimi K3", 3, 0.30, 15),
		priced("kimi-k2.7-code", "Kimi K2.7 Code", 0.95, 0.19, 4)),
	onClaude("glm", "GLM", &Vendor{"https://api.z.ai/api/anthropic", []string{"ZAI_API_KEY", "ZHIPU_API_KEY"}},
		priced("glm-5.4", "GLM-5.4", 1.40, 0.26, 4.40),
		priced("glm-5.3", "GLM-5.3", 1.40, 0.26, 4.40),
		priced("glm-5.3-flash", "GLM-5.3 Flash", 0.15, 0.03, 0.50)),
	onClaude("minimax", "MiniMax", &Vendor{"https://api.minimax.io/anthropic", []string{"MINIMAX_API_KEY"}},
		priced("MiniMax-M3.1-Flash", "MiniMax M3.1 Flash", 0.15, 0.015, 0.60),
		priced("MiniMax-M3", "MiniMax M3", 0.30, 0.06, 1.20)),
	onClaude(Custom, "Custom endpoint", &Vendor{KeyVariables: []string{"ASIDES_CUSTOM_API_KEY"}}),
}
