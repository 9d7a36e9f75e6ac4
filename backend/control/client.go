package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/asides-app/asides/backend/chat"
)

// Client calls the server of the app that uses a data folder.
type Client struct{ Folder string }

var errOff = chat.Refuse("Asides isn't running, or its control server is off. Open Asides and turn on the control server in Settings.")

// Sessions lists the sessions, the most recently active first.
func (c Client) Sessions(ctx context.Context) (sessions []Session, err error) {
	err = c.call(ctx, http.MethodGet, "/sessions", nil, &sessions)
	return sessions, err
}

// Send gives a session a peer's message.
func (c Client) Send(ctx context.Context, sessionID, text string) error {
	if len(text) > chat.MaxTextBytes {
		return errTooLong
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	// Escaped, markup would take six times its size.
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(peerMessage{text}) // A string always encodes.
	return c.call(ctx, http.MethodPost, "/sessions/"+url.PathEscape(sessionID)+"/peer-message", body.Bytes(), new(any))
}

func (c Client) address() (address Address, err error) {
	path := filepath.Join(c.Folder, FileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return address, errOff
	}
	if err != nil {
		return address, err
	}
	if json.Unmarshal(data, &address) == nil {
		if at, err := url.Parse(address.URL); err == nil && at.Hostname() == "127.0.0.1" {
			return address, nil
		}
	}
	return address, chat.Refuse("%s is damaged. Turn the control server off and on again in Settings.", path)
}

func (c Client) call(ctx context.Context, method, path string, body []byte, into any) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + address.Token}, "Content-Type": {"application/json"}}
	// A bare transport uses no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return errOff
	}
	if err != nil {
		return fmt.Errorf("call the control server: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		return json.NewDecoder(response.Body).Decode(into)
	}
	var refused failure
	_ = json.NewDecoder(response.Body).Decode(&refused) // The status stands in for a body that says nothing.
	return chat.Refuse("%s", cmp.Or(refused.Error, "The control server answered "+response.Status+"."))
}
