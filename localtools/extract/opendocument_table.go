package extract

import (
	"cmp"
	"strconv"
	"strings"
)

func (d *openDocument) table(n node) {
	if d.styles.hides("table", n) {
		d.out.heading(1, n.attr("name")+" (hidden sheet)")
	} else if d.body == "spreadsheet" {
		d.out.heading(1, n.attr("name"))
	}
	depth := d.lists.depth
	d.lists.depth = 0
	d.out.startTable()
	d.rows(n, false, nil)
	d.out.endTable()
	d.lists.depth = depth
}

// rows reads a table, or a group of its rows or columns. It returns the runs of
// columns so far, whose styles their cells inherit.
func (d *openDocument) rows(group node, areHeader bool, columns []columnRun) []columnRun {
	for n := range group.children() {
		switch n.name {
		case "table-row":
			d.row(n, areHeader, columns)
		case "table-column":
			columns = append(columns, columnRun{repeats(n, "number-columns-repeated"), n.attr("default-cell-style-name")})
		case "table-header-rows":
			columns = d.rows(n, true, columns)
		case "table-rows", "table-row-group", "table-columns", "table-header-columns", "table-column-group":
			columns = d.rows(n, areHeader, columns)
		case "shapes", "forms":
			d.visit(n)
		}
	}
	return columns
}

type columnRun struct {
	count int
	style string
}

func repeats(n node, attribute string) int {
	const maxRows = 1 << 24
	return min(max(n.number(attribute), 1), maxRows)
}

func (d *openDocument) row(row node, isHeader bool, columns []columnRun) {
	d.out.startRow()
	if isHeader {
		d.out.headerRow()
	}
	column, runStart, isHidden := 0, 0, row.attrOr("visibility", "visible") != "visible"
	for n := range row.children() {
		if n.name != "table-cell" && n.name != "covered-table-cell" {
			continue
		}
		for len(columns) > 1 && runStart+columns[0].count <= column {
			runStart, columns = runStart+columns[0].count, columns[1:]
		}
		style := cmp.Or(n.attr("style-name"), row.attr("default-cell-style-name"))
		if style == "" && len(columns) > 0 {
			style = columns[0].style
		}
		count := repeats(n, "number-columns-repeated")
		if n.name == "table-cell" {
			d.out.startCell(n.number("number-columns-spanned"))
			d.out.spanRows(n.number("number-rows-spanned"))
			outer := d.out.style
			d.styles.apply("table-cell", style, &d.out.style)
			before := d.out.size()
			d.cellContent(n)
			if isHidden && d.out.size() > before {
				d.cellNote, isHidden = d.cellNote+" (hidden row)", false
			}
			d.out.style = outer
			d.out.write(d.cellNote)
			d.cellNote = ""
			d.out.repeatCell(count - 1)
		}
		column += count
	}
	d.out.repeatRow(repeats(row, "number-rows-repeated") - 1)
}

func (d *openDocument) cellContent(cell node) {
	if cell.attr("value") == "NaN" { // a chart's missing point
		return
	}
	if d.body != "spreadsheet" {
		cell.each(d.visit)
		return
	}
	stored := cmp.Or(cell.attr("value"), cell.attr("date-value"), cell.attr("time-value"), cell.attr("boolean-value"))
	shown, hasText := "", false
	for n := range cell.children() {
		switch {
		case n.name == "p" && stored != "":
			shown, hasText = spacedContent(n), true
		default:
			hasText = hasText || n.name == "p"
			d.visit(n)
		}
	}
	_, formula, _ := strings.Cut(cell.attr("formula"), "=")
	switch {
	case hasText && stored != "":
		d.out.write(shownOrStored(shown, stored))
	case hasText:
	case stored == "" && formula != "" && cell.attr("value-type") == "":
		d.out.write(uncalculated(strings.NewReplacer("[.", "", ":.", ":", "[", "", "]", "").Replace(formula)))
	default:
		d.out.write(cmp.Or(stored, cell.attr("string-value")))
	}
}

// spacedContent is [node.content] with the spaces that are stored as elements: 1 1/2 is not 11/2.
func spacedContent(n node) string {
	var text strings.Builder
	for inner := range n.descendants() {
		if text.WriteString(inner.text); inner.name == "s" || inner.name == "tab" {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// shownOrStored prefers a value as the program showed it, unless that misleads in plain text.
func shownOrStored(shown, stored string) string {
	number, _ := strconv.ParseFloat(stored, 64)
	parts := strings.FieldsFunc(shown, func(r rune) bool { return r == '/' })
	isDate := len(stored) >= len("2006-01-02") && stored[4] == '-'
	switch {
	case strings.HasPrefix(shown, "##"): // the column was too narrow
		return stored
	case number < 0 && strings.ContainsAny(shown, "123456789") && !strings.ContainsAny(shown, "-−–(▲△"): // only red said so
		return stored
	case isDate && len(parts) == 3 && isDigits(strings.Join(parts, "")): // 03/04/25 is two different days
		return stored[:len("2006-01-02")]
	}
	return shown
}

// repeatCell follows the current cell with so many copies. A sheet is filled up
// with thousands of empty ones, which become one.
func (w *writer) repeatCell(copies int) {
	cell := w.openCell()
	if cell == nil || copies == 0 {
		return
	}
	w.endCell()
	if cell.text == "" {
		cell.columns = int32(min(copies+1, maxColumns))
		return
	}
	t := w.openTable()
	for next := *cell; copies > 0 && next.end() < maxColumns && !w.isFull(); copies-- {
		next.column = next.end()
		w.addCell(t, next)
		w.hold(t, len(next.text))
	}
}

// repeatRow is repeatCell for the current row. An empty one is not copied.
func (w *writer) repeatRow(copies int) {
	t := w.openTable()
	if t == nil || len(t.rows) == 0 || copies == 0 {
		return
	}
	w.endRow()
	row, size := *t.lastRow(), 0
	for i, cell := range row.cells {
		row.cells[i].rows = max(cell.rows-int32(copies), 1)
		if !cell.continued {
			size += len(cell.text)
		}
	}
	for ; size > 0 && copies > 0 && !w.isFull(); copies-- {
		t.rows = append(t.rows, row)
		w.hold(t, size+cellCost*(len(row.cells)+4))
	}
}
