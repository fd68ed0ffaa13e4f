package rig

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// A Stream is a client that a program drives through stream-json, as the SDKs and the IDE extensions do.
type Stream struct {
	*Job
	input io.WriteCloser
}

// OpenStream starts such a client in dir. It runs until [Stream.Close].
func (w *World) OpenStream(dir string, opts ...ClientOption) *Stream {
	w.t.Helper()
	format := Args("-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json")
	cmd, _ := w.claude(dir, append([]ClientOption{format}, opts...))
	input, err := cmd.cmd.StdinPipe()
	w.must(err)
	return &Stream{cmd.Start(), input}
}

// Submit writes a user's message to the client's input, and does not wait for its effect.
func (s *Stream) Submit(text string) {
	s.w.t.Helper()
	line, err := sjson.Set(`{"type":"user","message":{"role":"user"}}`, "message.content", text)
	s.w.must(err)
	_, err = io.WriteString(s.input, line+"\n")
	s.w.must(err)
}

// Results returns the record that ended each turn so far.
func (s *Stream) Results() (results []gjson.Result) {
	for line := range strings.Lines(s.Stdout()) {
		if record := gjson.Parse(line); strings.HasSuffix(line, "\n") && record.Get("type").Str == "result" {
			results = append(results, record)
		}
	}
	return results
}

// Close ends the input, and waits for the client to exit.
func (s *Stream) Close() Result {
	s.w.t.Helper()
	s.w.must(s.input.Close())
	return s.Wait()
}
