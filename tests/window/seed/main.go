// Seed fills a data folder with sessions of varied content, for tests and benchmarks. Each argument
// is the length of one session. The first is the one that the app then opens.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/google/uuid"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/feed"
	"github.com/asides-app/asides/backend/store"
)

func main() {
	data := flag.String("data", "", "the app's data folder")
	folder := flag.String("folder", "", "the sessions' project folder")
	large := flag.Bool("large", false, "add a session that ends in a 5 MB tool result")
	flag.Parse()
	if err := seed(*data, *folder, flag.Args(), *large); err != nil {
		log.Fatal(err)
	}
}

func seed(data, folder string, lengths []string, large bool) (err error) {
	if err := os.MkdirAll(data, 0o700); err != nil {
		return err
	}
	db, err := store.Open(data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	author, err := newAuthor()
	if err != nil {
		return err
	}
	now := chat.Now()
	for i, arg := range lengths {
		length, err := strconv.Atoi(arg)
		if err != nil {
			return err
		}
		id, err := addSession(db, folder, now-int64(i+1), fmt.Sprint("Session ", i+1), author.conversation(i+1, length))
		if err == nil && i == 0 {
			err = db.SavePreference(feed.LastViewedPreference, id)
		}
		if err != nil {
			return err
		}
	}
	if large {
		if _, err := addSession(db, folder, now, "Large result", []*chat.Message{author.command(5 << 20)}); err != nil {
			return err
		}
	}
	return db.Trust(folder)
}

func addSession(db *store.Store, folder string, at int64, title string, messages []*chat.Message) (string, error) {
	session := chat.Session{ID: uuid.NewString(), Title: title, Project: folder, Provider: "claude", Status: chat.Idle, CreatedAt: at, UpdatedAt: at}
	for _, message := range messages {
		message.ID, message.SessionID, message.State, message.CreatedAt = uuid.NewString(), session.ID, chat.Done, at
	}
	if err := db.SaveSession(session); err != nil {
		return "", err
	}
	return session.ID, db.SaveMessages(messages...)
}
