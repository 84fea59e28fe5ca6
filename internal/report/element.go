package report

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// el returns an element from a selector such as "p.note.small". Nil children are passed over.
func el(selector string, children ...*html.Node) *html.Node {
	tag, classes, hasClasses := strings.Cut(selector, ".")
	node := &html.Node{Type: html.ElementNode, Data: tag}
	if hasClasses {
		set(node, "class", strings.ReplaceAll(classes, ".", " "))
	}
	return add(node, children...)
}

func text(words string) *html.Node { return &html.Node{Type: html.TextNode, Data: words} }

func add(parent *html.Node, children ...*html.Node) *html.Node {
	for _, child := range children {
		if child != nil {
			parent.AppendChild(child)
		}
	}
	return parent
}

// set gives a node attributes, as names and values in turn.
func set(node *html.Node, pairs ...string) *html.Node {
	for pair := range slices.Chunk(pairs, 2) {
		node.Attr = append(node.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
	return node
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(node *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(node, "class")), class)
}

func textOf(node *html.Node) string {
	var all strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			all.WriteString(inner.Data)
		}
	}
	return all.String()
}

// scrolling lets a table that is too wide scroll by itself, by keyboard too.
func scrolling(table *html.Node) *html.Node { return set(el("div.scroll", table), "tabindex", "0") }

// list returns nil if there are no items.
func list(items []string) *html.Node {
	if len(items) == 0 {
		return nil
	}
	ul := el("ul")
	for _, item := range items {
		add(ul, el("li", text(item)))
	}
	return ul
}
