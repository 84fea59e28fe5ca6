package ui

import (
	"bytes"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	documentParser = sync.OnceValue(func() parser.Parser {
		return newParser(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
			parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)
	})
	fragmentParser = sync.OnceValue(func() parser.Parser { return newParser(parser.NewParagraphParser()) })
)

// ParseMarkdown reads Markdown as an answer is read, so that a report shows what the terminal does.
func ParseMarkdown(source []byte) ast.Node { return documentParser().Parse(text.NewReader(source)) }

// ParseFragment is [ParseMarkdown] for text alone, such as a cell of a table.
func ParseFragment(source []byte) ast.Node { return fragmentParser().Parse(text.NewReader(source)) }

// newParser leaves out the syntax that would swallow parts of an answer: HTML
// ("<name>") and link definitions ("[1]: notes.md").
func newParser(blocks ...parser.BlockParser) parser.Parser {
	options := []parser.Option{parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 1),
		util.Prioritized(parser.NewLinkParser(), 2),
		util.Prioritized(starEmphasis{}, 3),
	)}
	for rank, block := range blocks {
		options = append(options, parser.WithBlockParsers(util.Prioritized(block, rank)))
	}
	return parser.NewParser(options...)
}

// starEmphasis is emphasis by stars that are not inside a word or a path, so
// that __init__.py, 2*3*4 and src/*/*.go are shown as they were written.
type starEmphasis struct{}

func (starEmphasis) Trigger() []byte { return []byte{'*'} }

func (starEmphasis) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	after := bytes.TrimLeft(line, "*")
	joins := func(r rune) bool {
		return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '*')
	}
	before := block.PrecendingCharacter()
	if before == '/' && len(line)-len(after) == 1 || len(after) > 0 && joins(before) && joins(rune(after[0])) {
		return nil
	}
	return parser.NewEmphasisParser().Parse(parent, block, pc)
}
