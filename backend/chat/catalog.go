package chat

// Provider is what the window is told about one provider.
type Provider struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	CanFork bool   `json:"canFork"`
	// Problem says what keeps the provider from working and how to fix that. It is nil when all is well.
	Problem *Refusal `json:"problem,omitempty"`
}

// Catalog is what an engine offers to choose from.
type Catalog struct {
	Models   []Model  `json:"models"`
	Modes    []Option `json:"modes"`
	Commands []Option `json:"commands"`
	// Defaults holds what an empty choice comes to, where the engine says.
	Defaults Choices `json:"defaults"`
	Version  string  `json:"version"`
	// SignIn is set when nobody is signed in, and says what to do.
	SignIn       string `json:"signIn,omitempty"`
	Subscription bool   `json:"subscription"`
}

// Model is a model to pick.
type Model struct {
	Option
	// ID is the model that the option's value stands for.
	ID      string   `json:"id"`
	Efforts []string `json:"efforts"`
}

// Resolve returns the id of the model that a choice stands for.
func (c Catalog) Resolve(choice string) string {
	if choice == "" {
		choice = c.Defaults.Model
	}
	for _, model := range c.Models {
		if model.Value == choice && model.ID != "" {
			return model.ID
		}
	}
	return choice
}
