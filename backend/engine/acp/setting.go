package acp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/rpc"
)

// setting is one thing that the agent lets the user choose.
type setting struct {
	current string
	options []chat.Option
	// method sets it, and takes the value as the parameter named by field.
	method, field string
	configID      string
}

type settings struct{ model, effort, mode setting }

// read takes in a description of the settings, in the protocol's older form or its newer.
func (s *settings) read(body gjson.Result) {
	if models := body.Get("models"); models.IsObject() {
		s.model = setting{current: models.Get("currentModelId").Str, options: optionsOf(models.Get("availableModels"), "modelId"), method: "session/set_model", field: "modelId"}
	}
	if modes := body.Get("modes"); modes.IsObject() {
		s.mode = setting{current: modes.Get("currentModeId").Str, options: optionsOf(modes.Get("availableModes"), "id"), method: "session/set_mode", field: "modeId"}
	}
	if !body.Get("configOptions").IsArray() {
		return
	}
	// The list is always whole, and a model without efforts leaves that option out.
	s.effort = setting{}
	for _, option := range body.Get("configOptions").Array() {
		into := s.ofCategory(option.Get("category").Str)
		if into != nil && option.Get("type").Str == "select" {
			*into = setting{
				current: option.Get("currentValue").Str, options: optionsOf(option.Get("options"), "value"),
				method: "session/set_config_option", field: "value", configID: option.Get("id").Str,
			}
		}
	}
}

// ofCategory is nil for a category that the app does not offer.
func (s *settings) ofCategory(category string) *setting {
	switch category {
	case "model":
		return &s.model
	case "thought_level":
		return &s.effort
	case "mode":
		return &s.mode
	}
	return nil
}

func optionsOf(list gjson.Result, key string) (options []chat.Option) {
	for _, entry := range list.Array() {
		if group := entry.Get("options"); group.IsArray() {
			options = append(options, optionsOf(group, key)...)
			continue
		}
		value := entry.Get(key).Str
		options = append(options, chat.Option{Value: value, Label: cmp.Or(entry.Get("name").Str, value), Description: entry.Get("description").Str})
	}
	return options
}

func (s *settings) choices() chat.Choices {
	return chat.Choices{Model: s.model.current, Effort: s.effort.current, PermissionMode: s.mode.current}
}

func (s *settings) catalog() chat.Catalog {
	catalog := chat.Catalog{Modes: s.mode.options, Defaults: s.choices()}
	var efforts []string
	for _, effort := range s.effort.options {
		efforts = append(efforts, effort.Value)
	}
	for _, option := range s.model.options {
		catalog.Models = append(catalog.Models, chat.Model{Option: option, ID: option.Value, Efforts: efforts})
	}
	return catalog
}

// Configure sets the model first, since the efforts on offer depend on it.
func (p *process) Configure(ctx context.Context, choices chat.Choices) error {
	if err := p.set(ctx, "model", &p.settings.model, cmp.Or(choices.Model, p.defaults.Model)); err != nil {
		return err
	}
	// A refused effort is ignored. The agent lists efforts for its current model only, so the new model may lack this one.
	if err := p.set(ctx, "effort", &p.settings.effort, cmp.Or(choices.Effort, p.defaults.Effort)); err != nil && chat.AsRefusal(err) == nil {
		return err
	}
	return p.set(ctx, "mode", &p.settings.mode, cmp.Or(choices.PermissionMode, p.defaults.PermissionMode))
}

func (p *process) set(ctx context.Context, name string, which *setting, value string) error {
	p.Lock()
	was := *which
	// Set ahead of the call, so that the agent's echo of it is not taken for a change of its own.
	which.current = cmp.Or(value, was.current)
	p.Unlock()
	if value == "" || value == was.current {
		return nil
	}
	err := error(&rpc.Error{Reason: "it offers no such choice."})
	if was.method != "" {
		params := rpc.Object{"sessionId": p.session, was.field: value}
		if was.configID != "" {
			params["configId"] = was.configID
		}
		_, err = p.Call(ctx, was.method, params)
	}
	if err == nil {
		return nil
	}
	p.Lock()
	which.current = was.current
	p.Unlock()
	if refused, ok := errors.AsType[*rpc.Error](err); ok {
		return chat.Refuse("%s won't use the %s %s: %s", p.engine.Name, name, value, refused.Reason)
	}
	return err
}

func (s setting) offers(value string) bool {
	return slices.ContainsFunc(s.options, func(option chat.Option) bool { return option.Value == value })
}
