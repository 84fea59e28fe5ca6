package layout

import (
	"cmp"
	"slices"
)

// A Shape is something other than text that shows on a page.
type Shape struct {
	Box
	Kind ShapeKind
	// Bytes is the size of an Image in the file, which tells one from another.
	Bytes int
}

// A ShapeKind says how a shape is drawn.
type ShapeKind uint8

// The kinds of shape.
const (
	Rectangle ShapeKind = iota // its corners may be rounded
	Polygon                    // straight lines, some of which slant
	Curve
	Image
	rule
	bars // of a chart, all together
)

// A cluster is shapes that lie close together.
type cluster struct {
	Box
	shapes []Shape
}

// clusters groups shapes so that the boxes of no two groups are within gap of each other.
func clusters(shapes []Shape, gap float32) (all []cluster) {
	for _, shape := range shapes {
		at := slices.IndexFunc(all, func(c cluster) bool { return c.Grown(gap).Overlaps(shape.Box) })
		if at < 0 {
			all = append(all, cluster{shape.Box, []Shape{shape}})
			continue
		}
		hasGrown := !all[at].Encloses(shape.Box)
		all[at] = cluster{all[at].Union(shape.Box), append(all[at].shapes, shape)}
		for other := 0; hasGrown && other < len(all); other++ {
			if other != at && all[at].Grown(gap).Overlaps(all[other].Box) {
				first, second := min(at, other), max(at, other)
				all[first] = cluster{all[first].Union(all[second].Box), append(all[first].shapes, all[second].shapes...)}
				all, at, other = slices.Delete(all, second, second+1), first, -1
			}
		}
	}
	return all
}

// joinTiles makes one image of those that touch.
func joinTiles(tiles []Shape) (images []Shape) {
	for _, c := range clusters(tiles, 1) {
		image := Shape{Box: c.Box, Kind: Image}
		for _, tile := range c.shapes {
			image.Bytes += tile.Bytes
		}
		images = append(images, image)
	}
	return images
}

// findBars returns the box around each set of rectangles that are equally thick, start
// from one line and differ in length. The cells of a table end level with one another.
func findBars(rectangles []Box, text pageText) (sets []Box) {
	lying := make([]Box, len(rectangles))
	for _, angle := range []Angle{0, 90, 180, 270} {
		for i, box := range rectangles {
			lying[i] = box.Turned(angle)
		}
		for _, level := range runsBy(lying, func(b Box) float32 { return b.Left }) {
			for _, set := range runsBy(level, Box.Height) {
				sets = append(sets, barsAmong(set, angle, text)...)
			}
		}
	}
	return sets
}

const fewestBars = 3

// runsBy sorts boxes by a measure, and returns the runs that agree in it and are long enough to be bars.
func runsBy(boxes []Box, measure func(Box) float32) (runs [][]Box) {
	const slack = 0.6
	slices.SortFunc(boxes, func(a, b Box) int { return cmp.Compare(measure(a), measure(b)) })
	for len(boxes) >= fewestBars {
		end := 1
		for end < len(boxes) && measure(boxes[end])-measure(boxes[0]) < slack {
			end++
		}
		if end >= fewestBars {
			runs = append(runs, boxes[:end])
		}
		boxes = boxes[end:]
	}
	return runs
}

// barsAmong takes boxes of one height and left edge, on a page that is turned by angle.
func barsAmong(boxes []Box, angle Angle, text pageText) (sets []Box) {
	const widestGap = 5 // in bars
	slices.SortFunc(boxes, func(a, b Box) int { return cmp.Compare(a.Top, b.Top) })
	for len(boxes) >= fewestBars {
		end, around := 1, boxes[0]
		for ; end < len(boxes) && boxes[end].Top-around.Bottom < widestGap*boxes[0].Height(); end++ {
			around = around.Union(boxes[end])
		}
		if areBars(boxes[:end], angle, text) {
			sets = append(sets, around.Turned(-angle))
		}
		boxes = boxes[end:]
	}
	return sets
}

func areBars(boxes []Box, angle Angle, text pageText) bool {
	var ends []float32
	for i, box := range boxes {
		if i == 0 || box.Top > boxes[i-1].Centre().Y { // an outline may be drawn over each
			ends = append(ends, box.Right)
		}
	}
	rows, lengths := len(ends), len(distinctEdges(ends))
	if lengths < fewestBars || 2*lengths <= rows {
		return false
	}
	// Highlighted lines differ in length too.
	filled := 0
	for _, box := range boxes {
		filled += count(text.shareOf(box.Turned(-angle)) > 0.35)
	}
	return 2*filled < len(boxes)
}

// A pageText is the phrases that run in a page's main direction.
type pageText []*phrase

// shareOf returns how much of a box is under text. For a paragraph, that is about half.
func (t pageText) shareOf(box Box) float32 {
	var area float32
	for _, p := range t {
		area += p.Intersection(box).Area()
	}
	return area / box.Area()
}

// hasParagraphIn reports whether several lines of prose lie in a box.
func (t pageText) hasParagraphIn(box Box) bool {
	lines := 0
	for _, p := range t {
		lines += count(box.Holds(p.Centre()) && p.isProse())
	}
	return lines >= 3
}

// tableShareOf returns how much of a box is under tables.
func (t pageText) tableShareOf(box Box) float32 {
	var area float32
	var seen []*Table
	for _, p := range t {
		if p.table != nil && !slices.Contains(seen, p.table) {
			seen, area = append(seen, p.table), area+p.table.box.Intersection(box).Area()
		}
	}
	return area / box.Area()
}
