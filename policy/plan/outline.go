package plan

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/hookmgr/hookmgr/policy/note"
)

const (
	// maxDepth bounds the nesting of blocks, since the parser's cost for a line grows with it.
	maxDepth = 40
	// maxBlocks bounds memory: 16 MiB of tiny list items would take gigabytes.
	maxBlocks = 1_000_000
)

// parse finds the blocks of a Markdown text. Inline markup is left as it is. With an error, it returns those up to maxBlocks.
func parse(source string) (ast.Node, error) {
	fences := &nestingFences{BlockParser: parser.NewFencedCodeBlockParser()}
	if root, err := parseWith(source, fences); !fences.unbalanced {
		return root, err
	}
	return parseWith(source, fences.BlockParser)
}

func parseWith(source string, fences parser.BlockParser) (ast.Node, error) {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	count := 0
	for i, p := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), fences, parser.NewBlockquoteParser(),
		loneTags{parser.NewHTMLBlockParser()}, parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized[parser.BlockParser](bounded{p, &count}, i))
	}
	root := parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...)).Parse([]byte(source))
	if count > maxBlocks {
		return root, note.TooManyBlocks.With().Of(maxBlocks)
	}
	return root, nil
}

// bounded opens no block beyond maxBlocks, and only paragraphs beyond maxDepth. A list that is open still gets its items.
type bounded struct {
	parser.BlockParser
	count *int
}

func (p bounded) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if parent.Kind() != ast.KindList && (*p.count > maxBlocks || len(pc.OpenedBlocks()) >= maxDepth && p.Trigger() != nil) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		*p.count++
	}
	return node, state
}

// Continue closes every block at maxBlocks, which ends the parse.
func (p bounded) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if *p.count > maxBlocks {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

// loneTags keeps a tag such as <details> from hiding the lines after it, as a comment or <pre> does.
type loneTags struct{ parser.BlockParser }

func (p loneTags) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if node.(*ast.HTMLBlock).HTMLBlockKind >= ast.HTMLBlockKind6 {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

// nestingFences reads fences as their authors mean them: one that names a language opens a block, even inside another.
type nestingFences struct {
	parser.BlockParser
	fence []byte
	// depth counts the open blocks, and nested says that there has been one inside the outermost.
	depth  int
	nested bool
	// unbalanced says that this reading left a block open, and so is not the author's.
	unbalanced bool
}

func (p *nestingFences) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		line = bytes.TrimSpace(line)
		p.fence, p.depth, p.nested = line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))], 1, false
	}
	return node, state
}

func (p *nestingFences) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.PeekLine()
	indent, _ := util.IndentWidth(line, reader.LineOffset())
	if rest, ok := bytes.CutPrefix(bytes.TrimSpace(line), p.fence); ok && indent < 4 {
		switch language := bytes.TrimLeft(rest, string(p.fence[:1])); {
		case len(language) == 0:
			p.depth--
		case !bytes.ContainsRune(language, '`'):
			p.depth, p.nested = p.depth+1, true
		}
		if p.depth > 0 {
			reader.AdvanceToEOL()
			return parser.Continue | parser.NoChildren
		}
	}
	return p.BlockParser.Continue(node, reader, pc)
}

func (p *nestingFences) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	p.unbalanced = p.unbalanced || p.nested && p.depth > 0
	p.BlockParser.Close(node, reader, pc)
}

// line is a line of a paragraph or a heading, and so neither code nor comment.
type line struct {
	start int
	text  string
	// item says that it is the first of a list item.
	item bool
}

// prose yields the lines under a node, in order.
func prose(source string, node ast.Node, yield func(line)) {
	if node.Kind() == ast.KindParagraph || node.Kind() == ast.KindHeading {
		for i, s := range node.(ast.BlockNode).Source() {
			yield(line{s.Start, source[s.Start:s.Stop], i == 0 && node.PreviousSibling() == nil && node.Parent().Kind() == ast.KindListItem})
		}
	}
	for child := range node.Children() {
		prose(source, child, yield)
	}
}

// wordsOf returns a paragraph or a heading as one line, without bold marks.
func wordsOf(source string, node ast.Node) string {
	var words strings.Builder
	if node != nil && (node.Kind() == ast.KindParagraph || node.Kind() == ast.KindHeading) {
		prose(source, node, func(l line) { words.WriteString(l.text + " ") })
	}
	// What stands between backticks is code.
	parts := strings.Split(withoutComments(words.String()), "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "**", "")
	}
	return oneLine(strings.Join(parts, "`"))
}

func withoutComments(text string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// startOf returns where a node's first line begins.
func startOf(source string, node ast.Node) int {
	at := node.Pos()
	if lines := node.(ast.BlockNode).Source(); len(lines) > 0 {
		at = lines[0].Start
	}
	return strings.LastIndexByte(source[:min(max(at, 0), len(source))], '\n') + 1
}

// endOf returns where the block after a node begins.
func endOf(source string, node ast.Node) int {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return startOf(source, next)
		}
	}
	return len(source)
}
