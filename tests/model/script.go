// Package model is a scripted Messages API. It records what it is sent, and bills it by
// rules of its own: it uses none of the product's code.
package model

import "strings"

// Rule scripts the replies to a user message.
type Rule struct {
	// Match is looked for in the last text that the user wrote. The newest matching rule wins.
	Match string `json:"match"`
	// Within, if set, must also be somewhere in the request.
	Within string `json:"within"`
	// Replies go to the successive requests of that turn. The last one repeats.
	Replies []Reply `json:"replies"`
}

// Reply is one response of the model.
type Reply struct {
	Thinking string `json:"thinking,omitempty"`
	// Hidden is a number of tokens of thinking whose text is not sent. Its progress is, unless Silent.
	Hidden int    `json:"hidden,omitempty"`
	Silent bool   `json:"silent,omitempty"`
	Text   string `json:"text,omitempty"`
	Tools  []Tool `json:"tools,omitempty"`
	// Searches is the number of web searches that the service runs. With Advise it consults the advisor, if the request has one.
	Searches int  `json:"searches,omitempty"`
	Advise   bool `json:"advise,omitempty"`
	// LateUsage gives the split between cached and other input only at the end, as Kimi does.
	LateUsage bool `json:"lateUsage,omitempty"`
	// Endless goes on writing after Text until max_tokens.
	Endless bool `json:"endless,omitempty"`
	// Chunk is the number of characters in a delta, 24 if unset, and PauseMillis the wait before each.
	Chunk       int `json:"chunk,omitempty"`
	PauseMillis int `json:"pauseMillis,omitempty"`
	// Speed is reported with the usage. "fast" doubles the price.
	Speed string `json:"speed,omitempty"`
	// Gate holds the response after its text, until it is released.
	Gate string `json:"gate,omitempty"`
	// Unanswered holds it before its first byte instead.
	Unanswered bool `json:"unanswered,omitempty"`
	// Status fails the request with that code and the message Error.
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	// After the text, Cut drops the connection, and Overload sends an error in the stream.
	Cut      bool `json:"cut,omitempty"`
	Overload bool `json:"overload,omitempty"`
	// Retried replaces this reply for the requests that repeat one that it has answered.
	Retried *Reply `json:"retried,omitempty"`
}

// Tool is a call that the model makes.
type Tool struct {
	Name  string         `json:"name"`
	Input map[string]any `json:"input"`
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Call is a reply of one tool call. The input is given as names and values in turn.
func Call(name string, input ...any) Reply {
	tool := Tool{Name: name, Input: map[string]any{}}
	for i := 0; i+1 < len(input); i += 2 {
		tool.Input[input[i].(string)] = input[i+1]
	}
	return Reply{Tools: []Tool{tool}}
}

func (r Rule) reply(request Request) (Reply, bool) {
	if !strings.Contains(request.Prompt, r.Match) || !strings.Contains(request.Body, r.Within) || len(r.Replies) == 0 {
		return Reply{}, false
	}
	return r.Replies[min(request.Round, len(r.Replies)-1)], true
}
