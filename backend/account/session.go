package account

import (
	"os"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
)

// For opens the account of a session that has just been looked up, and refuses if its agent may not
// or cannot run in the session's folder.
func (r *Registry) For(session chat.Session, err error) (chat.Session, Account, error) {
	if err != nil {
		return session, Account{}, err
	}
	if !session.Trusted {
		return session, Account{}, chat.Refuse("Trust this folder in Asides first. An agent runs the folder's own hooks and settings.")
	}
	if _, err := os.Stat(session.Project); err != nil {
		return session, Account{}, child.MissingFolder(session.Project)
	}
	ready, err := r.Open(session.Provider)
	return session, ready, err
}
