package codec

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/policy"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, so -rapid.seed still chooses another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// draw fills a value, and leaves about a quarter of its parts zero. Slices are nil or have items.
func draw(t *rapid.T, v reflect.Value) {
	switch kind := v.Kind(); {
	case rapid.IntRange(0, 3).Draw(t, "zero") == 3:
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(rapid.Int64Range(0, 1<<37).Draw(t, "s"), rapid.Int64Range(0, 1e9-1).Draw(t, "ns")).UTC()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			draw(t, field)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		draw(t, v.Elem())
	case kind == reflect.Slice:
		for i := range rapid.IntRange(1, 3).Draw(t, "items") {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			draw(t, v.Index(i))
		}
	case kind == reflect.String:
		v.SetString(rapid.String().Draw(t, "text"))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(rapid.Int64().Draw(t, "int"))
	default:
		v.SetUint(rapid.Uint64().Draw(t, "uint"))
	}
}

func agrees[T any](t *rapid.T) {
	var value, theirRead, ourRead T
	draw(t, reflect.ValueOf(&value).Elem())
	ours := Append(nil, &value)
	theirs, err := json.Marshal(&value)
	if err := errors.Join(err, json.Unmarshal(ours, &theirRead), Decode(string(theirs), &ourRead)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(theirRead, value) || !reflect.DeepEqual(ourRead, value) ||
		!reflect.DeepEqual(gjson.ParseBytes(ours).Value(), gjson.ParseBytes(theirs).Value()) {
		t.Fatalf("ours:   %s\ntheirs: %s", ours, theirs)
	}
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	t.Run("Session", rapid.MakeCheck(agrees[policy.Session]))
	t.Run("Entry", rapid.MakeCheck(agrees[policy.Entry]))
	t.Run("Receipt", rapid.MakeCheck(agrees[policy.Receipt]))
	t.Run("Config", rapid.MakeCheck(agrees[policy.Config]))
	t.Run("Alert", rapid.MakeCheck(agrees[policy.Alert]))
}

func TestAnyTextAndTimeMakeOneValidLine(t *testing.T) {
	entry := policy.Entry{At: time.Date(2026, 3, 1, 1, 0, 0, 0, time.FixedZone("", 3600)), Text: "a\xffb\n\x00\u2028"}
	line := Append(nil, &entry)
	var got policy.Entry
	if err := json.Unmarshal(line, &got); err != nil || got.Text != "a\uFFFDb\n\x00\u2028" ||
		!strings.HasPrefix(string(line), `{"at":"2026-03-01T00:00:00Z"`) {
		t.Errorf("%s: %v", line, err)
	}
}

func TestDecodeNamesTheKeyThatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		``:                                    ErrSyntax.Error(),
		`{"id":"a"} x`:                        ErrSyntax.Error(),
		`"a"`:                                 `"a" is not an object`,
		`{"id":1}`:                            "id: 1 is not a text in quotes",
		`{"since":1}`:                         "since: ",
		`{"version":9223372036854775808}`:     "not a whole number in range",
		`{"goal":{"briefed":-1}}`:             "goal: briefed: ",
		`{"mail":{"items":[{"hops":"one"}]}}`: "mail: items: hops: ",
	} {
		if err := Decode(text, new(policy.Session)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestDecodePassesOverUnknownKeysAndTakesTheLastOfTwo(t *testing.T) {
	var got policy.Session
	err := Decode(`{"later":{"id":[1]},"id":"a","goal":null,"unshown":["x"],"unshown":["y"]}`, &got)
	if want := (policy.Session{ID: "a", Unshown: []string{"y"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// What decodes is JSON, and what is written of it reads back the same.
func FuzzDecode(f *testing.F) {
	paths, _ := filepath.Glob("../../testdata/state/v1/sessions/*.json")
	state, err := os.ReadFile(paths[0])
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(state))
	f.Add(`{"id":"\ud83d\ude00\ud83d","since":"2026-03-01T00:00:00.5+01:00","workers":[null,{}],"goal":{"until":null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second, standard policy.Session
		if Decode(text, &first) != nil {
			return
		}
		written := Append(nil, &first)
		if err := errors.Join(Decode(string(written), &second), json.Unmarshal(written, &standard)); err != nil || !json.Valid([]byte(text)) {
			t.Fatalf("%s: %v", written, err)
		}
		if ours, theirs := Append(nil, &second), Append(nil, &standard); string(ours) != string(theirs) {
			t.Fatalf("ours:   %s\ntheirs: %s", ours, theirs)
		}
	})
}
