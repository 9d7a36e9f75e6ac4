package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
)

// Probe asks a vendor's model for one token, by the way that a session's requests take.
func (r *Relay) Probe(ctx context.Context, vendorID, model string) error {
	target, err := r.find(vendorID)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	question, _ := json.Marshal(map[string]any{
		"model": model, "max_tokens": 1, "stream": true, "messages": []map[string]string{{"role": "user", "content": "Hi"}},
	})
	address, err := r.URL(vendorID)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+messagesPath, bytes.NewReader(question))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "User-Agent": {"asides"}}
	// The relay is on this computer, so no proxy stands before it.
	direct := http.Transport{DisableKeepAlives: true}
	answer, err := direct.RoundTrip(request)
	if err != nil {
		return chat.Refuse("%s didn't answer within 30 seconds.", target.Endpoint.Host)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(answer.Body, 64<<10)) // What did arrive is judged.
	body = bytes.ReplaceAll(body, []byte(target.Key), []byte("[key]"))
	if answer.StatusCode != http.StatusOK {
		return chat.Refuse("%s", reason(body, answer.StatusCode))
	}
	return checkStream(target.Endpoint.Host, body)
}

// checkStream refuses anything but a whole answer. An error can follow a good beginning.
func checkStream(host string, body []byte) error {
	seen := map[string]bool{}
	for line := range bytes.Lines(body) {
		data, ok := bytes.CutPrefix(line, []byte("data:"))
		if !ok {
			continue
		}
		if gjson.GetBytes(data, "error").Type != gjson.Null {
			return chat.Refuse("%s answered with an error: %s", host, reason(data, http.StatusOK))
		}
		seen[gjson.GetBytes(data, "type").Str] = true
	}
	switch {
	case !seen["message_start"]:
		return chat.Refuse("%s answered, but not as Anthropic's Messages API does. Check the endpoint. It said: %s", host, reason(body, http.StatusOK))
	case !seen["message_delta"] && !seen["message_stop"]:
		return chat.Refuse("%s began to answer, and then broke off.", host)
	}
	return nil
}
