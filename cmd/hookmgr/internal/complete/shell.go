package complete

import (
	"embed"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Shell is bash, zsh or fish.
type Shell string

//go:embed hookmgr.*
var scripts embed.FS

// Script returns the code that makes the shell ask hookmgr for completions.
func (sh Shell) Script() string {
	script, _ := scripts.ReadFile("hookmgr." + string(sh)) // Each shell has one.
	return string(script)
}

// Answer returns the lines that a script gets for at least two arguments. From zsh and fish these are
// the words up to the cursor. From bash they are the line up to the cursor, and the end of it that a
// completion replaces. A line that starts with a tab leaves the completion of a path to the shell.
func (sh Shell) Answer(app *kong.Node, args []string, sessions Sessions) (lines []string) {
	words, kept, quote := args, "", byte(0)
	if sh == "bash" {
		words, quote = split(args[0])
		before, _ := split(strings.TrimSuffix(args[0], args[1]))
		kept = before[len(before)-1]
	}
	if len(words) < 2 {
		return nil
	}
	choices, path := next(app, words[1:], sessions)
	if path != "" {
		return []string{"\t" + path}
	}
	for _, c := range choices {
		switch about := plain.Line(c.about, 80); {
		case sh == "zsh":
			lines = append(lines, strings.NewReplacer(`\`, `\\`, ":", `\:`).Replace(c.word)+strings.TrimSuffix(":"+about, ":"))
		case sh == "fish":
			lines = append(lines, strings.TrimSuffix(c.word+"\t"+about, "\t"))
		case strings.HasPrefix(c.word, words[len(words)-1]):
			lines = append(lines, escape(strings.TrimPrefix(c.word, kept), quote))
		}
	}
	return lines
}

// split reads a line as bash does, but expands nothing. The last word is empty after a space, and quote
// is the quotation mark that is still open.
func split(line string) (words []string, quote byte) {
	var word []byte
	begun := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if begun {
				words = append(words, string(word))
			}
			word, begun = nil, false
			continue
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && quote != '\'' && i+1 == len(line):
		case c == '\\' && (quote == 0 || quote == '"' && strings.IndexByte("$`\"\\", line[i+1]) >= 0):
			i++
			word = append(word, line[i])
		default:
			word = append(word, c)
		}
		begun = true
	}
	return append(words, string(word)), quote
}

// escape makes text stay text where bash inserts it as it is: inside the open quotation mark, if any.
func escape(text string, quote byte) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		harmless := c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '-' <= c && c <= '9' || c == '_'
		switch {
		case quote == '\'' && c == '\'':
			b.WriteString(`'\''`)
		case quote == '"' && c == '!':
			b.WriteString(`"\!"`)
		case quote == 0 && !harmless, quote == '"' && strings.IndexByte("$`\"\\", c) >= 0:
			b.Write([]byte{'\\', c})
		default:
			b.WriteByte(c)
		}
	}
	// Readline closes the quotation itself, unless the text ends in that mark.
	if quote != 0 && strings.HasSuffix(b.String(), string(quote)) {
		b.WriteByte(quote)
	}
	return b.String()
}
