package report

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/internal/lang"
	"docagent/localtools/extract/doc"
)

// cellsOf returns the places of a row's cells, of which there is at least one. Between
// bars a backslash protects a separator, and in other tables quotation marks do.
func cellsOf(all string, row lang.Span, separator byte) (cells []lang.Span) {
	if separator == '|' {
		row = trimmed(all, row)
		if line := all[row.Start:row.End]; len(line) > 1 && line[0] == '|' && line[len(line)-1] == '|' {
			row = lang.Span{Start: row.Start + 1, End: row.End - 1}
		}
	}
	start, isQuoted := row.Start, false
	for i := row.Start; i < row.End; i++ {
		switch c := all[i]; {
		case c == '\\' && separator == '|':
			i++
		case c == '"' && separator != '|' && all[start] == '"':
			isQuoted = !isQuoted
		case c == separator && !isQuoted:
			cells, start = append(cells, trimmed(all, lang.Span{Start: start, End: i})), i+1
		}
	}
	return append(cells, trimmed(all, lang.Span{Start: start, End: row.End}))
}

func trimmed(all string, part lang.Span) lang.Span {
	part.Start = part.End - len(strings.TrimLeft(all[part.Start:part.End], " \t"))
	part.End = part.Start + len(strings.TrimRight(all[part.Start:part.End], " \t\n"))
	return part
}

// isRule recognises the line under the head of a table in Markdown.
func isRule(line string) bool {
	return strings.Trim(line, "|:- \t\n") == "" && strings.Contains(line, "|") && strings.Contains(line, "--")
}

func newCell(isHead bool) *html.Node {
	if isHead {
		return set(el("th"), "scope", "col")
	}
	return el("td")
}

// A figureColumns sets the columns of a table that hold mostly figures flush right.
type figureColumns struct {
	cells [][]*html.Node
	// lead is by how many a column's figures outnumber its words.
	lead []int
}

func (f *figureColumns) note(column int, cell *html.Node, words string) {
	if column == len(f.cells) {
		f.cells, f.lead = append(f.cells, nil), append(f.lead, 0)
	}
	f.cells[column] = append(f.cells[column], cell)
	switch {
	case cell.Data == "th" || words == "":
	case doc.Classify(words) > doc.WordsCell:
		f.lead[column]++
	default:
		f.lead[column]--
	}
}

// align ends a table.
func (f *figureColumns) align() {
	for column, cells := range f.cells {
		for _, cell := range cells {
			if column > 0 && f.lead[column] > 0 {
				set(cell, "class", "number")
			}
		}
	}
	*f = figureColumns{}
}

func headRow(names ...string) *html.Node {
	row := el("tr")
	for _, name := range names {
		add(row, add(newCell(true), text(name)))
	}
	return el("thead", row)
}

// narrowTables keeps only the first column and the highlighted ones of each table that
// is too wide to show them without scrolling. It reports whether there was one.
func narrowTables(quote *html.Node) (narrowed bool) {
	const mostColumns = 6
	isMark := func(node *html.Node) bool { return node.Type == html.ElementNode && node.Data == "mark" }
	for block := range quote.ChildNodes() {
		if !hasClass(block, "scroll") {
			continue
		}
		var rows [][]*html.Node
		isKept, width := map[int]bool{0: true}, 0
		for row := range block.FirstChild.ChildNodes() {
			cells := slices.Collect(row.ChildNodes())
			for column, cell := range cells {
				if slices.ContainsFunc(slices.Collect(cell.Descendants()), isMark) {
					isKept[column] = true
				}
			}
			rows, width = append(rows, cells), max(width, len(cells))
		}
		if width <= mostColumns || len(isKept) == 1 || len(isKept) > mostColumns {
			continue
		}
		narrowed = true
		for _, cells := range rows {
			for column, cell := range cells {
				if isKept[column] {
					continue
				}
				if isKept[column-1] {
					cell.Parent.InsertBefore(el("td.faint", text("…")), cell)
				}
				cell.Parent.RemoveChild(cell)
			}
		}
	}
	return narrowed
}
