package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine"
)

// send makes a control request. then, if set, runs on the reading goroutine with the outcome.
func (p *process) send(subtype string, fields object, then func(gjson.Result, error)) error {
	p.mu.Lock()
	p.requests++
	id := strconv.Itoa(p.requests)
	if then != nil {
		p.awaited[id] = then
	}
	p.mu.Unlock()
	request := object{"subtype": subtype}
	maps.Copy(request, fields)
	return p.write(object{"type": "control_request", "request_id": id, "request": request})
}

// request is send for optional information. If it fails, then is not called.
func (p *process) request(subtype string, fields object, then func(gjson.Result)) {
	_ = p.send(subtype, fields, func(response gjson.Result, err error) {
		if err == nil {
			then(response)
		}
	})
}

// onReader runs work on the reading goroutine, which alone may call the sink. It sends a harmless request
// and runs work with the response, so work comes before the effects of any later write.
func (p *process) onReader(work func()) {
	_ = p.send("get_binary_version", nil, func(gjson.Result, error) { work() })
}

// await is request that waits for the outcome.
func (p *process) await(ctx context.Context, subtype string, fields object, then func(gjson.Result)) error {
	outcome := make(chan error, 1)
	// If the write fails the CLI has gone, and done tells why.
	_ = p.send(subtype, fields, func(response gjson.Result, err error) {
		if err == nil {
			then(response)
		}
		outcome <- err
	})
	select {
	case err := <-outcome:
		return err
	case <-p.done:
		return cmp.Or(p.cause, fmt.Errorf("%s was closed", name))
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// call makes a control request and returns its response.
func (p *process) call(ctx context.Context, subtype string, fields object) (gjson.Result, error) {
	response := make(chan gjson.Result, 1)
	if err := p.await(ctx, subtype, fields, func(r gjson.Result) { response <- r }); err != nil {
		return gjson.Result{}, err
	}
	return <-response, nil
}

func (p *process) handleResponse(response gjson.Result) {
	id := response.Get("request_id").Str
	p.mu.Lock()
	then := p.awaited[id]
	delete(p.awaited, id)
	p.mu.Unlock()
	switch {
	case then == nil:
	case response.Get("subtype").Str == "error":
		then(gjson.Result{}, errors.New(response.Get("error").Str))
	default:
		then(response.Get("response"), nil)
	}
}

// handleRequest handles a control request from the CLI, which waits for the reply.
func (p *process) handleRequest(id string, request gjson.Result) {
	switch subtype := request.Get("subtype").Str; {
	case subtype == "can_use_tool":
		p.prompt(id, request)
	case subtype == "elicitation":
		p.elicit(id, request)
	case subtype == "hook_callback" && p.onHook != nil:
		p.onHook(id, request.Get("input"))
	default:
		_ = p.write(object{"type": "control_response", "response": object{
			"subtype": "error", "request_id": id, "error": "Asides does not support " + subtype,
		}})
	}
}

func (p *process) reply(id string, response object) error {
	return p.write(object{"type": "control_response", "response": object{"subtype": "success", "request_id": id, "response": response}})
}

// Interrupt implements engine.Process.
func (p *process) Interrupt() error {
	p.decoder.interrupted.Store(true)
	return p.send("interrupt", object{"cancel_queued": true}, nil)
}

// Configure implements engine.Process.
func (p *process) Configure(ctx context.Context, choices chat.Choices) error {
	p.mu.Lock()
	before := p.choices
	p.choices = choices
	p.mu.Unlock()
	var needsRestart bool
	change := func(old, value, subtype string, fields object) {
		if old == value && subtype != "set_permission_mode" {
			return
		}
		// Only a new process can go back to a default, or begin to bypass permissions.
		if value == "" {
			needsRestart = needsRestart || old != ""
		} else if _, err := p.call(ctx, subtype, fields); err != nil {
			needsRestart = true
		}
	}
	// The mode is always sent, since the agent may have changed it from within.
	change(before.PermissionMode, choices.PermissionMode, "set_permission_mode", object{"mode": choices.PermissionMode})
	change(before.Model, choices.Model, "set_model", object{"model": choices.Model})
	change(before.Effort, choices.Effort, "apply_flag_settings", object{"settings": object{"effortLevel": choices.Effort}})
	p.awaitSettings(ctx)
	if needsRestart {
		return engine.ErrNeedsRestart
	}
	return nil
}
