package layout

// continueTables gives the part of a table that is on a later page the columns
// of its start, some of which may be empty there.
func (d *Document) continueTables() {
	var open *Table // the table that the latest blocks belong to
	openPage := 0
	for page, block := range d.blocks() {
		switch table := block.Table; {
		case block.Role == Furniture:
		case table == nil:
			open = nil
		case open == nil || table.Header != nil && !(page > openPage && table.hasDataForHeader(open)):
			open, openPage = table, page
		default:
			if table.Header != nil {
				table.Header, table.Rows = nil, append([][]string{table.Header}, table.Rows...)
			}
			if table.Apart, openPage = !table.fitTo(open.Columns), page; table.Apart {
				open = nil
			}
		}
	}
}

// hasDataForHeader reports whether what was taken for t's header is only the
// next row of a table of words.
func (t *Table) hasDataForHeader(start *Table) bool {
	return start.HeaderStandsOut && !t.HeaderStandsOut && len(t.Columns) == len(start.Columns) && t.Header[0] != start.Header[0]
}

// fitTo moves t's cells to the given columns, if each of its own is under another of them.
func (t *Table) fitTo(columns []Box) bool {
	places, next := make([]int, len(t.Columns)), 0
	for i, own := range t.Columns {
		best := next
		for candidate := next; candidate < len(columns); candidate++ {
			if overlap(columns[candidate], own) > overlap(columns[best], own) {
				best = candidate
			}
		}
		if best == len(columns) || overlap(columns[best], own) <= 0 {
			return false
		}
		places[i], next = best, best+1
	}
	for i, row := range t.Rows {
		t.Rows[i] = make([]string, len(columns))
		for column, text := range row {
			t.Rows[i][places[column]] = text
		}
	}
	t.Columns = columns
	return true
}

func overlap(a, b Box) float32 { return min(a.Right, b.Right) - max(a.Left, b.Left) }
