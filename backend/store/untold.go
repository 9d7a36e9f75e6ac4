package store

// Untold reads the text that a session's agent must be told ahead of its next message, if any.
func (s *Store) Untold(sessionID string) (text string, err error) {
	err = s.optional("read what the agent lacks", &text, `SELECT content FROM untold WHERE session_id = ?`, sessionID)
	return text, err
}

// SaveUntold replaces that text. It is empty once the agent has been told.
func (s *Store) SaveUntold(sessionID, text string) error {
	return s.exec("save what the agent lacks", `INSERT OR REPLACE INTO untold SELECT id, ? FROM sessions WHERE id = ?`, text, sessionID)
}
