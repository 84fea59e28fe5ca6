package layout

import (
	"cmp"
	"slices"
)

// A column is the phrases of a table that stand one above another.
type column struct {
	Box
	phrases []*phrase
	rows    map[int]bool // in which it has a phrase
	amounts int
	named   bool
}

// columns are in order from the left, and do not overlap.
type columns []*column

func (c *column) add(p *phrase, row int) {
	c.Box, c.phrases, c.rows[row] = c.Union(p.Box), append(c.phrases, p), true
	c.amounts += count(p.amount)
}

func (c *column) sharedRows(other *column) (shared int) {
	for row := range c.rows {
		shared += count(other.rows[row])
	}
	return shared
}

// aligns reports whether another of c's phrases has box's left, right or middle.
func (c *column) aligns(box Box, em float32) bool {
	return slices.ContainsFunc(c.phrases, func(p *phrase) bool {
		return p.Bottom != box.Bottom && (p.amount || min(abs(p.Left-box.Left), abs(p.Right-box.Right), abs(p.Centre().X-box.Centre().X)) < 0.3*em)
	}) || len(c.phrases) == 1 && c.phrases[0].amount
}

// span returns the range of the columns that box is in. If there is none, both
// ends are the place where one would go.
func (cs columns) span(box Box) (from, to int) {
	for from < len(cs) && cs[from].Right <= box.Left {
		from++
	}
	for to = from; to < len(cs) && cs[to].Left < box.Right; {
		to++
	}
	return from, to
}

func (cs columns) nearest(box Box) int {
	from, to := cs.span(box)
	if from == len(cs) || from == to && from > 0 && cs[from-1].gapTo(box) < cs[from].gapTo(box) {
		return from - 1
	}
	return from
}

func (cs columns) inserted(at int, p *phrase, row int) columns {
	added := &column{Box: p.Box, rows: map[int]bool{}}
	added.add(p, row)
	return slices.Insert(cs, at, added)
}

func (cs columns) merged(from, to int) columns {
	for _, other := range cs[from+1 : to] {
		first := cs[from]
		first.Box, first.phrases, first.amounts = first.Union(other.Box), append(first.phrases, other.phrases...), first.amounts+other.amounts
		for row := range other.rows {
			first.rows[row] = true
		}
	}
	return slices.Delete(cs, from+1, to)
}

// areOne reports whether the columns could be one, with its text at several indents.
func (cs columns) areOne() bool {
	for i, c := range cs {
		if slices.ContainsFunc(cs[:i], func(other *column) bool { return c.sharedRows(other) > 0 }) {
			return false
		}
	}
	return true
}

func (cs columns) boxes() (boxes []Box) {
	for _, c := range cs {
		boxes = append(boxes, c.Box)
	}
	return boxes
}

// findColumns starts from the narrowest phrases, so that a wide one is seen to span several.
func findColumns(body, header []row) (cs columns) {
	type placed struct {
		*phrase
		row int
	}
	var all, spanning []placed
	for i, r := range body {
		for _, p := range r {
			if len(r) > 1 {
				all = append(all, placed{p, i})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.Width(), b.Width()) })
	for _, p := range all {
		from, to := cs.span(p.Box)
		// Debits and credits share no row, and a note may run across both.
		spansAmounts := to-from > 1 && from > 0 && !p.amount && cs[from].amounts > 0 && cs[to-1].amounts > 0
		switch {
		case from == to:
			cs = cs.inserted(from, p.phrase, p.row)
		case cs[from:to].areOne() && !spansAmounts:
			cs = cs.merged(from, to)
			cs[from].add(p.phrase, p.row)
		default:
			spanning = append(spanning, p)
		}
	}
	// A gap that more rows run across than leave open is only a wide space.
	for i := len(cs) - 1; i > 0; i-- {
		across := 0
		for _, p := range spanning {
			across += count(p.Left < cs[i-1].Right && p.Right > cs[i].Left)
		}
		if across > 0 && across >= cs[i].sharedRows(cs[i-1]) && (cs[i].amounts == 0 || cs[i-1].amounts == 0) {
			cs = cs.merged(i-1, i+1)
		}
	}
	for _, p := range spanning {
		if from, to := cs.span(p.Box); to-from == 1 {
			cs[from].add(p.phrase, p.row)
		}
	}
	return cs.withHeader(header)
}

// withHeader widens columns to take in their names, and adds those that have
// a name but nothing below it.
func (cs columns) withHeader(header []row) columns {
	if len(cs) == 0 {
		return nil
	}
	header = slices.Clone(header)
	slices.Reverse(header)
	slices.SortStableFunc(header, func(a, b row) int { return len(b) - len(a) })
	for i, r := range header {
		for n, p := range r {
			from, to := cs.span(p.Box)
			isFree := func(at int) bool {
				return at >= 0 && at < len(cs) && !cs[at].named && !slices.ContainsFunc(r[n+1:], func(next *phrase) bool {
					return next.Left < cs[at].Right && at >= from
				}) && (at > 0 || cs[at].gapTo(p.Box) < 2*p.size)
			}
			switch {
			case to-from > 1, from == to && i > 0, to-from == 1 && cs[from].named && i > 0:
				continue
			case from < to:
			case isFree(from-1) && (!isFree(from) || cs.nearest(p.Box) < from):
				from--
			case !isFree(from):
				cs = cs.inserted(from, p, -1-i)
				cs[from].named = true
				continue
			}
			cs[from].add(p, -1-i)
			cs[from].named = true
		}
	}
	return cs
}

// cells puts a row's phrases in their columns.
func (cs columns) cells(r row) (line cellRow) {
	for _, p := range r {
		from, to := cs.span(p.Box)
		if from == to {
			from = cs.nearest(p.Box)
			to = from + 1
		}
		next := cellOf(p, from, to)
		if n := len(line.cells); n > 0 && line.cells[n-1].to > from {
			last := &line.cells[n-1]
			if last.from == from && to == from+1 {
				last.join(next, " ")
				continue
			}
			if last.from < from {
				last.to = from
			} else {
				next.from = min(last.to, to-1)
			}
		}
		line.cells = append(line.cells, next)
	}
	return line
}
