package layout

import "slices"

// A Shape is something other than text that shows on a page.
type Shape struct {
	Box
	Kind ShapeKind
	// Bytes is the size of an Image in the file, which tells one from another.
	Bytes int
	// Fill tells the colours of Rectangles apart. It is 0 for white, and for none.
	Fill uint32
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

// hasFigureIn reports whether a number stands by itself in a box.
func (t pageText) hasFigureIn(box Box) bool {
	return slices.ContainsFunc(t, func(p *phrase) bool { return box.Overlaps(p.Box) && isFigure(p.text) })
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
