package engine

// Deferred gives text that the agent can take only with the user's next message, such as the reason
// for a denial. The session keeps it, and hands it back with Tell.
type Deferred struct {
	event
	Text string
}
