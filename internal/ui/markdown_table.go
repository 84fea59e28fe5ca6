package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	tables "github.com/yuin/goldmark/extension/ast"
)

const (
	columnGap = 2
	// minColumn is as far as a column is squeezed before a table becomes a list.
	minColumn = 10
)

func (m markdown) table(table *tables.Table, width int) []string {
	cells := m.cells(table)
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
		rows = append(rows, tableRow(row, widths, table.Alignments))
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

// cells renders each cell of a table, the header's first.
func (m markdown) cells(table *tables.Table) (cells [][]string) {
	breaks := strings.NewReplacer("<br>", "\n", "<br/>", "\n", "<br />", "\n")
	style := []color.Attribute{color.Bold}
	for row := table.FirstChild(); row != nil; row, style = row.NextSibling(), nil {
		var texts []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			texts = append(texts, breaks.Replace(m.inline(cell, style...)))
		}
		cells = append(cells, texts)
	}
	return cells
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

func tableRow(cells []string, widths []int, alignments []tables.Alignment) (lines []string) {
	left := 0
	for i, cell := range cells {
		for row, text := range wrap(cell, widths[i]) {
			if row == len(lines) {
				lines = append(lines, "")
			}
			start, spare := left, widths[i]-ansi.StringWidth(text)
			switch alignments[i] {
			case tables.AlignRight:
				start += spare
			case tables.AlignCenter:
				start += spare / 2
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
		return wrap(strings.Join(header, " | "), width)
	}
	for _, row := range cells[1:] {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		for i, cell := range row {
			lines = append(lines, indent(wrap(header[i]+": "+cell, width-2), "", "  ")...)
		}
	}
	return lines
}
