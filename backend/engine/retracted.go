package engine

// Retracted takes back blocks that Wrote has passed on. Their response was cut off and is being
// asked for again, so they are no part of the conversation.
type Retracted struct {
	event
	IDs []string
}
