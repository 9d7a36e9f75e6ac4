package provider

// Runtime is what sets one agent apart from others that speak its protocol.
type Runtime struct {
	// SignIn tells a user how to sign in.
	SignIn string
	// Env holds variables for the program. The user's own values win.
	Env map[string]string
	// PasswordVariable is given a random value at each start.
	PasswordVariable string
	// AuthMethod is what to authenticate with when the agent asks for it.
	AuthMethod string
	// DeleteArgs, followed by a conversation's id, remove it where the protocol cannot.
	DeleteArgs []string
	// StartsAlone keeps two of the program from starting at once.
	StartsAlone bool
	// ReadsPDF says that a PDF in a message reaches the model.
	ReadsPDF bool
	// ForgetsStoppedTurn says that a Stop takes the turn's message out of the conversation too.
	ForgetsStoppedTurn bool
	// ResumesUnknown says that the agent reports success for a conversation that it has lost.
	ResumesUnknown bool
}

func missing(name, how string) string {
	return name + " isn't installed, or isn't on your PATH. " + how
}

var runtimes = []Provider{
	{
		ID: "codex", Name: "Codex", Engine: Codex, Program: "codex", Args: []string{"app-server"},
		Install: missing("Codex", "Install it with `npm install -g @openai/codex`."),
		Runtime: Runtime{SignIn: "Sign in to Codex: run `codex login` in a terminal."},
	},
	{
		ID: "gemini", Name: "Gemini", Engine: ACP, Program: "gemini", Args: []string{"--acp"},
		Install: missing("Gemini CLI", "Install it with `npm install -g @google/gemini-cli`."),
		Runtime: Runtime{
			SignIn: "Sign in to Gemini: run `gemini` in a terminal and choose how to authenticate.", ReadsPDF: true, ForgetsStoppedTurn: true,
			// It runs only in folders that the user has trusted here, and has no way to ask again.
			Env: map[string]string{"GEMINI_CLI_TRUST_WORKSPACE": "true"},
		},
	},
	{
		ID: "kimi-code", Name: "Kimi Code", Engine: ACP, Program: "kimi", Args: []string{"acp"},
		Install: missing("Kimi Code", "Install it with `npm install -g @moonshot-ai/kimi-code`, on Node 24.15 or later."),
		Runtime: Runtime{SignIn: "Sign in to Kimi Code: run `kimi login` in a terminal."},
	},
	{
		ID: "opencode", Name: "OpenCode", Engine: ACP, Program: "opencode", Args: []string{"acp"},
		Install: missing("OpenCode", "Install it with `npm install -g opencode-ai`."),
		Runtime: Runtime{
			SignIn: "Sign in to OpenCode: run `opencode auth login` in a terminal.", ReadsPDF: true,
			// It also serves HTTP on loopback, by default to anyone.
			PasswordVariable: "OPENCODE_SERVER_PASSWORD",
			// It would pay a model for a title that is never shown.
			Env: map[string]string{"OPENCODE_CONFIG_CONTENT": `{"agent":{"title":{"disable":true}}}`},
			// After an install or an upgrade, both would migrate its database, and one would crash.
			StartsAlone: true,
			DeleteArgs:  []string{"session", "delete"},
		},
	},
	{
		ID: "hermes", Name: "Hermes", Engine: ACP, Program: "hermes", Args: []string{"acp"},
		Install: missing("Hermes", "Install it with its ACP extra, as https://hermes-agent.nousresearch.com/docs describes."),
		Runtime: Runtime{SignIn: "Give Hermes a model: run `hermes acp --setup` in a terminal.", ResumesUnknown: true},
	},
	{
		ID: "cursor", Name: "Cursor", Engine: ACP, Program: "cursor-agent", Args: []string{"acp"},
		Install: missing("The Cursor CLI", "Get it from https://cursor.com/cli."),
		Runtime: Runtime{SignIn: "Sign in to Cursor: run `cursor-agent login` in a terminal.", AuthMethod: "cursor_login"},
	},
	{
		ID: "antigravity", Name: "Antigravity", Engine: ACP, Program: "agy", Args: []string{"acp"},
		Install: missing("The Antigravity CLI", "Get version 1.5 or later from https://antigravity.google/product/antigravity-cli."),
		Runtime: Runtime{SignIn: "Sign in to Antigravity: run `agy acp --login` in a terminal."},
	},
}
