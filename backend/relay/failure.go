package relay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// check turns the failures that only the user can mend into refusals. Left to itself, the Claude
// binary retries a bad key for minutes, follows a redirect, and replaces what a vendor says of a
// model with advice about Anthropic's.
func (t Target) check(response *http.Response) error {
	status := response.StatusCode
	if status < http.StatusMultipleChoices {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	// Some vendors quote the key that they were sent.
	body = bytes.ReplaceAll(body, []byte(t.Key), []byte("[key]"))
	said := reason(body, status)
	switch {
	case status < http.StatusBadRequest:
		return chat.Refuse("%s's endpoint redirects to another address, and a key goes to its own endpoint only. Correct the endpoint in Settings → Accounts.", t.Name)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return chat.Refuse("%s rejected the key. Check it in Settings → Accounts. %s said: %s", t.Name, t.Name, said)
	case status == http.StatusNotFound:
		return chat.Refuse("%s doesn't know this model or address. Check both in Settings → Accounts. %s said: %s", t.Name, t.Name, said)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.ContentLength = int64(len(body))
	response.Header.Del("Content-Length")
	return nil
}

// reason finds the sentence in an error's body.
func reason(body []byte, status int) string {
	fields := gjson.GetManyBytes(body, "error.message", "message", "msg", "error")
	said := cmp.Or(fields[0].Str, fields[1].Str, fields[2].Str, fields[3].Str)
	if said == "" && !bytes.Contains(body, []byte("<")) {
		said = chat.Headline(string(body), 300)
	}
	return cmp.Or(said, fmt.Sprint(status, " ", http.StatusText(status)))
}

func (t Target) fail(w http.ResponseWriter, err error) {
	if refusal := chat.AsRefusal(err); refusal != nil {
		writeError(w, http.StatusBadRequest, refusal.Message)
		return
	}
	writeError(w, http.StatusBadGateway, strings.ReplaceAll(fmt.Sprintf("%s can't be reached at %s: %v", t.Name, t.Endpoint.Host, err), t.Key, "[key]"))
}

// writeError answers as the Messages API would.
func writeError(w http.ResponseWriter, status int, message string) {
	kind := "api_error"
	if status == http.StatusBadRequest {
		kind = "invalid_request_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"type": "error", "error": map[string]string{"type": kind, "message": message}})
}
