package mask

import (
	"iter"
	"strings"
)

// A table is rows whose header names a column of secrets.
type table struct {
	separator byte // 0 outside such a table
	columns   map[int]nameKind
	lines     int // seen so far in the document
	width     int
	isCSV     bool
	// openColumn is where the last line ended, if inQuotes says that it did so inside a cell.
	openColumn int
	inQuotes   bool
	afterRow   bool // the last line had bars, so this one is no header
}

func (d *Document) findInTable() {
	const latestCSVHeader = 5
	t, line := &d.table, d.line
	if d.style != prose {
		return
	}
	t.lines++
	if t.inQuotes && strings.Count(line, string(rune(t.separator))) >= t.width-1 && !strings.Contains(line, `"`) {
		t.inQuotes = false // a whole row: that quote was a stray one
	}
	hasBars := strings.IndexByte(line, '|') >= 0
	if t.separator == '|' && !hasBars {
		t.separator = 0
	}
	switch {
	case t.separator != 0 && (t.inQuotes || strings.IndexByte(line, t.separator) >= 0):
		for column, cell := range t.cells(line, t.separator) {
			kind, value := t.columns[column], line[cell.Start:cell.End]
			if kind == notSecret || isPlaceholder(value) {
				continue
			}
			// Documents also tabulate facts about passwords, and data files do not.
			if kind == passwordName && (t.separator != '|' || isUnlikeAWord(value)) || kind != passwordName && len(value) >= 12 && isUnlikeAWord(value) || isRandom(value) {
				d.add(cell.Start, cell.End)
			}
		}
	case hasBars && !t.afterRow:
		t.readHeader(line, "|")
	case t.lines <= latestCSVHeader && t.separator == 0 && (t.isCSV || !strings.Contains(line, ", ")):
		t.readHeader(line, ",;\t")
	}
	t.afterRow = hasBars
}

func (t *table) readHeader(line, separators string) {
	const longestName = 40
	i := strings.IndexAny(line, separators)
	if i < 0 || line[i] != '|' && (only(line[:i], " \t") || only(line[i:], separators)) {
		return
	}
	var columns map[int]nameKind
	for column, cell := range new(table).cells(line, line[i]) {
		name := line[cell.Start:cell.End]
		if len(name) > longestName || strings.ContainsAny(name, "={'`") {
			return
		}
		if kind := kindOfName(name); kind >= tokenName && kind != schemeName && strings.Count(name, " ") < 3 {
			if kind == passwordName && !contains(strings.ToLower(name), "pass", "pwd") {
				kind = tokenName // a column of trade secrets is no column of keys
			}
			if columns == nil {
				columns = make(map[int]nameKind)
			}
			columns[column] = kind
		}
	}
	if columns != nil {
		t.separator, t.columns, t.width = line[i], columns, strings.Count(line, line[i:i+1])+1
	}
}

// cells yields the place of each cell's text, without its quotes.
func (t *table) cells(line string, separator byte) iter.Seq2[int, Span] {
	return func(yield func(int, Span) bool) {
		column, start, quoted := 0, 0, t.inQuotes
		if quoted {
			column = t.openColumn
		}
		inQuotedCell := quoted
		for i := 0; i <= len(line); i++ {
			switch {
			case i < len(line) && line[i] == '"' && separator != '|' && (inQuotedCell || only(line[start:i], " ")):
				quoted, inQuotedCell = !quoted, true
			case i == len(line) || line[i] == separator && !quoted:
				padding := `" `
				if separator == '|' {
					padding = "*` "
				}
				from := skip(line[:i], start, padding)
				if !yield(column, Span{from, from + len(strings.TrimRight(line[from:i], padding))}) {
					return
				}
				t.openColumn, t.inQuotes = column, quoted
				column, start, inQuotedCell = column+1, i+1, false
			}
		}
	}
}
