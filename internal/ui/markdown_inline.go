package ui

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/fatih/color"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser leaves out the syntax that would swallow parts of an answer:
// HTML ("<name>") and link definitions ("[1]: notes.md").
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1),
			util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(parser.NewListParser(), 3),
			util.Prioritized(parser.NewListItemParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5),
			util.Prioritized(parser.NewATXHeadingParser(), 6),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
			util.Prioritized(parser.NewBlockquoteParser(), 8),
			util.Prioritized(parser.NewParagraphParser(), 9),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(starEmphasis{}, 3),
		),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 1)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 1)),
	)
})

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

// inline renders the text within parent. A line break stays one, as a model
// that writes an address or a list of sources means it to.
func (m markdown) inline(parent ast.Node, style ...color.Attribute) string {
	var out strings.Builder
	with := func(more color.Attribute) []color.Attribute { return append(slices.Clip(style), more) }
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(m.words(unescape(node.Value(m.source)), style))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(m.words(m.codeSpan(node), with(color.FgCyan)))
		case *ast.Emphasis:
			weight := color.Italic
			if node.Level > 1 {
				weight = color.Bold
			}
			out.WriteString(m.inline(node, with(weight)...))
		case *ast.Link:
			out.WriteString(m.link(node, node.Destination, style))
		case *ast.Image:
			out.WriteString(m.link(node, node.Destination, style))
		default:
			out.WriteString(m.inline(node, style...))
		}
	}
	return out.String()
}

func unescape(source []byte) string {
	source = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(source)))
	return Clean(string(source)) // "&#27;" has just become an escape character
}

func (m markdown) codeSpan(span *ast.CodeSpan) string {
	var code []byte
	for part := span.FirstChild(); part != nil; part = part.NextSibling() {
		code = append(code, part.(*ast.Text).Value(m.source)...)
	}
	code = bytes.ReplaceAll(code, []byte("\n"), []byte(" "))
	if !m.out.Color {
		return "`" + string(code) + "`"
	}
	return string(code)
}

// link shows where a link leads, since its text may say otherwise.
func (m markdown) link(node ast.Node, destination []byte, style []color.Attribute) string {
	address := unescape(destination)
	label := m.inline(node, style...)
	if label == m.words(address, style) {
		return label
	}
	return "[" + label + "]" + m.words("("+address+")", []color.Attribute{color.Faint})
}

// words styles each word by itself, so that a line can be broken at any space.
func (m markdown) words(text string, style []color.Attribute) string {
	text = strings.ReplaceAll(text, "\t", " ")
	if len(style) == 0 {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = m.out.Paint(word, style...)
	}
	return strings.Join(words, " ")
}
