package store

import (
	"database/sql/driver"
	"encoding/json"
)

// asJSON reads and writes the value it points to as a JSON column. Nothing is stored as NULL.
type asJSON struct{ target any }

func (c asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(c.target)
	if text := string(data); text != "null" && text != "[]" {
		return text, err
	}
	return nil, nil
}

func (c asJSON) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return nil
	}
	return json.Unmarshal([]byte(text), c.target)
}

// nullable reads and writes a string column in which NULL stands for the empty string.
type nullable struct{ target *string }

func (c nullable) Value() (driver.Value, error) {
	if *c.target == "" {
		return nil, nil
	}
	return *c.target, nil
}

func (c nullable) Scan(value any) error {
	*c.target, _ = value.(string)
	return nil
}
