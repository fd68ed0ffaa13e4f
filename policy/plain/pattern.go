package plain

import (
	"regexp"
	"sync"
)

var patterns sync.Map

// Pattern returns one of the program's own regular expressions, never one made of input. It is
// compiled on first use, since most hooks need none.
func Pattern(expr string) *regexp.Regexp {
	re, ok := patterns.Load(expr)
	if !ok {
		re, _ = patterns.LoadOrStore(expr, regexp.MustCompile(expr))
	}
	return re.(*regexp.Regexp)
}
