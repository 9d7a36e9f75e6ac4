package chat

// SideQuestion is a request for an aside.
type SideQuestion struct {
	// ID is a UUID, which becomes the aside's group id. One is made if it is empty.
	ID            string   `json:"id,omitempty"`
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
	// USD is nil for a model with no published rate. Where the cache may or may not be warm, it is
	// the price without it, and LowUSD the price with it.
	USD    *float64 `json:"usd,omitempty"`
	LowUSD *float64 `json:"lowUsd,omitempty"`
	// Price, LowPrice and Cap are those two and the cap as they are shown.
	Price    string `json:"price"`
	LowPrice string `json:"lowPrice"`
	Cap      string `json:"cap"`
	Tokens   int    `json:"tokens"`
	// WarmUntil is when the estimate stops counting on the cache, in Unix milliseconds; 0 if it does not now.
	WarmUntil int64 `json:"warmUntil"`
	// Reason says why it does not count on the cache, such as "cache expired".
	Reason string `json:"reason"`
	// Mostly names what most of the price is for, unless that is the conversation.
	Mostly  string `json:"mostly"`
	OverCap bool   `json:"overCap"`
	// Subscription means that dollars are API-equivalent, not billed.
	Subscription bool `json:"subscription"`
}

// AsideReport is what an aside did and what it cost.
type AsideReport struct {
	Model string `json:"model"`
	// OtherModel is set when the user chose a model other than the session's.
	OtherModel bool `json:"otherModel,omitempty"`
	// AskedModel is that model's id.
	AskedModel string `json:"askedModel,omitempty"`
	// Changes is set if the aside changed files in its private view.
	Changes *Changes `json:"changes,omitempty"`
	// Edited lists the real files that the aside changed with the file tools.
	Edited []string `json:"edited,omitempty"`
	// Activity explains a wait, which began at ActivitySince.
	Activity      string `json:"activity,omitempty"`
	ActivitySince int64  `json:"activitySince,omitempty"`
	Usage         Usage  `json:"usage"`
	// CostUSD is nil for a model with no published rate.
	CostUSD *float64 `json:"costUsd,omitempty"`
	// CostText is that amount as it is shown. Only a Preview has it.
	CostText string `json:"costText,omitempty"`
	// Estimated means that part of the usage is a guess, since the service's own count never came.
	Estimated bool `json:"estimated,omitempty"`
	// HigherCap is set when the cap stopped the aside. It is the way to ask again with more room.
	HigherCap *Offer `json:"higherCap,omitempty"`
	Millis    int64  `json:"millis"`
	// MissedCache is set when the estimate counted on the cache and the provider did not use it.
	MissedCache bool `json:"missedCache,omitempty"`
	// Anchor is the main thread's Tip when the question was asked, and AnchorTokens its size.
	Anchor       string `json:"anchor,omitempty"`
	AnchorTokens int    `json:"anchorTokens,omitempty"`
	// Unfinished holds the ids of the main thread's rows that were still running then.
	Unfinished []string `json:"unfinished,omitempty"`
	// Earlier holds the ids of the asides that this one was told of, oldest first.
	Earlier []string `json:"earlier,omitempty"`
}

// StepID is the id of the row for one of an aside's tool calls.
func StepID(questionID, callID string) string { return questionID + "/" + callID }

// IsStep reports whether a row is a tool call of an aside.
func (m Message) IsStep() bool { return m.SidechainGroupID != "" && m.Kind == ToolCall }
