package layout

import "slices"

// A Picture is a photograph, a chart, a diagram or a map.
type Picture struct {
	Box Box
	// Plot is around its bars and curves, and has no area if there are none.
	Plot    Box
	HasBars bool
	// Doubtful says that it counts only if it has a caption.
	Doubtful bool
	// Signature is the same for its copies on other pages.
	Signature Signature
}

// A Signature tells one picture from another.
type Signature struct{ Shapes, Bytes, Perimeters int }

const (
	// These are shares of a page. A smaller picture is taken for an icon or a logo.
	smallestPicture, wholePage = 0.02, 0.7
	// busyShare is how much of a box is under text when it is there to hold that text.
	busyShare = 0.12
	// These are in points. A shape up to largestSymbol across is a dot, a tick, a letter or an arrow's head.
	largestSymbol, shapeGap, labelGap = 18, 12, 24
)

// findPictures finds those of a page whose tables are known.
func (p *Page) findPictures(sheet Sheet, text pageText) {
	bounds := sheet.Bounds.Turned(p.Angle)
	shapes, hasBackdrop := foreground(sheet, p.Angle, text)
	if hasBackdrop && sheet.MayBeScan {
		// OCR finds the words of a scanned page. A slide is as often a chart or a photograph.
		p.Pictures = []Picture{{Box: bounds, Doubtful: !isScreenShaped(bounds)}}
		return
	}
	for _, c := range clusters(shapes, shapeGap) {
		if min(c.Width(), c.Height()) > 2*largestSymbol {
			p.Pictures = append(p.Pictures, c.picture(bounds, text, sheet.MayBeScan))
		}
	}
	p.addScaledPictures(sheet, text)
}

// isScreenShaped knows 4:3, 16:10 and 16:9, which no common paper is.
func isScreenShaped(b Box) bool {
	return slices.ContainsFunc([]float32{4.0 / 3, 1.6, 16.0 / 9}, func(ratio float32) bool { return abs(b.Width()/b.Height()-ratio) < 0.015 })
}

// foreground returns a page's shapes without its borders and backgrounds, and whether an image fills it.
func foreground(sheet Sheet, angle Angle, text pageText) (shapes []Shape, hasBackdrop bool) {
	bounds := sheet.Bounds.Turned(angle)
	var tiles, others []Shape
	for _, shape := range sheet.Shapes {
		shape.Box = shape.Turned(angle)
		if shape.Kind == Image && !shape.Fills(bounds) {
			tiles = append(tiles, shape)
		} else {
			others = append(others, shape)
		}
	}
	var rectangles []Shape
	for _, shape := range append(others, joinTiles(tiles)...) {
		hasBackdrop = hasBackdrop || shape.Kind == Image && shape.Fills(bounds)
		if shape.Kind != Rectangle && !shape.isSymbol() && (text.shareOf(shape.Box) > busyShare || shape.Fills(bounds) && !shape.isDetailed() && text.hasParagraphIn(shape.Box)) {
			shape.Kind = Rectangle
		}
		if shape.Kind == Rectangle {
			if shape.Fills(bounds) || shape.Area() > smallestPicture*bounds.Area() && text.hasParagraphIn(shape.Box) {
				continue
			}
			if shape.Fill != 0 {
				rectangles = append(rectangles, shape)
			}
		}
		shapes = append(shapes, shape)
	}
	for _, box := range findBars(rectangles, text) {
		shapes = append(shapes, Shape{Box: box, Kind: bars})
	}
	return append(shapes, rulesAmong(shapes, sheet, angle)...), hasBackdrop
}

// rulesAmong returns the rules that may be part of a picture. One that crosses the page is a border, unless a wide plot lies along it.
func rulesAmong(shapes []Shape, sheet Sheet, angle Angle) (rules []Shape) {
	bounds := sheet.Bounds.Turned(angle)
	var plots []Box
	for _, shape := range shapes {
		if shape.Kind != Rectangle && shape.Kind != Image && shape.Width() > bounds.Width()/2 {
			plots = append(plots, shape.Grown(2*labelGap))
		}
	}
	for _, box := range sheet.Rules {
		box = box.Turned(angle)
		isBorder := box.Height() > wholePage*bounds.Height() || box.Width() > wholePage*bounds.Width() && !slices.ContainsFunc(plots, box.Overlaps)
		if !isBorder && bounds.Overlaps(box) {
			rules = append(rules, Shape{Box: box, Kind: rule})
		}
	}
	return rules
}

// Fills reports whether s covers most of a page.
func (s Shape) Fills(page Box) bool { return s.Area() > wholePage*page.Area() }

