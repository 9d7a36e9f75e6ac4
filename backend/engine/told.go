package engine

// Told says that the text of a Tell is in the conversation. An engine that sends the text with the
// next message need not say so.
type Told struct{ event }
