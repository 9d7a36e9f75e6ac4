package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// form is an MCP server's request for input, which is shown as a question card.
type form struct {
	callID string
	tool   chat.Tool
	// fields has an entry for each of the tool's questions.
	fields []formField
}

type formField struct{ name, kind string }

func formOf(id string, request gjson.Result) *form {
	server := request.Get("mcp_server_name").Str
	message := request.Get("message").Str
	f := &form{callID: "form-" + id, tool: chat.Tool{
		Name: "Elicitation", Source: server, Kind: chat.QuestionTool,
		Subject: chat.Headline(message, wire.SubjectLength), Input: message, Link: request.Get("url").Str,
	}}
	required := wire.StringsOf(request.Get("requested_schema.required"))
	request.Get("requested_schema.properties").ForEach(func(name, schema gjson.Result) bool {
		question := fieldQuestion(name.Str, schema)
		question.Optional = !slices.Contains(required, name.Str)
		// Answers go by a question's text.
		if slices.ContainsFunc(f.tool.Questions, func(other chat.Question) bool { return other.Text == question.Text }) {
			question.Text += " (" + name.Str + ")"
		}
		f.tool.Questions = append(f.tool.Questions, question)
		f.fields = append(f.fields, formField{name: name.Str, kind: schema.Get("type").Str})
		return true
	})
	return f
}

func fieldQuestion(name string, schema gjson.Result) chat.Question {
	question := chat.Question{Text: cmp.Or(schema.Get("title").Str, name), Options: []chat.Option{}}
	if description := schema.Get("description").Str; description != "" {
		question.Text += ": " + description
	}
	choices := schema
	switch schema.Get("type").Str {
	case "boolean":
		question.Options = []chat.Option{{Value: "Yes", Label: "Yes"}, {Value: "No", Label: "No"}}
	case "array":
		question.Multiple = true
		choices = schema.Get("items")
	}
	for at, value := range choices.Get("enum").Array() {
		label := choices.Get("enumNames." + strconv.Itoa(at)).Str
		question.Options = append(question.Options, chat.Option{Value: value.String(), Label: cmp.Or(label, value.String())})
	}
	for _, choice := range slices.Concat(choices.Get("oneOf").Array(), choices.Get("anyOf").Array()) {
		value := choice.Get("const").String()
		question.Options = append(question.Options, chat.Option{Value: value, Label: cmp.Or(choice.Get("title").Str, value)})
	}
	question.OptionsOnly = len(question.Options) > 0
	return question
}

// response is the reply to the server. It refuses answers that are missing, or not of their field's type.
func (f *form) response(decision chat.Decision) (object, error) {
	if !decision.Allows() {
		return object{"action": "decline"}, nil
	}
	if f.tool.Link != "" {
		return object{"action": "accept"}, nil
	}
	content := object{}
	for at, field := range f.fields {
		question := f.tool.Questions[at]
		answer := decision.Answers[question.Text]
		if answer == "" && question.Optional {
			continue
		}
		value, err := field.parse(question, answer)
		if err != nil {
			return nil, err
		}
		content[field.name] = value
	}
	return object{"action": "accept", "content": content}, nil
}

func (field formField) parse(question chat.Question, answer string) (any, error) {
	switch number := gjson.Parse(answer); {
	case answer == "":
		return nil, chat.Refuse("“%s” needs an answer.", question.Text)
	case field.kind == "boolean":
		return answer == "Yes", nil
	case field.kind == "array":
		return pickedValues(question, answer), nil
	case field.kind != "number" && field.kind != "integer":
		return answer, nil
	case !gjson.Valid(answer) || number.Type != gjson.Number:
		return nil, chat.Refuse("“%s” needs a number, such as 12.", question.Text)
	case field.kind == "integer" && strings.ContainsAny(answer, ".eE"):
		return nil, chat.Refuse("“%s” needs a whole number.", question.Text)
	}
	return json.Number(answer), nil
}

// pickedValues undoes the joining of several picks into one answer. A value may itself hold a comma.
func pickedValues(question chat.Question, answer string) (values []string) {
	const separator = ", "
	for _, option := range question.Options {
		if strings.Contains(separator+answer+separator, separator+option.Value+separator) {
			values = append(values, option.Value)
		}
	}
	if len(question.Options) == 0 {
		return strings.Split(answer, separator)
	}
	return values
}

// elicit shows a server's request, and waits for an Answer.
func (p *process) elicit(id string, request gjson.Result) {
	asked := formOf(id, request)
	p.mu.Lock()
	p.prompts[id] = prompt{form: asked}
	p.mu.Unlock()
	tool := asked.tool
	tool.Prompt = &chat.Prompt{ID: id}
	p.decoder.emit(engine.Called{ID: asked.callID, Tool: tool})
}

// answerForm leaves the prompt open if the answers are refused.
func (p *process) answerForm(asked *form, decision chat.Decision) error {
	response, err := asked.response(decision)
	if err != nil {
		return err
	}
	if _, ok := p.removePrompt(decision.PromptID); !ok {
		return engine.ErrAnswered
	}
	p.onReader(func() { p.decoder.emit(engine.Returned{ID: asked.callID}) })
	return p.reply(decision.PromptID, response)
}
