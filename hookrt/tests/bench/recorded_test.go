package bench

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig/puppet"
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

// testOutput is a tool's output of about that size, with the line ends and quotes that JSON has to escape.
func testOutput(size int) string {
	const line = "ok  \tshop/internal/payments\t0.412s\tcase \"refund after capture\" passed\n"
	return strings.Repeat(line, size/(len(puppet.Quote(line))-2))
}

// fill writes a transcript of at least that size, and waits for the disk so that writing back disturbs no sample.
func fill(b *testing.B, path, start string, size int) {
	check(b, os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.Create(path)
	check(b, err)
	block := strings.Repeat(cycle(b)+"\n", 10)
	written, err := f.WriteString(start)
	for ; err == nil && written < size; written += len(block) {
		_, err = f.WriteString(block)
	}
	check(b, err)
	check(b, f.Sync())
	check(b, f.Close())
}
