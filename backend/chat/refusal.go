package chat

import (
	"errors"
	"fmt"
)

// Refusal is the app saying no on purpose. Its message is shown as written and never reported.
type Refusal struct {
	Message string `json:"message"`
	// Setting names the control that an Open Settings button should land on.
	Setting string `json:"setting,omitempty"`
	// Offer is set when an aside is over the cap.
	Offer *Offer `json:"offer,omitempty"`
}

// Offer holds the ways past the cost cap.
type Offer struct {
	// EstimateUSD is the amount that "Send once anyway" accepts.
	EstimateUSD float64 `json:"estimateUsd"`
	// Model is a cheaper model that fits the cap, if there is one. Label is the words on the offer's button.
	Model string `json:"model,omitempty"`
	Label string `json:"label,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes a Refusal from a full sentence.
func Refuse(format string, args ...any) *Refusal {
	return &Refusal{Message: fmt.Sprintf(format, args...)}
}

// Opening points the refusal at a setting.
func (r *Refusal) Opening(setting string) *Refusal {
	r.Setting = setting
	return r
}

// AsRefusal returns the Refusal in an error's chain, or nil.
func AsRefusal(err error) *Refusal {
	refusal, _ := errors.AsType[*Refusal](err)
	return refusal
}

// Explain is the sentence that a user is shown for an error.
func Explain(err error) string {
	if refusal := AsRefusal(err); refusal != nil {
		return refusal.Message
	}
	return err.Error()
}
