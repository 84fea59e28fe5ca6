package cite

import (
	"slices"
	"strings"

	"docagent/internal/lang"
	"docagent/internal/passage"
)

// Locate finds each value of a JSON answer in what was shown, and cites its
// line. A figure that is nowhere, and follows from no others, is unsupported.
// Other text may be the model's own wording, and is only left without a citation.
func (s *Shown) Locate(answer []byte) Answer {
	located := Answer{Text: string(answer), ByPath: string(answer)}
	values := ValuesOf(located.Text)
	located.NotFound = !slices.ContainsFunc(values, func(v Value) bool { return !v.IsNull })
	values = slices.DeleteFunc(values, func(v Value) bool { return !v.isNumber && !v.isString })

	// The values are checked as a text with a line for each, after the name of its field.
	var lines strings.Builder
	starts := make([]int, len(values))
	for i, v := range values {
		lines.WriteString(strings.Map(spaced, v.Field) + " ")
		starts[i] = lines.Len()
		lines.WriteString(strings.ReplaceAll(v.Text, "\n", " ") + "\n")
	}
	a := s.newAudit(lines.String())
	a.anyCited = a.shown
	claimsOf := make([][]*claim, len(values))
	for i, v := range values {
		claimsOf[i] = a.claimsOf(v, starts[i])
		a.claims = append(a.claims, claimsOf[i]...)
	}
	a.support()

	// A year or a name stands in many passages. The one that has the answer's rarer figures is the best source.
	hasRareFigure := map[*shownText]bool{}
	for _, f := range a.figures {
		hasRareFigure[f.place.text] = hasRareFigure[f.place.text] || !f.isCommon()
	}
	for i, v := range values {
		for _, c := range claimsOf[i] {
			if c.Verdict == Checked {
				c.restOn(a.bestSource(c, hasRareFigure))
				located.addField(v.Field, c.place)
			}
			written := a.prose[c.Start:c.End]
			if !c.isSupported() {
				located.Unsupported = append(located.Unsupported, written)
			}
			// Escapes make a string longer than its text. The span is exact if none follows the claim's start.
			shift := v.End - len(v.Text) - starts[i]
			c.Span = lang.Span{Start: max(c.Start+shift, 0), End: max(c.End+shift, 0)}
		}
	}
	located.Claims = a.results()
	s.wordReasons(located.Claims)
	return located
}

// spaced makes words of a field's path.
func spaced(r rune) rune {
	if strings.ContainsRune("_.[]\n", r) {
		return ' '
	}
	return r
}

// claimsOf returns a value, which stands at start, as one claim if some text has all of it, and otherwise its dates and figures.
func (a *audit) claimsOf(v Value, start int) (claims []*claim) {
	figures, dates := findFigures(v.Text).figures, findDatesAndTimes(v.Text)
	isOneFigure := v.isNumber || len(figures) > 0 && figures[0].end-figures[0].start == len(v.Text)
	whole := newClaim(lang.Span{Start: start, End: start + len(v.Text)}, quotationIn(v.Text))
	if !isOneFigure && dates == nil && len(a.placesIn(a.shown, whole)) > 0 {
		return []*claim{whole}
	}
	for _, d := range dates {
		d.Start, d.End = d.Start+start, d.End+start
	}
	claims = dates
	for _, f := range figures {
		f.start, f.end = f.start+start, f.end+start
		if f.supportOnly || slices.ContainsFunc(dates, func(d *claim) bool { return d.Start <= f.start && f.start < d.End }) {
			continue
		}
		if v.isNumber { // JSON has no decimal comma
			f.readings, f.minus = f.readings[:min(len(f.readings), 1)], v.Text[0] == '-'
		}
		c := newFigureClaim(f)
		a.addFigure(c)
		claims = append(claims, c)
	}
	slices.SortFunc(claims, func(x, y *claim) int { return x.Start - y.Start })
	return claims
}

// bestSource returns the place of a checked claim that is best to cite.
func (a *audit) bestSource(c *claim, hasRareFigure map[*shownText]bool) place {
	best, bestScore := c.place, -1
	for _, p := range a.placesIn(a.shown, c) {
		score := p.shared
		if hasRareFigure[p.text] {
			score += 2
		}
		if p.End <= len(p.text.lines) { // better than a title or a file's name
			score++
		}
		if score > bestScore && p.text.passage.Path != "" {
			best, bestScore = p, score
		}
	}
	return best
}

// addField cites the line of a place. A text whose lines are not those of its file stays whole.
func (a *Answer) addField(field string, p place) {
	line := p.text.passage
	if line.Path == "" {
		return
	}
	number := p.text.lineAt(p.Start)
	if number > 0 && line.IsFileText() {
		line = lineOf(line, number)
	}
	citation := Of(0, line)
	citation.Field = field
	if last := len(a.Citations) - 1; last < 0 || !citation.equals(a.Citations[last]) {
		a.Citations, a.Evidence = append(a.Citations, citation), append(a.Evidence, line)
	}
}

// lineOf narrows a passage to one line, as the document has it.
func lineOf(p passage.Passage, number int) passage.Passage {
	for range number - p.StartLine {
		_, p.Text, _ = strings.Cut(p.Text, "\n")
		p.Offset = 0
	}
	p.Text, _, _ = strings.Cut(p.Text, "\n")
	p.StartLine, p.EndLine = number, number
	return p
}
