package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestConfigKeys(t *testing.T) {
	cases := map[string]struct {
		value, shown string
		want         Config
		refused      []string
	}{
		"alert-command":     {"logger -t night", "logger -t night", Config{AlertCommand: "logger -t night"}, nil},
		"alert-timeout":     {"15s", "15s", Config{AlertSeconds: new(15)}, []string{"0s", "21s", "soon"}},
		"desktop":           {"OFF", "off", Config{NoDesktop: true}, []string{"maybe"}},
		"terminal":          {"no", "off", Config{NoTerminal: true}, []string{"2"}},
		"digest":            {"true", "on", Config{Digest: true}, []string{"daily"}},
		"done-when-timeout": {"5m", "5m0s", Config{DoneWhenSeconds: new(300)}, []string{"11m", "-1s"}},
		"approval-wait":     {"1h", "1h0m0s", Config{ApprovalSeconds: new(3600)}, []string{"61m", "0s"}},
		"screen-tools":      {"a*, b", "a*,b", Config{ScreenTools: []string{"a*", "b"}}, []string{"["}},
		"max-hops":          {"3", "3", Config{MaxHops: new(3)}, []string{"0", "1001", "many"}},
	}
	for _, key := range Keys() {
		t.Run(key.Name, func(t *testing.T) {
			tt, found := cases[key.Name]
			if !found {
				t.Fatal("the key has no case")
			}
			var c Config
			if err := key.Set(&c, tt.value); err != nil || key.Get(c) != tt.shown {
				t.Errorf("shown as %q, %v, want %q", key.Get(c), err, tt.shown)
			}
			for _, bad := range tt.refused {
				if err := key.Set(&c, bad); err == nil || !strings.Contains(err.Error(), bad) {
					t.Errorf("%q gives %v, want a refusal that names it", bad, err)
				}
			}
			if !reflect.DeepEqual(c, tt.want) {
				t.Errorf("the configuration is %+v, want %+v", c, tt.want)
			}
			if err := key.Set(&c, ""); err != nil || key.Get(c) != key.Get(Config{}) {
				t.Errorf("shown as %q after a reset, %v", key.Get(c), err)
			}
		})
	}
}
