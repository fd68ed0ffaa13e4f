package bench

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/sjson"
)

func recorded(b *testing.B, name string) []byte {
	data, err := os.ReadFile("../../../testdata/" + name)
	check(b, err)
	return data
}

// payload returns a recorded payload on one line, as the client sends it, with a command that is new.
func payload(b *testing.B, name string) string {
	if strings.HasPrefix(name, "Elicitation") {
		// These have no recording. They carry the common fields, and these of their own.
		return set(b, set(b, payload(b, "Notification"), "mcp_server_name", "tracker"), "message", "Which project?")
	}
	var line bytes.Buffer
	check(b, json.Compact(&line, recorded(b, "payloads/"+name+".json")))
	return strings.ReplaceAll(line.String(), "echo 3 passed", "echo "+rand.Text())
}

func set(b *testing.B, object, path, value string) string {
	object, err := sjson.Set(object, path, value)
	check(b, err)
	return object
}

var apiID = regexp.MustCompile(`"(msg|toolu)_`)

// turn is a recorded turn from its prompt on, under new ids.
func turn(b *testing.B) string {
	return apiID.ReplaceAllString(string(recorded(b, "transcripts/turn.jsonl")), `"${1}_`+rand.Text()[:8])
}

// cycle is what each cycle adds to a transcript: two requests, a tool call, its result and a final answer.
func cycle(b *testing.B) string {
	text := turn(b)
	return strings.TrimSuffix(text[strings.Index(text, `{"type":"api-request",`):], "\n")
}
