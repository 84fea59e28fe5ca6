package mask

import (
	"iter"
	"maps"
	"strings"
)

// A Role is the part that a line plays in a table, as the reader of its format knows it.
type Role uint8

const (
	// NoRole leaves it to the line's own text to show a table.
	NoRole Role = iota
	// Header names the columns of the rows below.
	Header
	// Row is one of a table's, however few cells it has.
	Row
)

// Expect gives the role of the next line.
func (d *Document) Expect(role Role) { d.table.role = role }

// A table is rows whose header names a column of secrets, or a column of values
// whose names are in the rows.
type table struct {
	header
	role, lastRole Role
	isCSV          bool
	lines          int // seen so far in the document
	// mostCells is the most filled cells in a line that might have been the header.
	mostCells int
	// interrupted says that other text has come since the last row.
	interrupted bool
	afterRow    bool // the last line had bars, so this one is no header
	// afterLoneCell says that the last line had none, but stood right below a row.
	afterLoneCell bool
	// openColumn is where the last line ended, if inQuotes says that it did so inside a cell.
	openColumn int
	inQuotes   bool
}

const (
	noColumn      = -1
	longestHeader = 1000
	csvSeparators = ",;\t"
)

func (d *Document) findInTable() {
	t, line := &d.table, d.line
	role := t.role
	t.role = NoRole
	if d.style != prose {
		return
	}
	t.lines++
	if t.inQuotes && strings.Count(line, string(rune(t.separator))) >= t.width-1 && !strings.Contains(line, `"`) {
		t.inQuotes = false // a whole row: that quote was a stray one
	}
	hasBars := strings.IndexByte(line, '|') >= 0
	switch {
	case t.inQuotes:
		d.findInRow()
	case role == Header:
		d.takeHeader()
	case t.separator == '|' && !hasBars:
		isRule := line != "" && only(line, "+-=: ")
		t.interrupted = t.interrupted || role != Row && !isRule
	case t.separator != 0 && !t.interrupted:
		isHeader := role == Row && t.startsAgain(line)
		if !isHeader && strings.IndexByte(line, t.separator) >= 0 {
			d.findInRow()
		}
	case t.separator != 0 && (role == Row || t.afterLoneCell) && strings.Count(line, "|")+1 == t.width && !t.startsAgain(line):
		t.interrupted = false // the table goes on, as after a page's footer
		d.findInRow()
	default:
		t.guessHeader(line, hasBars)
	}
	t.afterLoneCell = t.afterRow && !hasBars && line != "" && line[0] != '#'
	t.afterRow, t.lastRole = hasBars, role
}

// takeHeader reads a line that is known to be a header, or one more line of it.
func (d *Document) takeHeader() {
	t := &d.table
	separator := t.separatorOf(d.line)
	next := readHeader(d.line, separator)
	if t.lastRole != Header && next.columns == nil && t.separator == separator && t.width == next.width {
		d.findInRow() // on a new page, a reader may take the first row for a header
		if len(d.spans) > 0 {
			t.interrupted = false
			return
		}
	}
	if t.lastRole == Header && t.separator != 0 {
		if next.columns != nil {
			maps.Copy(next.columns, t.columns)
			t.header = next
		}
		return
	}
	t.open(next)
}

func (t *table) separatorOf(line string) byte {
	separator, most := byte('|'), strings.Count(line, "|")
	for i := 0; t.isCSV && i < len(csvSeparators); i++ {
		if count := strings.Count(line, csvSeparators[i:i+1]); count > most {
			separator, most = csvSeparators[i], count
		}
	}
	return separator
}

func (t *table) open(next header) {
	t.header, t.interrupted = next, false
	if next.columns == nil && next.valueColumn == noColumn {
		t.separator = 0
	}
}

