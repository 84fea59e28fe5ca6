package ui

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// inline renders the text within parent. A line break stays one, as a model
// that writes an address or a list of sources means it to.
func (m markdown) inline(parent ast.Node, style ...color.Attribute) string {
	var out strings.Builder
	with := func(more color.Attribute) []color.Attribute { return append(slices.Clip(style), more) }
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(m.words(Unescape(string(node.Value(m.source))), style))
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

// fragment renders source that is text alone, such as a cell of a table.
func (m markdown) fragment(source string, style ...color.Attribute) string {
	m.source = []byte(source)
	return m.inline(ParseFragment(m.source), style...)
}

// Unescape returns the words that a piece of Markdown's text stands for.
func Unescape(markdown string) string {
	plain := util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations([]byte(markdown))))
	return Clean(string(plain)) // "&#27;" has just become an escape character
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
	address := Unescape(string(destination))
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
