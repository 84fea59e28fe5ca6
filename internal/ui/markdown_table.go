package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/yuin/goldmark/ast"
)

const (
	columnGap = 2
	// minColumn is as far as a column is squeezed before a table becomes a list.
	minColumn = 10
)

// table renders a paragraph that holds a table, and returns nil for any other.
// goldmark's own extension would add half a millisecond to every start of the
// program, and it drops the cells that a row has too many.
func (m markdown) table(paragraph ast.Node, width int) []string {
	source := strings.Split(strings.TrimSpace(string(paragraph.Lines().Value(m.source))), "\n")
	rule := slices.IndexFunc(source, func(line string) bool {
		return strings.Trim(line, "|:- \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
	})
	if rule < 1 {
		return nil
	}
	var lead []string
	if rule > 1 {
		lead = Wrap(m.fragment(strings.Join(source[:rule-1], "\n")), min(width, maxProseWidth))
	}
	cells := [][]string{m.cells(source[rule-1], color.Bold)}
	for _, line := range source[rule+1:] {
		cells = append(cells, m.cells(line))
	}
	return append(lead, m.grid(cells, splitCells(source[rule]), width)...)
}

func (m markdown) cells(line string, style ...color.Attribute) []string {
	breaks := strings.NewReplacer("<br>", "\n", "<br/>", "\n", "<br />", "\n")
	cells := splitCells(line)
	for i, cell := range cells {
		cells[i] = breaks.Replace(m.fragment(cell, style...))
	}
	return cells
}

func splitCells(line string) []string {
	const escapedBar = "\x00" // cleaned text has none
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return cells
}

// grid lays out cells, the header's first. marks are the cells of the line
// under the header, whose colons align the columns.
func (m markdown) grid(cells [][]string, marks []string, width int) []string {
	columns := len(slices.MaxFunc(cells, func(a, b []string) int { return len(a) - len(b) }))
	cells[0] = append(cells[0], make([]string, columns-len(cells[0]))...)
	marks = append(marks, make([]string, columns)...)
	widths, fits := columnWidths(cells, width)
	if !fits {
		return records(cells, width)
	}
	rules := make([]string, len(widths))
	for i, size := range widths {
		rules[i] = m.out.Paint(strings.Repeat("─", size), color.Faint)
	}
	var rows [][]string
	for _, row := range slices.Insert(cells, 1, rules) {
		rows = append(rows, tableRow(row, widths, marks))
	}
	// Once cells take several lines, only a gap shows where a row ends.
	spaced := slices.ContainsFunc(rows[2:], func(row []string) bool { return len(row) > 1 })
	var lines []string
	for i, row := range rows {
		if spaced && i > 2 {
			lines = append(lines, "")
		}
		lines = append(lines, row...)
	}
	return lines
}

// columnWidths narrows the widest columns until the table fits in width.
func columnWidths(cells [][]string, width int) (widths []int, fits bool) {
	widths = make([]int, len(cells[0]))
	for _, row := range cells {
		for i, cell := range row {
			for line := range strings.SplitSeq(cell, "\n") {
				widths[i] = max(widths[i], min(ansi.StringWidth(line), width), 1)
			}
		}
	}
	excess := columnGap*(len(widths)-1) - width
	for _, size := range widths {
		excess += size
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= minColumn {
			return nil, false
		}
		widths[widest]--
	}
	return widths, true
}

func tableRow(cells []string, widths []int, marks []string) (lines []string) {
	left := 0
	for i, cell := range cells {
		for row, text := range Wrap(cell, widths[i]) {
			if row == len(lines) {
				lines = append(lines, "")
			}
			start, spare := left, widths[i]-ansi.StringWidth(text)
			if mark, right := strings.CutSuffix(marks[i], ":"); right && strings.HasPrefix(mark, ":") {
				start += spare / 2
			} else if right {
				start += spare
			}
			lines[row] = strings.TrimRight(pad(lines[row], start)+text, " ")
		}
		left += widths[i] + columnGap
	}
	return lines
}

// records shows each row of a table that is too wide as "header: value" lines.
func records(cells [][]string, width int) (lines []string) {
	header := cells[0]
	if len(cells) == 1 {
		return Wrap(strings.Join(header, " | "), width)
	}
	for _, row := range cells[1:] {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		for i, cell := range row {
			lines = append(lines, indent(Wrap(header[i]+": "+cell, width-2), "", "  ")...)
		}
	}
	return lines
}
