package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// PlanFile in a tool's input stands for the file in which the CLI has told the model to write its plan.
const PlanFile = "$PLAN_FILE"

var planFile = regexp.MustCompile(`/[^\s"\\]*/plans/[\w-]+\.md`)

// message writes a reply in the Messages API: as events, or whole for a request that does not stream.
type message struct {
	*response
	streams bool
	blocks  []object
}

func (r *response) writeMessage() {
	m := &message{response: r, streams: r.request.Get("stream").Bool()}
	body := object{"id": newID("msg_"), "type": "message", "role": "assistant", "model": r.request.Model, "content": []any{}}
	body["usage"] = m.openingUsage()
	if r.reply.Unanswered {
		r.wait()
	}
	m.send("message_start", object{"message": body})
	m.think()
	m.useServerTools()
	m.speak()
	m.callTools()
	stop := "end_turn"
	if r.full() {
		stop = "max_tokens"
	} else if len(r.reply.Tools) > 0 {
		stop = "tool_use"
	}
	m.send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": m.closingUsage()})
	m.send("message_stop", object{})
	if !m.streams {
		body["content"], body["stop_reason"], body["usage"] = m.blocks, stop, m.closingUsage()
		r.w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(r.w).Encode(body)
	}
}

func usageFields(usage Usage) object {
	return object{
		"input_tokens": usage.Input, "output_tokens": max(1, usage.Output), "cache_read_input_tokens": usage.CacheRead,
		"cache_creation_input_tokens": usage.CacheWrite + usage.CacheWriteHour,
		"cache_creation":              object{"ephemeral_5m_input_tokens": usage.CacheWrite, "ephemeral_1h_input_tokens": usage.CacheWriteHour},
	}
}

func (m *message) openingUsage() object {
	if m.reply.LateUsage {
		return usageFields(Usage{Input: m.request.Usage.Prompt()})
	}
	fields := usageFields(m.request.Usage)
	fields["speed"] = cmp.Or(m.reply.Speed, "standard")
	return fields
}

func (m *message) closingUsage() object {
	fields := usageFields(m.request.Usage)
	fields["server_tool_use"] = object{"web_search_requests": m.request.Searches}
	// A stream's last event does not repeat how the writes are split by lifetime.
	if m.streams && !m.reply.LateUsage {
		delete(fields, "cache_creation")
	}
	if m.request.Advisor != "" {
		own, advice := usageFields(m.request.Usage), usageFields(m.request.AdvisorUsage)
		own["type"], advice["type"], advice["model"] = "message", "advisor_message", m.request.Advisor
		fields["iterations"] = []object{own, advice}
	}
	return fields
}

func (m *message) think() {
	if m.reply.Thinking == "" && m.reply.Hidden == 0 {
		return
	}
	m.begin(object{"type": "thinking", "thinking": "", "signature": ""})
	m.write("thinking_delta", "thinking", m.reply.Thinking)
	const step = 50
	hidden := 0
	for hidden < m.reply.Hidden && !m.full() && m.ctx.Err() == nil {
		time.Sleep(time.Duration(m.reply.PauseMillis) * time.Millisecond)
		hidden += step
		m.written.count += step
		m.charge(func(request *Request) { request.Usage.Output = m.tokens() })
		if !m.reply.Silent {
			m.delta(object{"type": "thinking_delta", "thinking": "", "estimated_tokens": step})
		}
	}
	if m.reply.Text == "" && len(m.reply.Tools) == 0 {
		m.wait()
	}
	signed := signature + strconv.Itoa(hidden)
	m.blocks[m.index]["signature"] = signed
	m.delta(object{"type": "signature_delta", "signature": signed})
	m.end()
}

func (m *message) useServerTools() {
	for range m.reply.Searches {
		m.charge(func(request *Request) { request.Searches++ })
		m.serverTool("web_search", []object{{"type": "web_search_result", "title": "A page", "url": "https://example.com/", "encrypted_content": ""}})
	}
	if advisor := m.request.Get(`tools.#(name=="advisor").model`).Str; advisor != "" && m.reply.Advise {
		// The advisor reads the whole conversation, with no cache.
		m.charge(func(request *Request) {
			request.Advisor, request.AdvisorUsage = advisor, Usage{Input: request.Usage.Prompt(), Output: 1500}
		})
		m.serverTool("advisor", object{"type": "advisor_result", "text": "Go ahead."})
	}
}

func (m *message) serverTool(name string, result any) {
	id := newID("srvtoolu_")
	m.begin(object{"type": "server_tool_use", "id": id, "name": name, "input": object{}})
	m.end()
	m.begin(object{"type": name + "_tool_result", "tool_use_id": id, "content": result})
	m.end()
}

func (m *message) speak() {
	if m.reply.Text == "" && !m.reply.Endless || m.full() {
		m.wait()
		m.breakOff()
		return
	}
	m.begin(object{"type": "text", "text": ""})
	m.write("text_delta", "text", m.reply.Text)
	for n := 1; m.reply.Endless && !m.full() && m.ctx.Err() == nil; n++ {
		m.write("text_delta", "text", fmt.Sprintf(" And there is also point %d to consider, which takes a line or so.", n))
	}
	m.wait()
	m.breakOff()
	m.end()
}

// breakOff ends the response here, if the reply says so.
func (m *message) breakOff() {
	if m.reply.Overload {
		m.send("error", object{"error": object{"type": "overloaded_error", "message": "Overloaded"}})
	}
	if m.reply.Overload || m.reply.Cut {
		// A client drops what it has not read when the connection breaks.
		time.Sleep(300 * time.Millisecond)
		panic(http.ErrAbortHandler)
	}
}

func (m *message) callTools() {
	for _, tool := range m.reply.Tools {
		if m.full() {
			return
		}
		input, _ := json.Marshal(tool.Input)
		input = bytes.ReplaceAll(input, []byte(PlanFile), []byte(planFile.FindString(m.request.Body)))
		m.begin(object{"type": "tool_use", "id": newID("toolu_"), "name": tool.Name, "input": object{}})
		m.chunks(string(input), func(chunk string) { m.delta(object{"type": "input_json_delta", "partial_json": chunk}) })
		m.blocks[m.index]["input"] = json.RawMessage(input)
		m.end()
	}
}

func (m *message) begin(block object) {
	m.send("content_block_start", object{"index": m.index, "content_block": block})
	m.blocks = append(m.blocks, block)
}

func (m *message) end() {
	m.send("content_block_stop", object{"index": m.index})
	m.index++
}

// write adds text to a field of the open block.
func (m *message) write(kind, field, text string) {
	m.chunks(text, func(chunk string) {
		if block := m.blocks[m.index]; !m.streams {
			block[field] = block[field].(string) + chunk
		}
		m.delta(object{"type": kind, field: chunk})
	})
}

func (m *message) delta(delta object) {
	m.send("content_block_delta", object{"index": m.index, "delta": delta})
}

func (m *message) send(kind string, fields object) {
	if m.streams {
		m.event(kind, fields)
	}
}
