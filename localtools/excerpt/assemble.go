package excerpt

import (
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/lang"
)

// These are about what it costs to mark a gap between two excerpts, and at the end of one. No less is left out.
const innerGapBytes, outerGapBytes = 60, 8

// assemble turns the chosen units into passages.
func assemble(documents []document, wantsPicture bool) (excerpts []display.Excerpt, hitsShown int) {
	for _, d := range documents {
		isShown := d.shownUnits()
		notes := make(map[*unit][]string)
		var runs [][]*unit
		var noted []*whole
		for _, p := range d {
			if p.scoreShare > 0 && p.isShown() {
				hitsShown++
			}
			for _, u := range p.units {
				if !isShown[u] {
					continue
				}
				if !isShown[u.previous] || !u.joinsPrevious() {
					runs = append(runs, nil)
				}
				runs[len(runs)-1] = append(runs[len(runs)-1], u)
				for _, w := range u.wholes {
					if slices.Contains(noted, w) {
						continue
					}
					noted = append(noted, w)
					if note, after := w.shortfall(isShown); note != "" {
						notes[after] = append(notes[after], note)
					}
				}
			}
		}
		withPictures := d.endsOfPagesWithPictures(isShown, wantsPicture)
		for i, run := range runs {
			e := excerptOf(run)
			e.GapBefore = e.DiffersFrom != "" || run[0].hasGapBefore(isShown)
			e.GapAfter = e.DiffersFrom != "" || run[len(run)-1].hasGapAfter(isShown, i+1 < len(runs))
			var omitted []string
			for _, u := range run {
				omitted = append(omitted, notes[u]...)
			}
			if last := run[len(run)-1]; e.GapAfter && len(omitted) == 0 && e.DiffersFrom == "" && last.endsSection() && !last.endsSentence() {
				omitted = []string{"the section ends here"} // or the mark would make a whole list look cut
			}
			if slices.Contains(withPictures, run[len(run)-1]) {
				omitted = append(omitted, display.PictureNote)
			}
			e.Omitted = strings.Join(omitted, "; ")
			excerpts = append(excerpts, e)
		}
	}
	return excerpts, hitsShown
}

// shownUnits returns those that are chosen, and those that would cost more to leave out.
func (d document) shownUnits() map[*unit]bool {
	isShown := make(map[*unit]bool)
	for _, p := range d {
		for _, u := range p.units {
			if !u.isChosen {
				continue
			}
			for _, v := range slices.Concat([]*unit{u}, smallGap(u, (*unit).above), smallGap(u, (*unit).below)) {
				isShown[v] = true
			}
			if u.kind == row && u.previous != nil && u.previous.kind == head {
				isShown[u.previous] = true
			}
		}
	}
	return isShown
}

// smallGap returns the units from u to the next chosen one, or to the end of the section, if they are not worth a mark.
// A line has at most one excerpt, so that its number leads to all that was shown of it.
func smallGap(u *unit, step func(*unit) *unit) (gap []*unit) {
	bytes, isInLine := 0, true
	for last, v := u, step(u); v != nil; last, v = v, step(v) {
		isInLine = isInLine && v.piece == u.piece && !strings.Contains(u.piece.Text[min(last.end, v.end):max(last.start, v.start)], "\n")
		if v.isChosen && (bytes <= innerGapBytes || isInLine) {
			return gap
		}
		gap, bytes, isInLine = append(gap, v), bytes+len(v.text), isInLine && !strings.Contains(v.text, "\n")
		if bytes > innerGapBytes && !isInLine {
			return nil
		}
	}
	if bytes > outerGapBytes {
		return nil
	}
	return gap
}

// joinsPrevious reports whether u can be in one passage with the unit before it.
// A passage has one page, and at most a blank line may be missing from what was stored.
func (u *unit) joinsPrevious() bool {
	p, above := u.piece, u.previous.piece
	return p == above || p.Page == above.Page && p.Offset == 0 && p.StartLine-above.EndLine <= 2 && p.Plain == above.Plain &&
		(u.kind == title || !p.opensSection())
}

// excerptOf makes one passage of units that follow one another.
func excerptOf(run []*unit) display.Excerpt {
	first, last := run[0], run[len(run)-1]
	e := first.piece.Excerpt
	end := last.end
	for p := first.piece; p != last.piece; {
		p = p.after
		e.Text += strings.Repeat("\n", p.StartLine-e.EndLine)
		end = len(e.Text) + last.end
		e.Text, e.EndLine, e.Tables = e.Text+p.Text, p.EndLine, slices.Concat(e.Tables, p.Tables)
		e.Score, e.OCR = max(e.Score, p.Score), e.OCR || p.OCR
		if !slices.Equal(e.Twins, p.Twins) {
			e.Twins = nil
		}
	}
	// Steps stand under their own titles, and the passage under that of their procedure.
	if level := slices.IndexFunc(first.piece.titles, lang.IsStep); level >= 0 && first.kind == title && !last.piece.isUnder(first.piece.titles[:level+1]) {
		e.Heading, e.Parents = "", nil
		if level > 0 {
			e.Heading, e.Parents = first.piece.titles[level-1], first.piece.titles[:level-1]
		}
	}
	return e.Slice(first.start, end)
}

func (u *unit) hasGapBefore(isShown map[*unit]bool) bool {
	if u.previous == nil {
		return !u.piece.opensSection()
	}
	return u.above() != nil && !isShown[u.previous]
}

// hasGapAfter is true if u's section, its subsections or its procedure go on unshown, or if text is skipped on the way to more.
func (u *unit) hasGapAfter(isShown map[*unit]bool, isMoreShown bool) bool {
	next := u.next
	for next != nil && next.kind == title && !isShown[next] {
		next = next.next
	}
	if next == nil {
		return isMoreShown || !u.piece.endsDocument()
	}
	return !isShown[next] && (isMoreShown || next.piece.isUnder(u.piece.titles) || slices.ContainsFunc(u.wholes, func(w *whole) bool { return next.isAmong(w.units) }))
}

// endsSection is true if another section is known to follow u, which is neither a part of its own nor the next step.
func (u *unit) endsSection() bool {
	next := u.next
	return next != nil && next.kind == title && len(u.piece.titles) > 0 && !next.piece.isUnder(u.piece.titles) &&
		!slices.ContainsFunc(u.piece.titles, lang.IsStep)
}
