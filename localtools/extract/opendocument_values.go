package extract

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// An openSheetReader reads the stored values of an .ods file, as a [sheetReader] does those of an .xlsx file.
type openSheetReader struct {
	sheet
	size, rowsRead int
}

// eachOpenSheet calls visit with each sheet of an .ods file, until that fails.
func eachOpenSheet(a *archive, visit func(name string, s *sheet) error) (err error) {
	if err := checkUnlocked(a); err != nil {
		return err
	}
	parseErr := a.parse("content.xml", func(root node) {
		for n := range root.descendants() {
			if n.name != "table" || err != nil {
				continue
			}
			name, r := n.attr("name"), openSheetReader{}
			for inner := range n.descendants() {
				if inner.name == "table-row" {
					r.readRow(inner)
				}
			}
			if err = tooLarge("its text is", maxTextBytes); r.size <= maxTextBytes {
				err = visit(name, &r.sheet)
			}
		}
	})
	return cmp.Or(parseErr, err)
}

func (r *openSheetReader) readRow(row node) {
	copies := repeats(row, "number-rows-repeated")
	var cells []sheetCell
	column, size := 0, 0
	for n := range row.children() {
		if n.name != "table-cell" && n.name != "covered-table-cell" {
			continue
		}
		first := column
		column = min(column+repeats(n, "number-columns-repeated"), maxColumns)
		if n.name == "covered-table-cell" {
			continue
		}
		cell := sheetCell{rows: int32(repeats(n, "number-rows-spanned")), columns: 1}
		cell.text, cell.isNumber = openCellValue(n)
		for ; first < column && !isBlank(cell.text); first++ {
			cell.column = int32(first)
			cells, size = append(cells, cell), size+len(cell.text)+cellCost
		}
	}
	for i := 0; i < copies && cells != nil && r.size <= maxTextBytes; i++ {
		r.rows, r.size = append(r.rows, sheetRow{number: r.rowsRead + i, cells: cells}), r.size+size
	}
	r.rowsRead += copies
}

// openCellValue returns what can be calculated with, and otherwise the cell's text.
func openCellValue(cell node) (value string, isNumber bool) {
	stored, date, duration, truth := cell.attr("value"), cell.attr("date-value"), cell.attr("time-value"), cell.attr("boolean-value")
	text, formula, isText := cell.attr("string-value"), cell.attr("formula"), cell.attr("value-type") == "string"
	var lines []string
	for n := range cell.children() {
		if n.name == "p" { // and not a comment
			lines = append(lines, spacedContent(n))
		}
	}
	shown := strings.Join(lines, "\n")
	number, err := strconv.ParseFloat(stored, 64)
	var hours, minutes, seconds int
	switch timeParts, _ := fmt.Sscanf(duration, "PT%dH%dM%d", &hours, &minutes, &seconds); {
	case isText:
	case err == nil && isDigits(shown) && strings.TrimLeft(shown, "0") == stored:
		return shown, true // a postal code keeps its leading zeros
	case err == nil:
		return plainNumber(stored, number), true
	case date != "":
		date, _, _ = strings.Cut(strings.Replace(date, "T", " ", 1), ".")
		return strings.TrimSuffix(date, " 00:00:00"), true
	case timeParts == 3:
		return fmt.Sprintf("%02d:%02d:%02d", hours, minutes, seconds), true
	case truth != "":
		return strings.ToUpper(truth), false
	case shown == "" && formula != "":
		return uncalculated(""), false
	}
	return cmp.Or(shown, text), false
}
