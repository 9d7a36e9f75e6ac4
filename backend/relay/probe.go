package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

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
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+messages, bytes.NewReader(question))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "User-Agent": {"asides"}}
	answer, err := r.transport.RoundTrip(request)
	if err != nil {
		return chat.Refuse("%s didn't answer within 30 seconds.", target.Endpoint.Host)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(answer.Body, 64<<10)) // What did arrive is judged.
	if answer.StatusCode == http.StatusOK && bytes.Contains(body, []byte("message_start")) {
		return nil
	}
	said := reason(bytes.ReplaceAll(body, []byte(target.Key), []byte("[key]")), answer.StatusCode)
	if answer.StatusCode == http.StatusOK {
		return chat.Refuse("%s answered, but not as Anthropic's Messages API does. Check the endpoint. It said: %s", target.Endpoint.Host, said)
	}
	return chat.Refuse("%s", said)
}
