package report

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// A markdownWriter writes a page's tree as Markdown, with each card as a footnote.
type markdownWriter struct {
	// referenced has the footnotes that the text points to. A viewer would hide any other.
	referenced map[string]bool
}

func markdownOf(body *html.Node) string {
	return markdownWriter{map[string]bool{}}.blocks(body) + "\n"
}

// blocks writes the children of a node, with a blank line between them.
func (w markdownWriter) blocks(parent *html.Node) string {
	var blocks []string
	for node := range parent.ChildNodes() {
		if block := w.block(node); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "\n\n")
}

func (w markdownWriter) block(node *html.Node) string {
	if hasClass(node, "html-only") {
		return ""
	}
	switch node.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return strings.Repeat("#", int(node.Data[1]-'0')) + " " + w.line(node)
	case "p":
		return w.paragraph(node)
	case "hr":
		return "***"
	case "pre":
		code := strings.TrimRight(textOf(node), "\n")
		fence := fenceFor(code, "```")
		return fence + "\n" + code + "\n" + fence
	case "blockquote":
		return indent(w.blocks(node), "> ", "> ")
	case "ul", "ol":
		return w.list(node)
	case "table":
		return w.table(node)
	}
	if note := attribute(node, "data-note"); w.referenced[note] {
		return indent(w.blocks(node), "[^"+note+"]: ", "    ")
	}
	return w.blocks(node)
}

func (w markdownWriter) list(node *html.Node) string {
	var items []string
	number, _ := strconv.Atoi(attribute(node, "start")) // which only a numbered list has
	for item := range node.ChildNodes() {
		if hasClass(item, "html-only") {
			continue
		}
		marker := "- "
		if node.Data == "ol" {
			marker = strconv.Itoa(number+len(items)) + ". "
		}
		contents := w.paragraph
		if hasClass(item, "blocks") {
			contents = w.blocks
		}
		items = append(items, indent(contents(item), marker, strings.Repeat(" ", len(marker))))
	}
	return strings.Join(items, "\n")
}

func (w markdownWriter) table(node *html.Node) string {
	var rows [][]string
	columns := 0
	for row := range node.Descendants() {
		if row.Type != html.ElementNode || row.Data != "tr" {
			continue
		}
		if rows == nil && attribute(row.FirstChild, "scope") != "col" { // Markdown has no table without a head
			rows = [][]string{nil}
		}
		var cells []string
		for cell := range row.ChildNodes() {
			cells = append(cells, w.line(cell))
		}
		rows, columns = append(rows, cells), max(columns, len(cells))
	}
	var lines []string
	for i, cells := range rows {
		lines = append(lines, "| "+strings.Join(append(cells, make([]string, columns-len(cells))...), " | ")+" |")
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat("---|", columns))
		}
	}
	return strings.Join(lines, "\n")
}

// paragraph keeps the breaks between lines, and keeps each line from starting a block of its own.
func (w markdownWriter) paragraph(node *html.Node) string {
	var lines []string
	for line := range strings.Lines(w.inline(node)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		rest := strings.TrimLeft(line, "0123456789")
		digits := line[:len(line)-len(rest)]
		if digits == "" && strings.ContainsAny(line[:1], "-+=:") || digits != "" && strings.IndexAny(rest, ".)") == 0 {
			line = digits + `\` + rest
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "  \n")
}

func (w markdownWriter) line(node *html.Node) string {
	return strings.Join(strings.Fields(w.inline(node)), " ")
}

func (w markdownWriter) inline(parent *html.Node) string {
	var out strings.Builder
	for node := range parent.ChildNodes() {
		switch {
		case node.Type == html.TextNode:
			out.WriteString(escape(node.Data))
		case hasClass(node, "html-only"):
		case attribute(node, "data-word") != "":
			out.WriteString(" (" + attribute(node, "data-word") + ")")
		case hasClass(node, "cite"): // the footnote has a number of its own
			out.WriteString(w.reference(node))
		case isBold(node):
			if isBold(node.PrevSibling) { // it is written with that one, as four stars would be no markup
				continue
			}
			var words strings.Builder
			for next := node; isBold(next); next = next.NextSibling {
				words.WriteString(w.inline(next))
			}
			if isBold(node.Parent) {
				out.WriteString(words.String())
			} else {
				out.WriteString(enclose(words.String(), "**", "**"))
			}
		case node.Data == "em":
			out.WriteString(enclose(w.inline(node), "*", "*"))
		case node.Data == "del", node.Data == "ins":
			if strings.HasSuffix(out.String(), "</del>") { // or 30 and 10 would read as 3010
				out.WriteString(" ")
			}
			out.WriteString(enclose(w.inline(node), "<"+node.Data+">", "</"+node.Data+">"))
		case node.Data == "code" && !strings.ContainsAny(textOf(node), "`|\n"):
			out.WriteString(enclose(textOf(node), "`", "`"))
		case hasClass(node, "badge"):
			out.WriteString(enclose(w.inline(node), "**", "**") + w.reference(node))
		case node.Data == "p", node.Data == "li": // in a cell of a table
			out.WriteString(w.inline(node) + "\n")
		default:
			out.WriteString(w.inline(node))
		}
	}
	return out.String()
}

func isBold(node *html.Node) bool {
	return node != nil && node.Type == html.ElementNode && (node.Data == "strong" || node.Data == "mark")
}

func (w markdownWriter) reference(link *html.Node) string {
	note := attribute(link, "data-note")
	if note == "" {
		return ""
	}
	w.referenced[note] = true
	return "[^" + note + "]"
}

// escape keeps text from becoming markup, a formula or a link.
func escape(words string) string {
	var out strings.Builder
	for i, r := range words {
		startsLink := strings.HasPrefix(words[i:], "://") || r == '.' && strings.EqualFold(words[max(i-3, 0):i], "www")
		followsFootnote := i == 0 && (r == '(' || r == ':') // which would become a link, or a definition
		if strings.ContainsRune("\\`*_[]<>|~&#!$", r) || startsLink || followsFootnote {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// enclose leaves white space outside the marks, where Markdown wants it.
func enclose(inner, opening, closing string) string {
	words := strings.TrimSpace(inner)
	if words == "" {
		return inner
	}
	before, after, _ := strings.Cut(inner, words)
	return before + opening + words + closing + after
}

// fenceFor returns a fence that no line of the code can close.
func fenceFor(code, fence string) string {
	run := 0
	for _, r := range code {
		run++
		if r != '`' {
			run = 0
		}
		if run == len(fence) {
			fence += "`"
		}
	}
	return fence
}

func indent(block, first, others string) string {
	lines := strings.Split(block, "\n")
	for i, line := range lines {
		lead := others
		if i == 0 {
			lead = first
		}
		if line == "" {
			lead = strings.TrimRight(lead, " ")
		}
		lines[i] = lead + line
	}
	return strings.Join(lines, "\n")
}
