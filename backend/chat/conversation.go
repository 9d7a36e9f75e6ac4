package chat

// Conversation is one that an agent has stored by itself, as it does in a terminal.
type Conversation struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Folder    string `json:"folder"`
	UpdatedAt int64  `json:"updatedAt"`
	Bytes     int64  `json:"bytes"`
	// SessionID is the session that it has been imported as, if any.
	SessionID string `json:"sessionId"`
}

// Progress says how far the import of a conversation has come.
type Progress struct {
	ConversationID string `json:"conversationId"`
	Percent        int    `json:"percent"`
}
