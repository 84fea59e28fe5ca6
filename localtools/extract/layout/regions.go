package layout

import (
	"cmp"
	"slices"
)

// regions divides the phrases that are in no table into a page's columns, so that
// text in one is not taken for cells beside those of another. A column starts where
// the text goes back up the page. So may a cell, but less then stands side by side.
func regions(all []*phrase) (found [][]*phrase) {
	var pieces [][]*phrase
	var previous *phrase
	for _, p := range all {
		if p.table != nil {
			continue
		}
		if previous == nil || p.baseline < previous.baseline-1.5*p.size {
			pieces = append(pieces, nil)
		}
		pieces[len(pieces)-1], previous = append(pieces[len(pieces)-1], p), p
	}
	var byHeight map[int][]*phrase // the last region's phrases
	for _, piece := range pieces {
		if len(found) == 0 || isNewColumn(piece, byHeight) {
			found, byHeight = append(found, nil), map[int][]*phrase{}
		}
		found[len(found)-1] = append(found[len(found)-1], piece...)
		for _, p := range piece {
			byHeight[heightStep(p)] = append(byHeight[heightStep(p)], p)
		}
	}
	return found
}

func heightStep(p *phrase) int { return int(p.baseline / 6) }

// isNewColumn reports whether piece is text of its own beside the earlier phrases.
func isNewColumn(piece []*phrase, earlier map[int][]*phrase) bool {
	const fewestLines = 4
	if len(piece) < fewestLines {
		return false
	}
	// Each of these counts lines of piece that have earlier text beside them.
	var beside, level, prose, proseBeside, cells, cellsBeside int
	for _, line := range rowsOf(piece) {
		step := heightStep(line[0])
		others := slices.Concat(earlier[step-1], earlier[step], earlier[step+1])
		if len(others) == 0 || boxAround(others).gapTo(line.box()) < 0 {
			continue
		}
		beside++
		level += count(slices.ContainsFunc(others, func(p *phrase) bool { return abs(p.baseline-line[0].baseline) < 0.1*p.size }))
		prose += count(slices.ContainsFunc(line, (*phrase).isProse))
		proseBeside += count(slices.ContainsFunc(others, (*phrase).isProse))
		cells += count(len(line) > 1)
		cellsBeside += count(slices.ContainsFunc(others[1:], func(p *phrase) bool { return abs(p.baseline-others[0].baseline) < 0.1*p.size }))
	}
	return beside >= fewestLines && (prose+cells >= 3 && proseBeside+cellsBeside >= 3 || 2*level < beside && max(prose, proseBeside) >= 3)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// A row is the phrases at one height, from the left.
type row []*phrase

// rowsOf returns the rows of some phrases, from the top.
func rowsOf(phrases []*phrase) (rows []row) {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b *phrase) int { return cmp.Compare(a.baseline, b.baseline) })
	for len(phrases) > 0 {
		first, size := phrases[0], 1
		for size < len(phrases) && phrases[size].baseline-first.baseline < 0.45*min(first.size, phrases[size].size) {
			size++
		}
		slices.SortStableFunc(phrases[:size], func(a, b *phrase) int { return cmp.Compare(a.Left, b.Left) })
		rows, phrases = append(rows, phrases[:size:size]), phrases[size:]
	}
	return rows
}

// below returns how many ems r is below another row.
func (r row) below(above row) float32 {
	return (r[0].baseline - above[0].baseline) / min(r[0].size, above[0].size)
}

func (r row) box() Box { return boxAround(r) }

func boxAround(phrases []*phrase) Box {
	box := phrases[0].Box
	for _, p := range phrases {
		box = box.Union(p.Box)
	}
	return box
}

// hasAmount reports whether r has one, other than as its label.
func (r row) hasAmount() bool {
	return slices.ContainsFunc(r[1:], func(p *phrase) bool { return p.amount })
}

func (r row) isBold() bool { return !slices.ContainsFunc(r, func(p *phrase) bool { return !p.bold }) }

// under returns how many of r's phrases are above or below p.
func (r row) under(p *phrase) (n int) {
	for _, other := range r {
		n += count(other.gapTo(p.Box) < 0)
	}
	return n
}
