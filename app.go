package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/url"
	goruntime "runtime"
	"slices"
	"sync"

	"github.com/pkg/browser"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/asides-app/asides/backend"
	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/fault"
)

// App holds the methods that the window calls. Calls run concurrently, in no promised order.
type App struct {
	ctx context.Context
	// ready closes once backend or failure is set: the window can call before start-up has ended.
	ready   chan struct{}
	backend *backend.Backend
	failure error
	// notifying sets up desktop notifications when the first is due.
	notifying sync.Once
	placing   sync.Once
}

// get runs a call against the backend. A panic settles the call as an error.
func get[T any](a *App, work func(*backend.Backend) (T, error)) (result T, err error) {
	if <-a.ready; a.failure != nil {
		return result, a.failure
	}
	err = fault.Catch(func() (err error) {
		result, err = work(a.backend)
		return err
	})
	fault.Note("answer the window", err)
	return result, err
}

// do is get for a call with no result.
func do(a *App, work func(*backend.Backend) error) error {
	_, err := get(a, func(b *backend.Backend) (struct{}, error) { return struct{}{}, work(b) })
	return err
}

// Failure is how an error reaches the window: as JSON, in the message of the rejection.
type Failure struct {
	// Code is UNPROCESSABLE for a refusal, which is shown as written, and INTERNAL for a fault.
	Code string `json:"code"`
	chat.Refusal
}

func formatError(err error) any {
	failure := Failure{Code: "INTERNAL", Refusal: chat.Refusal{Message: err.Error()}}
	if refusal := chat.AsRefusal(err); refusal != nil {
		failure = Failure{Code: "UNPROCESSABLE", Refusal: *refusal}
	}
	data, _ := json.Marshal(failure) // Strings and finite numbers always encode.
	return string(data)
}

// Start is what the window needs for its first screen.
type Start struct {
	Sessions []chat.Session `json:"sessions"`
	Settings chat.Settings  `json:"settings"`
	// SessionID is the session to open, if any.
	SessionID string `json:"sessionId"`
	// Problem says why the folder given at launch could not be opened.
	Problem string `json:"problem"`
	// Banner is text to show above everything. Only the demo has one.
	Banner   string `json:"banner"`
	Version  string `json:"version"`
	Platform string `json:"platform"`
	Home     string `json:"home"`
}

// Boot fails when the app cannot work at all, as with a damaged database. Its error is the screen to show.
func (a *App) Boot() (Start, error) {
	return get(a, func(b *backend.Backend) (Start, error) {
		start := Start{Settings: b.Feed.Settings(), Banner: banner, Version: version, Platform: goruntime.GOOS, Home: b.Host.Home()}
		start.SessionID, start.Problem = b.FirstSession()
		start.Sessions = b.Feed.Sessions()
		return start, nil
	})
}

// Shapes is never called. It makes the bindings declare the types of events and errors.
func (a *App) Shapes(chat.Event, Failure) {}

// GetSettings returns the settings.
func (a *App) GetSettings() (chat.Settings, error) {
	return get(a, func(b *backend.Backend) (chat.Settings, error) { return b.Feed.Settings(), nil })
}

// UpdateSettings changes the settings that it is given, and returns them all.
func (a *App) UpdateSettings(settings map[string]any) (chat.Settings, error) {
	return get(a, func(b *backend.Backend) (chat.Settings, error) { return b.UpdateSettings(settings) })
}

// Providers lists the providers, each with what keeps it from working. It starts none of them.
func (a *App) Providers() ([]chat.Provider, error) {
	return get(a, func(b *backend.Backend) ([]chat.Provider, error) { return b.Accounts.Providers(), nil })
}

// Catalog lists a provider's models, modes and commands, and says if nobody is signed in. A
// trusted folder adds its own commands; the folder may be empty. The first call takes a moment.
func (a *App) Catalog(providerID, folder string) (chat.Catalog, error) {
	return get(a, func(b *backend.Backend) (chat.Catalog, error) { return b.Accounts.Catalog(providerID, folder) })
}

// PickFolder shows the system's folder dialog. It returns nothing if the user cancels.
func (a *App) PickFolder() (string, error) {
	return get(a, func(*backend.Backend) (string, error) {
		return runtime.OpenDirectoryDialog(a.ctx, runtime.OpenDialogOptions{Title: "Open a folder", CanCreateDirectories: true})
	})
}

// pickFile shows the system's save dialog. It returns nothing if the user cancels.
func (a *App) pickFile(title, name string) (string, error) {
	return runtime.SaveFileDialog(a.ctx, runtime.SaveDialogOptions{Title: title, DefaultFilename: name, CanCreateDirectories: true})
}

// OpenLink opens an http, https or mailto address outside the app.
func (a *App) OpenLink(address string) error {
	return do(a, func(*backend.Backend) error {
		link, err := url.Parse(address)
		if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, link.Scheme) {
			return chat.Refuse("Asides opens only web and email links.")
		}
		return browser.OpenURL(link.String())
	})
}

