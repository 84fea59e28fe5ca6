package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/yuin/goldmark/ast"
)

// maxProseWidth keeps lines readable on a wide screen. Tables may use all of it.
const maxProseWidth = 100

// Markdown returns source, ending in a newline, as out should show it: styled
// and wrapped for a terminal, and as it is for anything else.
func Markdown(out *Stream, source string) string {
	if !out.TTY {
		return strings.TrimRight(source, "\n") + "\n"
	}
	width, _ := out.Size()
	return strings.Join(renderMarkdown(out, source, width-1), "\n") + "\n"
}

// renderMarkdown returns lines that fit width, but for those of code: the
// terminal wraps these itself, so that a copied command still runs.
func renderMarkdown(out *Stream, source string, width int) []string {
	m := markdown{out: out, source: []byte(Clean(source))}
	return m.blocks(ParseMarkdown(m.source), width, true)
}

type markdown struct {
	out    *Stream
	source []byte
}

// blocks renders the children of parent, with blank lines between if spaced.
func (m markdown) blocks(parent ast.Node, width int, spaced bool) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, m.block(node, max(width, 10))...)
	}
	return lines
}

func (m markdown) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		if !m.out.Color {
			return Wrap(strings.Repeat("#", node.Level)+" "+m.inline(node), width)
		}
		if node.Level <= 2 {
			return Wrap(m.inline(node, color.Bold, color.FgMagenta), width)
		}
		return Wrap(m.inline(node, color.Bold), width)
	case *ast.List:
		return m.list(node, width)
	case *ast.Blockquote:
		bar := m.out.Paint("│", color.Faint) + " "
		return indent(m.blocks(node, width-2, true), bar, bar)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return m.code(node)
	case *ast.ThematicBreak:
		return []string{m.out.Paint(strings.Repeat("─", min(width, maxProseWidth)), color.Faint)}
	default:
		if lines := m.table(node, width); lines != nil {
			return lines
		}
		return Wrap(m.inline(node), min(width, maxProseWidth))
	}
}

func (m markdown) list(list *ast.List, width int) (lines []string) {
	digits := len(fmt.Sprint(list.Start + list.ChildCount() - 1))
	for number, item := list.Start, list.FirstChild(); item != nil; number, item = number+1, item.NextSibling() {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d. ", digits, number)
		}
		if !list.IsTight && len(lines) > 0 {
			lines = append(lines, "")
		}
		size := ansi.StringWidth(marker)
		body := m.blocks(item, width-size, !list.IsTight)
		if len(body) == 0 {
			body = []string{""}
		}
		lines = append(lines, indent(body, marker, strings.Repeat(" ", size))...)
	}
	return lines
}

func (m markdown) code(block ast.Node) (lines []string) {
	for line := range strings.Lines(string(block.Lines().Value(m.source))) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \n"), "\t", "    ")
		if line != "" {
			line = "  " + m.out.Paint(line, color.FgCyan)
		}
		lines = append(lines, line)
	}
	return lines
}

// indent puts first before the first line, and rest before the others.
func indent(lines []string, first, rest string) []string {
	for i := range lines {
		lines[i] = strings.TrimRight(first+lines[i], " ")
		first = rest
	}
	return lines
}
