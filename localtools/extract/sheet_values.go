package extract

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A SheetTable is one table of a workbook, with values to calculate with rather
// than to show: numbers unrounded and with no units, and dates as in ISO 8601.
type SheetTable struct {
	Sheet  string   // a sheet may hold several tables, one below another
	Header []string // nil if no row names the columns
	Rows   [][]string
}

// ReadWorkbook returns the tables of an .xlsx file. All rows of a table are of one
// length. A merged cell's text is in each of its rows, but a number only in the
// first, so that sums stay right. Errors are as from [Extractor.Lines].
func ReadWorkbook(ctx context.Context, source *io.SectionReader) (tables []SheetTable, err error) {
	read := zipped(func(a *archive, out *writer) error {
		book, err := openWorkbook(a)
		if err != nil {
			return err
		}
		cells := 0
		for _, part := range book.sheets {
			sheet, err := book.readSheet(part, out)
			if err != nil {
				return err
			}
			for rows := range sheet.tables {
				columns := usedColumns(rows)
				if cells += len(rows) * len(columns); cells*cellCost > maxTextBytes {
					return tooLarge("its tables are", maxTextBytes)
				}
				tables = append(tables, book.values(part.name, rows, columns))
			}
		}
		return nil
	})
	if err := read(ctx, source, &writer{}); err != nil {
		return nil, nameFailure(ctx, err)
	}
	return tables, nil
}

func usedColumns(rows []sheetRow) (columns []int32) {
	for _, row := range rows {
		for _, cell := range row.cells {
			if i, found := slices.BinarySearch(columns, cell.column); !found && cell.text != "" {
				columns = slices.Insert(columns, i, cell.column)
			}
		}
	}
	return columns
}

func (b *workbook) values(name string, rows []sheetRow, columns []int32) SheetTable {
	table := SheetTable{Sheet: name}
	mergedUntil := make([]int, len(columns)) // the row at which each column's merged cell has ended
	for i, row := range rows {
		values := make([]string, len(columns))
		for column, end := range mergedUntil {
			if row.number < end {
				values[column] = table.Rows[i-1][column]
			}
		}
		for _, cell := range row.cells {
			if column, ok := slices.BinarySearch(columns, cell.column); ok && row.number >= mergedUntil[column] {
				if values[column] = b.value(cell); classify(values[column]) != amountCell {
					mergedUntil[column] = row.number + int(cell.rows)
				}
			}
		}
		table.Rows = append(table.Rows, values)
	}
	// The header is looked for in the sheet as it is, with its gaps.
	var sample [][]string
	var indexes []int
	for i, row := range table.Rows[:min(len(rows), HeaderSample)] {
		if i > 0 && rows[i].number > rows[i-1].number+1 {
			sample, indexes = append(sample, nil), append(indexes, i)
		}
		sample, indexes = append(sample, row), append(indexes, i)
	}
	if header := HeaderRow(sample); header >= 0 {
		table.Header, table.Rows = sample[header], table.Rows[indexes[header]+1:]
	}
	return table
}

func (b *workbook) value(cell sheetCell) string {
	number, err := strconv.ParseFloat(cell.value, 64)
	if err != nil {
		return cell.text
	}
	if section := cell.format.sectionFor(number); section != nil && section.isDuration() {
		return cell.text
	} else if section != nil && section.isDate {
		if date, ok := isoDate(number, b.from1904); ok {
			return date
		}
	}
	if isDigits(cell.text) && strings.TrimLeft(cell.text, "0") == cell.value {
		return cell.text // a postal code keeps its leading zeros
	}
	return plainNumber(cell.value, number)
}
