package ui

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"docagent/internal/display"
)

// PlainText returns the words of one line of Markdown, without its markup or the addresses of its links.
func PlainText(line string) string {
	// Indented, an item of a list would be taken for code.
	source := []byte(strings.Trim(display.Plain(strings.TrimSpace(line)), "| "))
	var words strings.Builder
	_ = ast.Walk(ParseMarkdown(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node, isText := node.(*ast.Text); isText && entering {
			words.Write(node.Value(source))
		}
		return ast.WalkContinue, nil // nothing here fails
	})
	return words.String()
}
