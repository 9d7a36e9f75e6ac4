package store

// Preference reads a named value into the destination, which stays as it is if none is stored.
func (s *Store) Preference(name string, into any) error {
	return s.optional("read a preference", asJSON{into}, `SELECT value FROM preferences WHERE name = ?`, name)
}

// SavePreference stores a named value.
func (s *Store) SavePreference(name string, value any) error {
	return s.exec("save a preference", `INSERT OR REPLACE INTO preferences VALUES (?, coalesce(?, 'null'))`, name, asJSON{value})
}