func (s Shape) isSymbol() bool { return max(s.Width(), s.Height()) <= largestSymbol }

// isDetailed tells a photograph from the image of headed paper, which takes few bytes.
func (s Shape) isDetailed() bool { return float32(s.Bytes) > 0.15*s.Area() }

// picture judges a cluster by its art: the images, bars and curves, which no table or text box has.
func (c cluster) picture(page Box, text pageText, mayBeLettering bool) Picture {
	const fewestShapes, fewestDots = 3, 20
	found := Picture{Box: c.Box, Signature: Signature{Shapes: len(c.shapes)}}
	var art Box
	var artArea, imageArea float32
	dots, rules := 0, 0
	for _, shape := range c.shapes {
		found.Signature.Bytes += shape.Bytes
		found.Signature.Perimeters += int(shape.Width() + shape.Height())
		switch {
		case shape.Kind == rule:
			rules++
		case shape.Kind == Rectangle:
		case shape.isSymbol():
			dots++
		case shape.Kind == Image:
			art, artArea, imageArea = art.including(shape.Box), artArea+shape.Area(), imageArea+shape.Area()
		default:
			art, artArea = art.including(shape.Box), artArea+shape.Area()
			found.Plot, found.HasBars = found.Plot.including(shape.Box), found.HasBars || shape.Kind == bars
		}
	}
	least := smallestPicture * page.Area()
	isBusy := text.shareOf(c.Box) > busyShare || text.tableShareOf(c.Box) > 0.5
	switch {
	case imageArea > least, found.HasBars, artArea > least && len(c.shapes) >= fewestShapes:
		if isBusy {
			found.Box = art
		}
	case c.Area() > least && c.arrows() > count(isBusy):
		found.Plot = c.Box
	case c.Area() > least && !isBusy && (found.Plot.Area() > 0 && len(c.shapes) >= fewestDots || dots >= fewestDots && rules > 1 && !mayBeLettering):
		found.Plot = c.Box
	default:
		found.Doubtful = true
	}
	found.Doubtful = found.Doubtful || !found.HasBars && mayBeLogo(found.Box, page, rules > 0)
	return found
}

// mayBeLogo knows the place of a letterhead, and the shape of a name.
func mayBeLogo(b, page Box, hasRules bool) bool {
	margin := page.Height() / 6
	return b.Bottom < page.Top+margin || b.Top > page.Bottom-margin || !hasRules && b.Height() < margin/2 && b.Width() > 4*b.Height()
}

// including is [Box.Union] for a box that may be empty as yet.
func (b Box) including(c Box) Box {
	if b == (Box{}) {
		return c
	}
	return b.Union(c)
}

// arrows counts the pointed shapes that are long and thin, or are small and sit on the end of a line.
func (c cluster) arrows() (arrows int) {
	const enough = 2
	for _, head := range c.shapes {
		if head.Kind != Polygon || min(head.Width(), head.Height()) > largestSymbol {
			continue
		}
		arrows += count(!head.isSymbol() || slices.ContainsFunc(c.shapes, func(line Shape) bool {
			return line.Kind == rule && head.Grown(1).Holds(Point{line.Left, line.Top}) != head.Grown(1).Holds(Point{line.Right, line.Bottom})
		}))
		if arrows == enough {
			break
		}
	}
	return arrows
}

// freeLabels undoes the tables that are only the labels of a chart. The phrases run at the given angle.
func (p *Page) freeLabels(all []*phrase, angle Angle) {
	areLabels := map[*Table]bool{}
	for _, phrase := range all {
		table := phrase.table
		if table == nil {
			continue
		}
		if _, ok := areLabels[table]; !ok {
			box := table.box.Turned(p.Angle - angle)
			areLabels[table] = slices.ContainsFunc(p.Pictures, func(picture Picture) bool {
				return !picture.Doubtful && picture.Plot.Area() > 0 && picture.Plot.Grown(labelGap).Intersection(box).Area() > 0.4*box.Area() &&
					(picture.HasBars || !table.isRegular())
			})
		}
		if areLabels[table] {
			phrase.table = nil
		}
	}
}

// isRegular reports whether t has several named rows and few empty cells, which labels seldom do by chance.
func (t *Table) isRegular() bool {
	named, cells, filled := 0, 0, 0
	for _, row := range t.Rows {
		named += count(countLetters(row[0]) > 0)
		for _, text := range row {
			cells, filled = cells+1, filled+count(text != "")
		}
	}
	return named >= 2 && 2*named > len(t.Rows) && 5*filled >= 4*cells
}
