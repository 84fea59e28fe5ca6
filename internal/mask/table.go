package mask

import (
	"iter"
	"strings"
)

// A table is rows whose header names a column of secrets, or a column of values
// whose names are in the rows.
type table struct {
	separator byte // 0 outside such a table
	columns   map[int]nameKind
	// valueColumn is the one headed "value", or noColumn.
	valueColumn int
	lines       int // seen so far in the document
	// mostCells is the most filled cells in a line that might have been the header.
	mostCells int
	width     int
	isCSV     bool
	// openColumn is where the last line ended, if inQuotes says that it did so inside a cell.
	openColumn int
	inQuotes   bool
	afterRow   bool // the last line had bars, so this one is no header
}

const noColumn = -1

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
		d.findInRow()
	case hasBars && !t.afterRow:
		t.readHeader(line, "|")
	case t.lines <= latestCSVHeader && t.separator == 0 && (t.isCSV || !strings.Contains(line, ", ")):
		t.readHeader(line, ",;\t")
	}
	t.afterRow = hasBars
}

func (d *Document) findInRow() {
	t := &d.table
	rowKind := notSecret
	for column, cell := range t.cells(d.line, t.separator) {
		kind, value := t.columns[column], d.line[cell.Start:cell.End]
		if column == t.valueColumn {
			kind = rowKind
		} else if column < t.valueColumn {
			rowKind = max(rowKind, kindOfLabel(value))
		}
		if kind == notSecret || isPlaceholder(value) {
			continue
		}
		// Documents also tabulate facts about passwords, and data files do not.
		isPassword := kind == passwordName && (isUnlikeAWord(value) || t.separator != '|' && (column != t.valueColumn || strings.ContainsAny(value, letters)))
		if isPassword || len(value) >= 12 && isUnlikeAWord(value) || isRandom(value) {
			d.add(cell.Start, cell.End)
		}
	}
}

const longestLabel = 40

// kindOfLabel says what the name of a column or a row promises about its cells.
func kindOfLabel(label string) nameKind {
	if len(label) > longestLabel {
		return notSecret
	}
	switch kind := kindOfName(label); {
	case kind < tokenName, kind == schemeName, strings.Count(label, " ") >= 3:
		return notSecret
	case kind == passwordName && !contains(strings.ToLower(label), "pass", "pwd"):
		return tokenName // a column of trade secrets is no column of keys
	default:
		return kind
	}
}

func (t *table) readHeader(line, separators string) {
	i := strings.IndexAny(line, separators)
	if i < 0 || line[i] != '|' && (only(line[:i], " \t") || only(line[i:], separators)) {
		return
	}
	var columns map[int]nameKind
	valueColumn, filled, hasLogins := noColumn, 0, false
	for column, cell := range new(table).cells(line, line[i]) {
		name := line[cell.Start:cell.End]
		if len(name) > longestLabel || strings.ContainsAny(name, "={'`") {
			return
		}
		if name != "" {
			filled++
		}
		hasLogins = hasLogins || oneOf(strings.ToLower(name), "user", "username", "user name", "login", "email", "e-mail", "name", "account")
		if strings.EqualFold(name, "value") {
			valueColumn = column
		} else if kind := kindOfLabel(name); kind != notSecret {
			if columns == nil {
				columns = make(map[int]nameKind)
			}
			columns[column] = kind
		}
	}
	if line[i] != '|' && t.isCSV {
		// A header is wider than the titles above it. Below one, "Reset password" is just a cell.
		isRow := filled <= t.mostCells && !hasLogins
		if t.mostCells = max(t.mostCells, filled); isRow {
			return
		}
	}
	if columns != nil || valueColumn != noColumn {
		t.separator, t.columns, t.valueColumn, t.width = line[i], columns, valueColumn, strings.Count(line, line[i:i+1])+1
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