// startsAgain takes a row for the header of a list of logins, if it is one. A
// sheet may hold several tables, one below the other.
func (t *table) startsAgain(line string) bool {
	if len(line) > longestHeader || strings.ContainsAny(line, digits) || !mayNameAPassword(line) {
		return false
	}
	next := readHeader(line, t.separatorOf(line))
	if next.isOdd || next.columns == nil || !next.hasNames {
		return false
	}
	t.open(next)
	return true
}

// mayNameAPassword spares most rows a closer look.
func mayNameAPassword(line string) bool {
	for from := 0; from < len(line); {
		at, _ := nextStop(line, from)
		if secretEndings[endingOf(line[:at])] != 0 {
			return true
		}
		from = at + 1
	}
	return false
}

// guessHeader reads a line that no reader has called a header.
func (t *table) guessHeader(line string, hasBars bool) {
	const latestCSVHeader = 5
	switch {
	case hasBars && !t.afterRow:
		next := readHeader(line, '|')
		if next.isOdd {
			next = header{valueColumn: noColumn}
		}
		t.open(next)
	case !hasBars && t.lines <= latestCSVHeader && (t.isCSV || !strings.Contains(line, ", ")):
		i := strings.IndexAny(line, csvSeparators)
		if i < 0 || only(line[:i], " \t") || only(line[i:], csvSeparators) {
			return
		}
		next := readHeader(line, line[i])
		if next.isOdd {
			return
		}
		// A header is wider than the titles above it. Below one, "Reset password" is just a cell.
		isRow := t.isCSV && next.filled <= t.mostCells && !next.hasNames
		t.mostCells = max(t.mostCells, next.filled)
		if !isRow {
			t.open(next)
		}
	}
}

func (d *Document) findInRow() {
	t := &d.table
	rowKind := notSecret
	for column, cell := range t.cells(d.line, t.separator) {
		kind, value := t.columns[column], strings.Trim(d.line[cell.Start:cell.End], `\| `) // OCR may read a cell's border as a bar
		if column == t.valueColumn {
			kind = rowKind
		} else if column < t.valueColumn {
			rowKind = max(rowKind, kindOfLabel(value))
		}
		if kind != notSecret && !isPlaceholder(value) && t.isSecret(kind, value, column) {
			d.add(cell.Start, cell.End)
		}
	}
}

func (t *table) isSecret(kind nameKind, value string, column int) bool {
	switch {
	case isRandom(value):
		return true
	case kind == passwordName && !t.hasNames && len(value) < len("1234") && only(value, digits):
		return false // shorter than any PIN, and nobody's: a count
	case kind != passwordName && kind != shortName:
		return len(value) >= 12 && isUnlikeAWord(value)
	case isUnlikeAWord(value), looksChosen(value) && kind == passwordName:
		return true
	case column == t.valueColumn:
		return kind == passwordName && t.separator != '|' && strings.ContainsAny(value, letters)
	case kind == passwordName && t.separator != '|':
		return true
	}
	// Documents also tabulate facts about passwords, but not beside the names of users.
	return (t.hasUsers || t.hasNames && kind == passwordName) && !strings.Contains(value, " ") && !isWordOf(value, "fail")
}

// findBesideLabel finds the passwords in a row whose first cell is their label,
// which starts at line[name].
func (d *Document) findBesideLabel(name int) {
	if name > longestLabel || d.style != prose || d.keysOnly {
		return
	}
	separator := d.table.separatorOf(d.line)
	if strings.IndexByte(d.line, separator) < 0 {
		return
	}
	isLabelled := false
	for _, cell := range new(table).cells(d.line, separator) {
		value := d.line[cell.Start:cell.End]
		switch {
		case isLabelled && looksChosen(value) && (mixesClasses(value) || separator == '|' && !only(value, digits)):
			d.add(cell.Start, cell.End)
		case isLabelled, value == "":
		case kindOfLabel(value) == passwordName, kindOfLabel(value) == shortName:
			isLabelled = true
		default:
			return
		}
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
			case i == len(line) || line[i] == separator && !quoted && (separator != '|' || !strings.HasSuffix(line[:i], `\`)):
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
