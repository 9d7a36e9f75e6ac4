package chat

// Turn is a message to the main thread and the agent's work on it, or work that the agent began by itself.
type Turn struct {
	// ID is the TurnID of its rows.
	ID string
	// ConversationID is the engine's conversation in which it ran.
	ConversationID string
	// Anchor is the engine's id for the entry that begins it. It is empty if that is not known.
	Anchor string
	// Checkpoint names a snapshot of the files as the turn found them. It is empty if there is none.
	Checkpoint string
	// Superseded means that a rewind has taken the turn out of the conversation. Its rows stay.
	Superseded bool
}
