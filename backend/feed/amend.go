package feed

import "github.com/asides-app/asides/backend/chat"

// Amend changes a finished row, stores it and publishes it. Unlike Put, it can't bring back a row that
// has been deleted meanwhile.
func (f *Feed) Amend(messageID string, change func(*chat.Message)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	message, err := f.store.Message(messageID)
	if err != nil {
		return err
	}
	change(&message)
	if err := f.store.SaveMessages(&message); err != nil {
		return err
	}
	f.publish(message)
	return nil
}
