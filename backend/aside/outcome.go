package aside

import (
	"errors"
	"strings"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// outcome is how an aside is closed.
type outcome struct {
	state chat.State
	// remark is the text of a row beneath the answer, if one is due.
	remark string
	// err goes to the user, who gets the draft back. It is nil whenever there is an answer.
	err error
}

// outcomeOf decides by whether the model had written anything when the fork ended.
func outcomeOf(end engine.TurnEnded, answered bool, ceiling float64) outcome {
	reason, limit := end.Reason, chat.ExactDollars(ceiling, 4)
	var err error
	switch end.Ending {
	case engine.Stopped:
		return outcome{state: chat.Stopped}
	case engine.Completed:
		if answered {
			return outcome{state: chat.Done}
		}
		reason = "The model gave no answer."
	case engine.OverBudget:
		if reason = "It reached the " + limit + " cost cap."; !answered {
			reason = "Aside exceeded the " + limit + " cost cap before answering. " +
				"Raise it in Settings → Sessions → Aside cost cap, or set it to 0 to turn the cap off."
		}
		err = chat.Refuse("%s", reason).Opening(chat.CostCapSetting)
	case engine.Refused:
		err = chat.Refuse("%s", reason)
	}
	if answered {
		return outcome{state: chat.Done, remark: strings.TrimSpace("The aside hit a snag, but the answer above was kept. " + reason)}
	}
	if err == nil {
		err = errors.New(reason)
	}
	return outcome{state: chat.Failed, remark: strings.TrimSpace("The aside couldn't be completed. " + reason), err: err}
}

// failure is the ending for a fork that could not be started or asked, or that died.
func failure(err error) engine.TurnEnded {
	switch {
	case errors.Is(err, engine.ErrConversationGone):
		return engine.TurnEnded{Ending: engine.Failed, Reason: "Claude Code no longer has this conversation. " +
			"Send a regular message, which restores it from the history stored here, and then ask again."}
	case chat.AsRefusal(err) != nil:
		return engine.TurnEnded{Ending: engine.Refused, Reason: chat.Explain(err)}
	}
	return engine.TurnEnded{Ending: engine.Failed, Reason: err.Error()}
}
