package rig

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
)

type message struct {
	ID         string  `json:"id"`
	Type       string  `json:"type"`
	Role       string  `json:"role"`
	Model      string  `json:"model"`
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason,omitempty"`
	Usage      usage   `json:"usage"`
}

type block struct {
	Type  string          `json:"type"`
	Text  *string         `json:"text,omitempty"`
	ID    string          `json:"id,omitempty"`
	Name  string          `json:"name,omitempty"`
	Input json.RawMessage `json:"input,omitempty"`
}

type usage struct {
	Input         int `json:"input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
	CacheRead     int `json:"cache_read_input_tokens"`
	Output        int `json:"output_tokens"`
}

// An event is one item of a streamed message, or the body of an error.
type event struct {
	Type    string    `json:"type"`
	Message *message  `json:"message,omitempty"`
	Index   *int      `json:"index,omitempty"`
	Block   *block    `json:"content_block,omitempty"`
	Delta   *delta    `json:"delta,omitempty"`
	Usage   *usage    `json:"usage,omitempty"`
	Error   *APIError `json:"error,omitempty"`
}

type delta struct {
	Type       string `json:"type,omitempty"`
	Text       string `json:"text,omitempty"`
	JSON       string `json:"partial_json,omitempty"`
	StopReason string `json:"stop_reason,omitempty"`
}

func writeReply(out http.ResponseWriter, reply Reply, model string, stream bool) {
	maps.Copy(out.Header(), reply.Header)
	failure := event{Type: "error", Error: reply.Error}
	switch {
	case reply.Error != nil && reply.Error.Status == http.StatusOK && stream:
		writeEvents(out, failure)
	case reply.Error != nil:
		writeJSON(out, reply.Error.Status, failure)
	case stream:
		writeEvents(out, reply.message(model).events()...)
	default:
		writeJSON(out, http.StatusOK, reply.message(model))
	}
}

func writeEvents(out http.ResponseWriter, events ...event) {
	var body bytes.Buffer
	for _, e := range events {
		fmt.Fprintf(&body, "event: %s\ndata: %s\n\n", e.Type, encode(e))
	}
	out.Header().Set("Content-Type", "text/event-stream")
	_, _ = body.WriteTo(out) // a client may hang up at any time
}

func writeJSON(out http.ResponseWriter, status int, value any) {
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(status)
	_, _ = out.Write(encode(value)) // a client may hang up at any time
}

// encode panics on a tool input that is no JSON value, which is a mistake in the script.
func encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func (r Reply) message(model string) message {
	// The three input counts add up to Tokens, and none of them alone is it.
	tokens := cmp.Or(r.Tokens, 20_000)
	fresh, cached := tokens/100, tokens/10
	m := message{
		ID: "msg_" + rand.Text(), Type: "message", Role: "assistant", Model: model,
		Content: []block{}, StopReason: "end_turn",
		Usage: usage{Input: fresh, CacheCreation: cached, CacheRead: tokens - fresh - cached, Output: 20},
	}
	if r.Text != "" {
		m.Content = append(m.Content, block{Type: "text", Text: &r.Text})
	}
	for _, call := range r.Tools {
		m.Content = append(m.Content, block{Type: "tool_use", ID: "toolu_" + rand.Text(), Name: call.Name, Input: encode(call.Input)})
		m.StopReason = "tool_use"
	}
	if r.CutOff {
		m.StopReason = "max_tokens"
	}
	return m
}

func (m message) events() []event {
	opening := m
	opening.Content, opening.StopReason = []block{}, ""
	events := []event{{Type: "message_start", Message: &opening}}
	for i, b := range m.Content {
		var d delta
		if b.Text != nil {
			d, b.Text = delta{Type: "text_delta", Text: *b.Text}, new("")
		} else {
			d, b.Input = delta{Type: "input_json_delta", JSON: string(b.Input)}, json.RawMessage("{}")
		}
		events = append(events,
			event{Type: "content_block_start", Index: &i, Block: &b},
			event{Type: "content_block_delta", Index: &i, Delta: &d},
			event{Type: "content_block_stop", Index: &i})
	}
	return append(events,
		event{Type: "message_delta", Delta: &delta{StopReason: m.StopReason}, Usage: &m.Usage},
		event{Type: "message_stop"})
}
