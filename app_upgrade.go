package main

import (
	"github.com/asides-app/asides/backend/home"
	"github.com/asides-app/asides/backend/store"
)

// Upgrading says how far the database's upgrade has come. Unlike other calls, it answers before start-up has ended.
func (a *App) Upgrading() store.Upgrade { return store.Upgrading(home.Folder()) }