// CreateSession starts a session. The folder may begin with ~.
func (a *App) CreateSession(folder, providerID string, choices chat.Choices) (chat.Session, error) {
	return get(a, func(b *backend.Backend) (chat.Session, error) { return b.Sessions.Create(folder, providerID, choices) })
}

// TrustFolder lets agents run in a session's folder. Until then its messages are refused.
func (a *App) TrustFolder(sessionID string) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Trust(sessionID) })
}

// ViewSession says which session is on screen, if any, and whether the window has the focus.
func (a *App) ViewSession(sessionID string, focused bool) error {
	return do(a, func(b *backend.Backend) error { b.View(sessionID, focused); return nil })
}

// RenameSession sets a title.
func (a *App) RenameSession(sessionID, title string) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Rename(sessionID, title) })
}

// ArchiveSession puts a session away, or brings it back.
func (a *App) ArchiveSession(sessionID string, archived bool) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Archive(sessionID, archived) })
}

// DeleteSession stops a session's work and removes all that Asides stores of it.
func (a *App) DeleteSession(sessionID string) error {
	return do(a, func(b *backend.Backend) error { return b.DeleteSession(sessionID) })
}

// ConfigureSession sets a session's model, effort and permission mode.
func (a *App) ConfigureSession(sessionID string, choices chat.Choices) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Configure(sessionID, choices) })
}

// Messages reads up to older rows before a seq and up to newer rows from it on. A seq of 0 is the end.
func (a *App) Messages(sessionID string, seq int64, older, newer int) (chat.Page, error) {
	return get(a, func(b *backend.Backend) (chat.Page, error) { return b.Feed.Page(sessionID, seq, older, newer) })
}

// SuggestFiles completes an @ mention.
func (a *App) SuggestFiles(sessionID, query string) ([]string, error) {
	return get(a, func(b *backend.Backend) ([]string, error) { return b.Sessions.SuggestFiles(sessionID, query) })
}

// SendMessage sends to the main thread, or queues while the agent works. With dueAt, in Unix
// milliseconds, it is Send Later. It returns once the message is stored.
func (a *App) SendMessage(sessionID, text string, attachmentIDs []string, dueAt int64) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Send(sessionID, text, attachmentIDs, dueAt) })
}

// SendCommand is SendMessage for a command that destroys context and has words after it, which
// SendMessage passes on as plain text.
func (a *App) SendCommand(sessionID, text string, attachmentIDs []string, dueAt int64) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.SendCommand(sessionID, text, attachmentIDs, dueAt) })
}

// StopTurn stops the main turn. Queued messages are held.
func (a *App) StopTurn(sessionID string) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Stop(sessionID) })
}

// AnswerPrompt settles a prompt of the main thread.
func (a *App) AnswerPrompt(sessionID string, decision chat.Decision) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.Answer(sessionID, decision) })
}

// Queue lists a session's waiting messages.
func (a *App) Queue(sessionID string) ([]chat.Queued, error) {
	return get(a, func(b *backend.Backend) ([]chat.Queued, error) { return b.Store.Queue(sessionID) })
}

// SessionsWithQueues lists the ids of the sessions that have a waiting message.
func (a *App) SessionsWithQueues() ([]string, error) {
	return get(a, func(b *backend.Backend) ([]string, error) { return b.Store.SessionsWithQueues() })
}

// ChangeQueued sends, reschedules or edits a waiting message.
func (a *App) ChangeQueued(sessionID string, change chat.QueueChange) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.ChangeQueued(sessionID, change) })
}

// CancelQueued drops a waiting message.
func (a *App) CancelQueued(sessionID, queuedID string) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.CancelQueued(sessionID, queuedID) })
}

// RestoreQueued undoes CancelQueued.
func (a *App) RestoreQueued(sessionID, queuedID string) error {
	return do(a, func(b *backend.Backend) error { return b.Sessions.RestoreQueued(sessionID, queuedID) })
}

// Draft reads what a session's composer holds.
func (a *App) Draft(sessionID string) (chat.Draft, error) {
	return get(a, func(b *backend.Backend) (chat.Draft, error) { return b.Store.Draft(sessionID) })
}

// SaveDraft stores what a session's composer holds, with its mode.
func (a *App) SaveDraft(sessionID string, draft chat.Draft) error {
	return do(a, func(b *backend.Backend) error { return b.Store.SaveDraft(sessionID, draft) })
}

// Attach stores a file from its content in base64. It is then served at /attachments/{id}.
func (a *App) Attach(sessionID, name, content string) (chat.Attachment, error) {
	return get(a, func(b *backend.Backend) (chat.Attachment, error) {
		data, err := base64.StdEncoding.DecodeString(content)
		if err != nil {
			return chat.Attachment{}, err
		}
		return b.Attach(sessionID, func() (chat.File, error) { return attach.New(name, data) })
	})
}

// AttachPath stores a file that was dropped on the window.
func (a *App) AttachPath(sessionID, path string) (chat.Attachment, error) {
	return get(a, func(b *backend.Backend) (chat.Attachment, error) {
		return b.Attach(sessionID, func() (chat.File, error) { return attach.Read(path) })
	})
}
