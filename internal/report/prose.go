package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/internal/ui"
)

// A prose draws the Markdown of an answer or a draft. Its HTML, links and images stay words.
type prose struct {
	*annotated
	// lineBreak is what the end of a line within a paragraph becomes.
	lineBreak string
	// hasBareRows says that a table's rows may have no bars at their ends and no rule, as in a converted document.
	hasBareRows bool
}

func (p prose) node() *html.Node {
	all := set(p.blocks(el("div.prose"), ui.ParseMarkdown([]byte(p.text))), "dir", "auto")
	if len(p.pending) > 0 {
		last := el("p")
		p.finish(last, len(p.text))
		add(all, last)
	}
	return all
}

func (p prose) blocks(parent *html.Node, source ast.Node) *html.Node {
	for block := source.FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			add(parent, p.inline(el("h"+strconv.Itoa(min(block.Level+1, 6))), block, 0))
		case *ast.ThematicBreak:
			add(parent, el("hr"))
		case *ast.Blockquote:
			add(parent, p.blocks(el("blockquote"), block))
		case *ast.ListItem:
			add(parent, p.blocks(el("li.blocks"), block))
		case *ast.List:
			items := el("ul")
			if block.IsOrdered() {
				items = set(el("ol"), "start", strconv.Itoa(block.Start))
			}
			add(parent, p.blocks(items, block))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			code := el("pre")
			for _, line := range linesOf(block) {
				p.draw(code, line.Start, line.End, asWritten)
			}
			add(parent, code)
		default:
			p.paragraph(parent, block)
		}
	}
	return parent
}

func linesOf(block ast.Node) (lines []lang.Span) {
	for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
		lines = append(lines, lang.Span{Start: line.Start, End: line.Stop})
	}
	return lines
}

// paragraph also draws tables, which the parser takes for paragraphs.
func (p prose) paragraph(parent *html.Node, block ast.Node) {
	lines := linesOf(block)
	if lines == nil {
		return
	}
	hasBar := func(line lang.Span) bool { return strings.Contains(p.text[line.Start:line.End], "|") }
	rule := slices.IndexFunc(lines, func(line lang.Span) bool { return isRule(p.text[line.Start:line.End]) })
	head := rule - 1
	if rule < 0 && p.hasBareRows {
		head = slices.IndexFunc(lines, hasBar)
	}
	if head < 0 || head == len(lines)-1 {
		words := p.inline(el("p"), block, 0)
		p.finish(words, lines[len(lines)-1].End)
		add(parent, words)
		return
	}
	for _, line := range lines[:head] {
		add(parent, p.fragment(el("p"), line))
	}
	table := el("table")
	var columns figureColumns
	for i, line := range lines[head:] {
		if head+i == rule {
			continue
		}
		row := el("tr")
		for column, place := range cellsOf(p.text, line, '|') {
			add(row, p.fragment(newCell(i == 0), place))
			figure, _, _ := strings.Cut(p.text[place.Start:place.End], "[") // without its citation
			columns.note(column, row.LastChild, strings.Trim(figure, "* "))
		}
		verdict := el("td") // of a claim that is the whole row
		p.finish(verdict, line.End)
		if verdict.FirstChild != nil {
			add(row, verdict)
		}
		add(table, row)
	}
	columns.align()
	add(parent, scrolling(table))
}

func (p prose) fragment(parent *html.Node, part lang.Span) *html.Node {
	return p.inline(parent, ui.ParseFragment([]byte(p.text[part.Start:part.End])), part.Start)
}

// inline adds the words within source, which was parsed from the text at offset.
func (p prose) inline(parent *html.Node, source ast.Node, offset int) *html.Node {
	for node := source.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			next, isFollowed := node.NextSibling().(*ast.Text)
			if isFollowed && next.Segment.Start == node.Segment.Stop && !node.SoftLineBreak() && !node.HardLineBreak() {
				next.Segment.Start = node.Segment.Start // the parser cuts at every bracket, which would cut a highlight too
				continue
			}
			read := ui.Unescape
			if node.IsRaw() {
				read = asWritten
			}
			p.draw(parent, offset+node.Segment.Start, offset+node.Segment.Stop, read)
			if node.HardLineBreak() {
				add(parent, text("\n"))
			} else if node.SoftLineBreak() {
				add(parent, text(p.lineBreak))
			}
		case *ast.CodeSpan:
			add(parent, p.inline(el("code"), node, offset))
		case *ast.Emphasis:
			add(parent, p.inline(el([]string{"em", "strong"}[node.Level-1]), node, offset))
		case *ast.Link:
			add(p.inline(parent, node, offset), address(node.Destination))
		case *ast.Image:
			add(p.inline(parent, node, offset), address(node.Destination))
		default:
			p.inline(parent, node, offset)
		}
	}
	return parent
}

// address shows where a link on the web would lead, since its words may say otherwise.
func address(destination []byte) *html.Node {
	if !passage.IsURL(string(destination)) {
		return nil
	}
	return el("span.faint", text(" ("+string(destination)+")"))
}
