package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for _, tt := range []struct {
		in   string
		max  int
		want string
	}{
		{"  fix\r\n\tthe\u00a0 build \n", 80, "fix the build"},
		{"exactly", 7, "exactly"},
		{"exactly  \n", 7, "exactly"},
		{"one more", 7, "one mo…"},
		{"cut at a space", 5, "cut…"},
		{"größe größe", 5, "größ…"},
		{"ab", 1, "…"},
		{"ab", 0, ""},
		{"", 5, ""},
		{"\x1b]0;title\x07done", 80, "\ufffd]0;title\ufffddone"},
		{"a\u009b2Jb\x9b\x7f", 80, "a\ufffd2Jb\ufffd\ufffd"},
		{"safe\u202etxt.exe\u200f", 80, "safe\ufffdtxt.exe"},
		{"👩\u200d💻 at work", 80, "👩\u200d💻 at work"},
		{"a" + strings.Repeat(" ", 1<<20) + "b", 10, "a…"},
	} {
		if got := Line(tt.in, tt.max); got != tt.want {
			t.Errorf("Line(%.40q, %d) = %q, want %q", tt.in, tt.max, got, tt.want)
		}
	}
}

func TestBlock(t *testing.T) {
	const in = "a\r\n\tb  c\rover\x1b[2K\xff\u2066\u2028"
	if got, want := Block(in), "a\n\tb  c\nover\ufffd[2K\ufffd\ufffd\n"; got != want {
		t.Errorf("Block(%q) = %q, want %q", in, got, want)
	}
}

func TestHeadAndTail(t *testing.T) {
	for _, tt := range []struct {
		max        int
		head, tail string
	}{{-1, "", ""}, {0, "", ""}, {2, "", ""}, {3, "€", ""}, {4, "€a", "🙂"}, {7, "€a", "a🙂"}, {8, "€a🙂", "€a🙂"}} {
		if head, tail := Head("€a🙂", tt.max), Tail("€a🙂", tt.max); head != tt.head || tail != tt.tail {
			t.Errorf("at %d bytes: head %q and tail %q, want %q and %q", tt.max, head, tail, tt.head, tt.tail)
		}
	}
}

func FuzzPlain(f *testing.F) {
	f.Add("a \x1b[31m\u202e größe\r\n\xff", 6)
	f.Add("", -1)
	f.Fuzz(func(t *testing.T, s string, n int) {
		line := Line(s, n)
		if !utf8.ValidString(line) || utf8.RuneCountInString(line) > max(n, 0) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("Line = %q", line)
		}
		if again := Line(line, n); again != line {
			t.Errorf("Line = %q, then %q", line, again)
		}
		block := Block(s)
		if !utf8.ValidString(block) || strings.ContainsFunc(block, func(r rune) bool {
			return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
		}) {
			t.Errorf("Block = %q", block)
		}
		head, tail := Head(s, n), Tail(s, n)
		if !strings.HasPrefix(s, head) || !strings.HasSuffix(s, tail) || max(len(head), len(tail)) > max(n, 0) ||
			utf8.ValidString(s) && (!utf8.ValidString(head) || !utf8.ValidString(tail)) {
			t.Errorf("Head = %q, Tail = %q", head, tail)
		}
	})
}
