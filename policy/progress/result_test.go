package progress

import (
	"strings"
	"testing"
)

func TestResultDigest(t *testing.T) {
	huge := strings.Repeat("--- PASS: TestCart (0.01s)\n", 40_000)
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ok  \tshop/cart\t0.003s", "ok  \tshop/cart\t12.41s", true},
		{"3 passed in 999ms", "3 passed in 1m 2.5s", true},
		{"Time:   0.9 s, 41µs each", "Time:  11.25 s, 1.2ms each", true},
		{"real\t0m0.004s", "real\t1m12.000s", true},
		{"queued 5 seconds ago", "queued 2 minutes ago", true},
		{"at 2026-03-01T23:59:59.123Z up", "at 2026-03-02T00:00:01+01:00 up", true},
		{"2026/03/01 9:59:59 listening", "2026/03/02 10:00:00 listening", true},
		{"Mon Jan  4 13:02:18 UTC 2027", "Mon Jan  4 13:02:19 UTC 2027", true},
		{"1799067738", "1799067739", true},
		{"1799067738123456789", "1799067739000000001", true},
		{`{"Action":"pass","Elapsed":0.12}`, `{"Action":"pass","Elapsed":3}`, true},
		{"# duration_ms 41.5", "# duration_ms 107.25", true},
		{"[main 3fa91c0] Flip", "[main 4417203] Flip", true},
		{huge, strings.ReplaceAll(huge, "0.01s", "10.5s"), true},

		{"check 7", "check 8", false},
		{"3 passed in 1s", "4 passed in 1s", false},
		{"2 skipped", "3 skipped", false},
		{"cart.go:12:34: undefined", "cart.go:13:34: undefined", false},
		{"coverage: 71.5%", "coverage: 72.5%", false},
		{"v1.2.3", "v1.2.4", false},
		{"1234567 rows", "1234568 rows", false},
		{"TestRetry5s", "TestRetry6s", false},
		{"a" + huge, "b" + huge, false},
		{huge + "PASS", huge + "FAIL", false},
	} {
		if same := ResultDigest(c.a) == ResultDigest(c.b); same != c.same {
			t.Errorf("%.60q and %.60q: same is %v", c.a, c.b, same)
		}
	}
}

func FuzzResultDigest(f *testing.F) {
	f.Add("ok 0.003s 12:00 2026-03-01 time=1 3fa91c0] 4µ")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < resultSpan && ResultDigest(text+"\nin 1s") != ResultDigest(text+"\nin 20ms") {
			t.Errorf("a duration after %q counts", text)
		}
	})
}

func BenchmarkResultDigest(b *testing.B) {
	for name, lines := range map[string]int{"4kB": 100, "10MB": 250_000} {
		text := strings.Repeat("12\t\treturn cart.Total(items, 0.25), nil\n", lines)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ResultDigest(text)
			}
		})
	}
}
