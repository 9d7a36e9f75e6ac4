package aside

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// ending is how an aside's fork ended.
type ending struct {
	engine.TurnEnded
	// answered is set if the model had written anything.
	answered bool
	// remark is the last thing that the engine itself said, such as why a hook blocked the question.
	remark string
	// needed is what the aside would have cost by the start of its next response.
	capUSD, ceiling, spent, needed float64
}

// outcome is how an aside is closed.
type outcome struct {
	state chat.State
	// remark is the text of a row beneath the answer, if one is due.
	remark string
	// higherCap is the way on for an aside that the cap stopped.
	higherCap *chat.Offer
	// err goes to the user, who gets the draft back. It is nil whenever there is an answer.
	err error
}

func outcomeOf(end ending) outcome {
	var result outcome
	reason := end.Reason
	switch end.Ending {
	case engine.Stopped:
		return outcome{state: chat.Stopped}
	case engine.Completed:
		if end.answered {
			return outcome{state: chat.Done}
		}
		reason = cmp.Or(end.remark, "The model gave no answer.")
	case engine.OverBudget:
		reason = end.capReason()
		result.higherCap = end.higherCap()
		result.err = end.capRefusal()
	case engine.Refused:
		result.err = chat.Refuse("%s", reason)
	}
	if end.answered {
		result.state = chat.Done
		result.err = nil
		result.remark = strings.TrimSpace("The aside hit a snag, but the answer above was kept. " + reason)
		return result
	}
	result.state = chat.Failed
	result.err = cmp.Or(result.err, errors.New(reason))
	result.remark = strings.TrimSpace("The aside couldn't be completed. " + reason)
	return result
}

func (e ending) capReason() string {
	if e.spent >= e.ceiling {
		return fmt.Sprintf("It reached the %s cost cap.", chat.Cap(e.ceiling))
	}
	return fmt.Sprintf("It was stopped at %s, since going on would have taken it past the %s cost cap.",
		chat.DollarsBeside(e.spent, e.ceiling), chat.Cap(e.ceiling))
}

// higherCap offers a retry with enough to get as far as this aside did, plus the whole cap.
func (e ending) higherCap() *chat.Offer {
	accepted := max(e.needed, e.ceiling)
	return &chat.Offer{EstimateUSD: accepted, Label: "Retry for up to " + chat.Dollars(e.capUSD+accepted)}
}

func (e ending) capRefusal() error {
	const advice = "Raise it in Settings → Sessions → Aside cost cap, or set it to 0 to turn the cap off."
	refusal := chat.Refuse("Aside exceeded the %s cost cap before answering. %s", chat.Cap(e.ceiling), advice)
	// The budget did not run out: one step was too dear for it.
	if e.spent < e.ceiling/2 {
		refusal = chat.Refuse("The aside's next step would have brought its cost to about %s, so it was stopped at %s. The cost cap is %s. %s",
			chat.DollarsBeside(e.needed, e.ceiling), chat.Dollars(e.spent), chat.Cap(e.ceiling), advice)
	}
	refusal.Offer = &chat.Offer{EstimateUSD: e.higherCap().EstimateUSD}
	return refusal.Opening(chat.CostCapSetting)
}

// failure is the ending for a fork that could not be started or asked, or that died.
func failure(err error) engine.TurnEnded {
	switch {
	case errors.Is(err, engine.ErrConversationGone):
		return engine.TurnEnded{Ending: engine.Failed, Reason: err.Error() + ". " +
			"Send a regular message, which restores it from the history stored here, and then ask again."}
	case chat.AsRefusal(err) != nil:
		return engine.TurnEnded{Ending: engine.Refused, Reason: chat.Explain(err)}
	}
	return engine.TurnEnded{Ending: engine.Failed, Reason: err.Error()}
}
