package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/policy/record"
)

const recorded = "../../testdata/transcripts"

// failer is what the helpers need of a test, a property or a benchmark.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t failer, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func appendTo(t failer, path, content string) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = f.WriteString(content)
	must(t, err)
	must(t, f.Close())
}

func fixture(t failer, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(recorded, name+".jsonl"))
	must(t, err)
	return string(data)
}

func readAll(path string, from *record.Cursor) (records []record.Record, scan record.Scan) {
	scan = Read(path, from, func(r record.Record) { records = append(records, r) })
	return records, scan
}

// outline names each record by its kind and its flags.
func outline(records []record.Record) string {
	var words []string
	for _, r := range records {
		word := string(r.Kind)
		for _, flag := range []struct {
			set  bool
			name string
		}{{r.Final, "final"}, {r.Typed, "typed"}, {r.Rewound, "rewound"}, {r.Automatic, "auto"}, {r.Sidechain, "side"}, {r.Reset != nil, "reset"}} {
			if flag.set {
				word += "+" + flag.name
			}
		}
		words = append(words, strings.Join(append([]string{word}, r.Marks...), ":"))
	}
	return strings.Join(words, " ")
}

func quoted(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(b.String(), "\n")
}

func prompt(text string) string {
	return `{"type":"user","message":{"role":"user","content":` + quoted(text) + "}}\n"
}

func result(text string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"toolu_1","content":[{"type":"text","text":` + quoted(text) + "}]}]}}\n"
}

func final(text string) string {
	return `{"type":"assistant","message":{"id":"msg_1","stop_reason":"end_turn","content":[{"type":"text","text":` + quoted(text) + "}]}}\n"
}

// with adds top-level fields to a line.
func with(line, format string, args ...any) string {
	return "{" + fmt.Sprintf(format, args...) + "," + line[1:]
}
