package cite

import (
	"fmt"
	"slices"
)

// A doubt says that a figure is from one cell, though its words name another.
type doubt struct {
	place place
	rival *cell
	// keywords are those that name the rival and not the figure's own cell.
	keywords []string
}

func (d *doubt) String() string {
	return fmt.Sprintf("in %s that is %s, while %s has %s", d.place.text.label(), d.place.figure.cell, d.rival, d.rival.text)
}

func (c *cell) String() string {
	if column := c.columnName().text; column != "" {
		return fmt.Sprintf("row %q, column %q", c.row.text, column)
	}
	return fmt.Sprintf("row %q", c.row.text)
}

// isSettledBy reports whether another place has the figure beside the words that its cell lacks.
// A sentence that also has the year of that cell settles nothing.
func (d *doubt) isSettledBy(p place) bool {
	if p.figure.cell != nil && p.text == d.place.text {
		return true
	}
	around, wrongYears := p.surroundings(), without(yearsAmong(d.place.figure.cell.keywords()), d.rival.keywords())
	return overlap(d.keywords, around) > 0 && overlap(wrongYears, around) == 0
}

// excuseCompanions drops the doubt of a figure if the text states the rival cell
// too, and rightly. Its words then belong to that one, as in "sales were 9, of which 5 were costs".
func (a *audit) excuseCompanions() {
	for _, c := range a.claims {
		if d := c.doubt; d != nil && !c.isSupported() && !c.miscalculated && a.quotedCells[d.rival] {
			a.adopt(c, d.place)
		}
	}
}

// doubtOf returns the cell of the same row or column that a claim's words name clearly better, if there is one.
func (a *audit) doubtOf(c *claim, p place) *doubt {
	own := p.figure.cell
	if own == nil || len(c.wording.keywords)+len(c.wording.asked) == 0 {
		return nil
	}
	tables := p.text.document.partsOf(own.row.table)
	w := c.wording.about(tables)
	var best *doubt
	bestFit := 0
	consider := func(rival *cell, fit int, keywords []string) {
		if fit > bestFit && a.isRival(c, own, rival) {
			best, bestFit = &doubt{p, rival, keywords}, fit
		}
	}

	// A word that names the figure's column says nothing of its row, and the reverse.
	forRows, forColumns := w.without(own.columnName().all), w.without(own.row.all)
	rows := rowsNamed(tables, forRows.near)
	if c.isCommon() { // it may stand by chance in a table about something else
		rows = append(rows, rowsNamed(p.text.parsed().tables, forRows.near)...)
	}
	for _, r := range rows {
		if rival := r.cellUnder(own); rival != nil {
			fit, keywords := forRows.prefers(r.name, own.row.name, true)
			consider(rival, fit, keywords)
		}
	}
	neighbours := own.neighbours()
	for i := range neighbours {
		rival := &neighbours[i]
		if len(rival.figures) > 0 && own.columnName().text != "" {
			fit, keywords := forColumns.prefers(rival.columnName(), own.columnName(), false)
			consider(rival, fit, keywords)
		}
	}
	if best != nil && slices.ContainsFunc(best.rival.figures, func(f *shownFigure) bool { return a.states(c, f) != nil }) {
		return nil
	}
	return best
}

// cellUnder returns the row's cell in the column of another, or nil.
func (r *row) cellUnder(other *cell) *cell {
	column := other.column
	if r.table != other.row.table && !slices.EqualFunc(r.table.head, other.row.table.head, slices.Equal) {
		column = slices.IndexFunc(r.table.columns, func(n name) bool { return n.text == other.columnName().text })
	}
	if column < 0 || column >= len(r.cells) {
		return nil
	}
	return &r.cells[column]
}

// isRival reports whether a cell could have been meant in the place of a claim's own.
// A share and an amount often go by one name, so they are rivals only if the text has just one amount.
func (a *audit) isRival(c *claim, own, rival *cell) bool {
	if rival == own || len(rival.figures) == 0 {
		return false
	}
	// A statement has one "Diluted" in dollars, and another that counts shares.
	if rival.row != own.row && rival.row.text == own.row.text && c.currency != "" && own.figures[0].currency != "" && rival.figures[0].currency == "" {
		return false
	}
	return rival.figures[0].isPercent() == own.figures[0].isPercent() || a.amounts == 1 && (!c.isPercent() || rival.row == own.row)
}

// rowsNamed returns the rows that have one of the keywords, unless very many do.
func rowsNamed(tables []*table, keywords []string) (rows []*row) {
	const most = 40
	for _, keyword := range keywords {
		start := len(rows)
		for _, t := range tables {
			named := t.rowsBy[keyword]
			rows = append(rows, named[:min(len(named), most+1)]...)
		}
		if len(rows)-start > most {
			rows = rows[:start]
		}
	}
	return rows
}

// about adds the question's keywords, unless the answer names a row that the question does not.
func (w wording) about(tables []*table) wording {
	own := without(w.keywords, append(yearsAmong(w.keywords), w.asked...))
	if len(w.asked) > 0 && len(rowsNamed(tables, without(own, []string{totalKeyword}))) == 0 {
		w.keywords, w.near = slices.Concat(w.keywords, without(w.asked, w.keywords)), slices.Concat(w.near, w.asked)
	}
	return w
}

func (w wording) without(keywords []string) wording {
	w.keywords, w.near = without(w.keywords, keywords), without(w.near, keywords)
	return w
}

// prefers returns how well the words fit a rival name, or 0 unless that is clearly better than they fit the
// figure's own: they say most of the rival, or its year, and more of it than of the own name.
func (w wording) prefers(rival, own name, isRow bool) (fit int, deciding []string) {
	if overlap(rival.all, w.near) == 0 {
		return 0, nil
	}
	isSaid := func(keyword string) bool { return slices.Contains(w.keywords, keyword) }
	ofRival, ofOwn := keeping(rival.all, isSaid), keeping(own.all, isSaid)
	unsaid := len(without(own.main, ofOwn))
	if isRow && unsaid > 0 { // a section's word is no match for a row's own
		ofOwn = without(ofOwn, without(rival.main, keywords(own.text)))
	}
	deciding = without(ofRival, ofOwn)
	if len(yearsAmong(own.all)) == 0 && !slices.Contains(own.all, changeKeyword) {
		deciding = without(deciding, yearsAmong(deciding)) // a total is of no other year
	}
	hasAllOfOwn := len(without(ofOwn, ofRival)) == 0
	// "Revenue growth" is that row, and not "Constant currency revenue growth". "Revenue" alone is not "Cost of revenue".
	saysNoMore := len(without(w.keywords, slices.Concat(rival.all, yearsAmong(w.keywords), []string{totalKeyword, "net"}))) == 0
	isExact := isRow && hasAllOfOwn && len(without(rival.main, w.near)) == 0 && (unsaid > 1 && len(ofRival) > 1 || unsaid > 0 && saysNoMore)
	switch {
	case isExact:
		deciding = ofRival
	case overlap(deciding, w.near) == 0, len(ofRival) <= len(ofOwn):
		return 0, nil
	case !hasAllOfOwn && (!isRow || unsaid == 0 || slices.Contains(ofOwn, totalKeyword)):
		return 0, nil
	case 2*overlap(rival.main, ofRival) <= len(rival.main) && overlap(yearsAmong(deciding), w.near) == 0:
		return 0, nil
	}
	const perKeyword = 100 // so that, of two rivals with the same keywords, the shorter name wins
	return perKeyword*len(ofRival) - min(len(rival.main), perKeyword-1), deciding
}
