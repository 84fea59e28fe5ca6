package layout

import (
	"cmp"
	"slices"
)

// barSlack is how far, in points, the edges of two bars may differ and still be level.
const barSlack = 0.6

// findBars returns the box around each set of filled rectangles that are equally thick,
// start from one line and differ in length.
func findBars(rectangles []Shape, text pageText) (found []Box) {
	var pairs []Box
	lying := make([]Shape, len(rectangles))
	for _, angle := range []Angle{0, 90, 180, 270} {
		for i, rectangle := range rectangles {
			lying[i] = Shape{Box: rectangle.Turned(angle), Fill: rectangle.Fill}
		}
		for _, level := range runsBy(lying, func(s Shape) float32 { return s.Left }) {
			for _, alike := range runsBy(level, Shape.Height) {
				for _, set := range partedAtGaps(alike) {
					switch around, lengths := barsIn(set, lying, angle, text); {
					case lengths > 2:
						found = append(found, around)
					case lengths == 2:
						pairs = append(pairs, around)
					}
				}
			}
		}
	}
	if len(pairs) > 1 { // one pair may be chance
		found = append(found, pairs...)
	}
	return found
}

// runsBy sorts shapes by a measure, and returns the runs of two or more that agree in it.
func runsBy(shapes []Shape, measure func(Shape) float32) (runs [][]Shape) {
	slices.SortFunc(shapes, func(a, b Shape) int { return cmp.Compare(measure(a), measure(b)) })
	for len(shapes) > 1 {
		end := 1
		for end < len(shapes) && measure(shapes[end])-measure(shapes[0]) < barSlack {
			end++
		}
		if end > 1 {
			runs = append(runs, shapes[:end])
		}
		shapes = shapes[end:]
	}
	return runs
}

// partedAtGaps sorts shapes of one height from the top, and parts them at wide gaps.
func partedAtGaps(shapes []Shape) (sets [][]Shape) {
	const widestGap = 5 // in heights
	slices.SortFunc(shapes, func(a, b Shape) int { return cmp.Compare(a.Top, b.Top) })
	start := 0
	for i, shape := range shapes {
		if i+1 == len(shapes) || shapes[i+1].Top-shape.Bottom > widestGap*shape.Height() {
			sets, start = append(sets, shapes[start:i+1]), i+1
		}
	}
	return sets
}

// barsIn counts the lengths in a set of all the rectangles, on a page that is turned by
// angle, and says where the set is on the page. It counts none if they are not a chart's.
func barsIn(set, all []Shape, angle Angle, text pageText) (around Box, lengths int) {
	var ends []float32
	for i, bar := range set {
		around = around.including(bar.Box)
		if i == 0 || bar.Top > set[i-1].Centre().Y {
			ends = append(ends, bar.Right)
		}
	}
	// The cells of a table end level with one another.
	rows, lengths := len(ends), len(distinctEdges(ends))
	if lengths < max(2, min(rows, 3)) || 2*lengths <= rows {
		return around, 0
	}
	highlights := 0
	for _, bar := range set {
		goesOn := slices.ContainsFunc(all, func(next Shape) bool {
			return next.Fill == bar.Fill && next.Right > bar.Right+barSlack && next.Grown(barSlack).Holds(Point{bar.Right, bar.Centre().Y})
		})
		if goesOn { // as the shading of a row does
			return around, 0
		}
		highlights += count(text.shareOf(bar.Turned(-angle)) > 0.35)
	}
	around = around.Turned(-angle)
	if 2*highlights >= len(set) || len(text) > 0 && !text.hasFigureIn(around.Grown(2*labelGap)) {
		return around, 0
	}
	return around, lengths
}
