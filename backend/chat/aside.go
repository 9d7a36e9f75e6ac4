package chat

// SideQuestion is a request for an aside.
type SideQuestion struct {
	SessionID     string   `json:"sessionId"`
	Text          string   `json:"text"`
	AttachmentIDs []string `json:"attachmentIds,omitempty"`
	// Model asks a model other than the session's. See Offer.
	Model string `json:"model,omitempty"`
	// AcceptedUSD is the estimate that the user agreed to with "Send once anyway". It is added to the cap.
	AcceptedUSD float64 `json:"acceptedUsd,omitempty"`
}

// Estimate is what an aside will cost before the model writes a word.
type Estimate struct {
	// USD is nil for a model with no published rate.
	USD    *float64 `json:"usd,omitempty"`
	Tokens int      `json:"tokens"`
	// WarmUntil is when the estimate stops counting on the cache, in Unix milliseconds; 0 if it does not now.
	WarmUntil int64 `json:"warmUntil"`
	// Reason says why it does not count on the cache, such as "cache expired".
	Reason  string `json:"reason"`
	OverCap bool   `json:"overCap"`
	// Subscription means that dollars are API-equivalent, not billed.
	Subscription bool `json:"subscription"`
}

// Exchange writes the rows of one aside for a model to read. The question is the first row.
func Exchange(rows []Message) string {
	answer := "[No answer yet.]"
	for _, row := range rows {
		if row.Role == Agent {
			answer = row.Text
		}
	}
	return "<question>\n" + rows[0].Text + Mention(rows[0].Attachments) + "\n</question>\n<answer>\n" + answer + "\n</answer>"
}

// AsideReport is what an aside did and what it cost.
type AsideReport struct {
	Model string `json:"model"`
	// OtherModel is set when the user chose a model other than the session's.
	OtherModel bool   `json:"otherModel,omitempty"`
	Steps      []Step `json:"steps,omitempty"`
	// Edited lists the files that the aside changed.
	Edited   []string `json:"edited,omitempty"`
	Activity string   `json:"activity,omitempty"`
	Usage    Usage    `json:"usage"`
	// CostUSD is nil for a model with no published rate.
	CostUSD *float64 `json:"costUsd,omitempty"`
	Millis  int64    `json:"millis"`
	// MissedCache is set when the estimate counted on the cache and the provider did not use it.
	MissedCache bool `json:"missedCache,omitempty"`
	// Anchor is the main thread's Tip when the question was asked, and AnchorTokens its size.
	Anchor       string `json:"anchor,omitempty"`
	AnchorTokens int    `json:"anchorTokens,omitempty"`
}

// Step is one tool call of an aside.
type Step struct {
	ID    string `json:"id"`
	State State  `json:"state" ts_type:"'running' | 'done' | 'failed' | 'stopped' | 'interrupted'"`
	Tool  Tool   `json:"tool"`
}
