package statefile

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/handover"
)

func digestOn(c *config.Config) error {
	c.Digest = true
	return nil
}

func TestAnEmptyConfigurationIsTheDefault(t *testing.T) {
	for _, text := range []string{"", " \r\n", "\uFEFF", "{}", "null", `{"config":null}`} {
		st := newStore(t)
		write(t, st.ConfigPath(), text)
		must(t, st.EditConfig(digestOn))
		if got, err := st.Config(); err != nil || !got.Digest || got.HopLimit() != new(config.Config).HopLimit() {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestAConfigurationThatIsNotUnderstoodIsNamedAndKept(t *testing.T) {
	for text, cause := range map[string]string{
		"{\r\n\"config\": {\r\n\"digest\": true,\r\n}}": "line 4",
		"// mine\n{}": "line 1",
		"{\"config\":{\"alert_command\":\"gr\xf6\xdfe\"}}": "not UTF-8",
		`{"config":{"digest":"on"}}`:                       `config: digest: "on" is not true or false`,
		`{"config":{"max_hops":2.5}}`:                      "config: max_hops: 2.5 is not a whole number",
		`{"config":{"alert-command":"x"}}`:                 `config: "alert-command" is not a key. The keys there are: alert_command, `,
		`{"alert_command":"x"}`:                            "The keys there are: version, config",
		`{"config":{"rules":{"form":"x"}}}`:                `config: rules: "form" is not a key`,
		`{"version":2,"config":{"later":1}}`:               "newer hookmgr",
	} {
		st := newStore(t)
		write(t, st.ConfigPath(), text)
		_, err := st.Config()
		wantError(t, err, st.ConfigPath(), cause)
		wantError(t, st.EditConfig(digestOn), cause)
		if read(t, st.ConfigPath()) != text {
			t.Errorf("%q was overwritten", text)
		}
	}
}

func TestABadValueFallsBackAloneAndCanBeMended(t *testing.T) {
	st := newStore(t)
	write(t, st.ConfigPath(), `{"config":{"alert_command":"x","max_hops":-1,"screen_tools":["["]}}`)
	got, err := st.Config()
	wantError(t, err, "max-hops", "from 1 to 1000", "screen-tools", "not a pattern")
	if got.AlertCommand != "x" || got.MaxHops != nil || len(got.ScreenTools) > 0 {
		t.Errorf("got %+v", got)
	}
	must(t, st.EditConfig(func(c *config.Config) error {
		c.MaxHops, c.ScreenTools = new(3), nil
		return nil
	}))
	if got, err := st.Config(); err != nil || got.HopLimit() != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARefusedEditWritesNothing(t *testing.T) {
	st, refusal := newStore(t), errors.New("no")
	err := st.EditConfig(func(c *config.Config) error { return errors.Join(digestOn(c), refusal) })
	if !errors.Is(err, refusal) || exists(st.ConfigPath()) {
		t.Errorf("got %v", err)
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	st, errs := newStore(t), make([]error, 8)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			errs[i] = st.EditConfig(func(c *config.Config) error {
				c.AlertCommand += "x"
				return nil
			})
		})
	}
	all.Wait()
	done := slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, ErrLocked) })
	if got, err := st.Config(); err != nil || len(got.AlertCommand) != len(done) {
		t.Errorf("got %q and %v after %v", got.AlertCommand, err, done)
	}
}

func TestTheLastCompactionsAreKeptByProjectAndWindow(t *testing.T) {
	st := newStore(t)
	write(t, st.compactionsPath("/shop", 200), "damaged")
	for _, tokens := range []int64{1, 2, 3, 4} {
		must(t, st.AddCompaction(handover.Compaction{Root: "/shop", Window: 200, Tokens: tokens}))
	}
	if got := st.Compactions("/shop", 200); !slices.Equal(got, []int64{2, 3, 4}) || st.Compactions("/shop", 1000) != nil || st.Compactions("/web", 200) != nil {
		t.Errorf("got %v", got)
	}
}
