package policy_test

import (
	"reflect"
	"testing"

	"github.com/hookmgr/hookmgr/policy"
)

func TestConfigKeys(t *testing.T) {
	cases := map[string]struct {
		value, shown string
		want         policy.Config
		refused      []string
	}{
		"alert-command":     {"logger -t night", "logger -t night", policy.Config{AlertCommand: "logger -t night"}, nil},
		"alert-timeout":     {"15s", "15s", policy.Config{AlertSeconds: new(15)}, []string{"0s", "21s", "soon"}},
		"desktop":           {"OFF", "off", policy.Config{NoDesktop: true}, []string{"maybe"}},
		"terminal":          {"no", "off", policy.Config{NoTerminal: true}, []string{"2"}},
		"digest":            {"true", "on", policy.Config{Digest: true}, []string{"daily"}},
		"done-when-timeout": {"5m", "5m0s", policy.Config{DoneWhenSeconds: new(300)}, []string{"11m", "-1s"}},
		"screen-tools":      {"a*, b", "a*,b", policy.Config{ScreenTools: []string{"a*", "b"}}, []string{"["}},
		"max-hops":          {"3", "3", policy.Config{MaxHops: new(3)}, []string{"0", "1001", "many"}},
	}
	for _, key := range policy.ConfigKeys() {
		t.Run(key.Name, func(t *testing.T) {
			tt, found := cases[key.Name]
			if !found {
				t.Fatal("the key has no case")
			}
			var c policy.Config
			same(t, "error", key.Set(&c, tt.value), nil)
			for _, bad := range tt.refused {
				has(t, errorText(key.Set(&c, bad)), bad)
			}
			if !reflect.DeepEqual(c, tt.want) {
				t.Errorf("the configuration is %+v, want %+v", c, tt.want)
			}
			same(t, "shown", key.Get(c), tt.shown)
			same(t, "error", key.Set(&c, ""), nil)
			same(t, "shown after a reset", key.Get(c), key.Get(policy.Config{}))
		})
	}
}
