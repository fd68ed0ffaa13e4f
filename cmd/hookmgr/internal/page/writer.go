package page

import (
	"fmt"
	"html"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// textLimit is the most runes of any one text that the page holds.
const textLimit = 600

// markup is HTML that this package wrote. A constant becomes markup by itself; a string variable does not.
type markup string

// writer escapes by construction. Unlike html/template, it also bounds each text and strips its control characters.
type writer struct{ strings.Builder }

// add writes markup around values. Whatever is neither markup nor a number becomes text, fit for an
// element or a quoted attribute.
func (w *writer) add(format markup, values ...any) {
	safe := make([]any, len(values))
	for i, value := range values {
		switch value.(type) {
		case markup, int, int64, float64:
			safe[i] = value
		default:
			safe[i] = html.EscapeString(plain.Line(fmt.Sprint(value), textLimit))
		}
	}
	fmt.Fprintf(&w.Builder, string(format), safe...)
}
