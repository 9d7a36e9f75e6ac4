package acp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/rpc"
)

func outcome(kind string, fields rpc.Object) rpc.Object {
	fields["outcome"] = kind
	return rpc.Object{"outcome": fields}
}

func cancelled() rpc.Object { return outcome("cancelled", rpc.Object{}) }

// ask puts a request about a call to the user. Outside a turn there is nowhere to show it.
func (p *process) ask(c *call, tool chat.Tool, prompt rpc.Question) {
	if !p.busy || p.stopping {
		p.Reply(prompt.Request, cancelled())
		return
	}
	c.shown = tool
	prompt.Call = engine.Called{ID: c.id, Tool: tool}
	prompt.Cancelled = cancelled()
	p.Ask(prompt)
}

// askPermission handles a request for permission. Ids and order differ by agent, so options go by their kind.
func (p *process) askPermission(request rpc.Message) {
	c := p.callOf(request.Body.Get("toolCall"))
	options := request.Body.Get("options")
	allows := options.Get(`#(kind=="allow_once")#`).Array()
	if len(allows) == 0 {
		allows = options.Get(`#(kind=="allow_always")#`).Array()
	}
	tool := c.tool()
	prompt := rpc.Question{Request: request, Reason: reasonOf(c.text, c.argument("command")), Scope: c.text}
	// Several ways to say yes make it a question, as when Kimi Code asks which approach to take.
	// So does a lone "always", whose own words the user must see.
	choosing := len(allows) > 1 || len(allows) == 1 && allows[0].Get("kind").Str == "allow_always"
	if choosing {
		question := chat.Question{Text: cmp.Or(c.text, c.title)}
		for _, option := range allows {
			name := option.Get("name").Str
			question.Options = append(question.Options, chat.Option{Value: name, Label: name})
		}
		tool.Kind = chat.QuestionTool
		tool.Subject = rpc.Subject(question.Text)
		tool.Questions = []chat.Question{question}
		prompt.Reason = ""
	} else if c.kind == "switch_mode" || c.name == "ExitPlanMode" {
		tool = chat.Tool{Name: "Plan", Kind: chat.PlanTool, Subject: tool.Subject, Input: cmp.Or(c.argument("plan"), c.text)}
		prompt.Reason = ""
	}
	prompt.Answer = func(decision chat.Decision) rpc.Object {
		var picked gjson.Result
		for _, option := range allows {
			if decision.Allows() && (!choosing || option.Get("name").Str == decision.Answers[tool.Questions[0].Text]) {
				picked = option
			}
		}
		c.denied = !picked.Exists()
		if c.denied {
			picked = options.Get(`#(kind=="reject_once")`)
			p.Defer(rpc.DenialNote(decision))
			// The protocol takes only the listed answers, so one in the user's own words goes with their next message.
			if choosing && decision.Allows() {
				p.Defer("My answer to your question: " + decision.Answers[tool.Questions[0].Text])
			}
		}
		if !picked.Exists() {
			return cancelled()
		}
		return outcome("selected", rpc.Object{"optionId": picked.Get("optionId").Str})
	}
	p.ask(c, tool, prompt)
}

// reasonOf leaves out the lines that only repeat what the card shows.
func reasonOf(text, command string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return line == command || strings.HasPrefix(line, "Requesting approval to ")
	})
	return strings.Join(lines, "\n")
}
