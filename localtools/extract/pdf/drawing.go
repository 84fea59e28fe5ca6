package pdf

import (
	"slices"

	"docagent/localtools/extract/layout"
)

// A graphics is what a page shows besides text. It gives tables their lines, makes up
// pictures, and says which text is struck out or cannot be seen.
type graphics struct {
	bounds layout.Box
	// objects are all of the page's, text too, in the order in which they are painted.
	objects []uint64
	rules   []layout.Box // thin lines, across or down
	images  []layout.Box
	colours []layout.Box // all on which white text would show
	covers  []coveringBox
	squares []layout.Box // outlines the size of a tick box
	marks   []layout.Box // other paths that would fit into one
	struck  []layout.Box // what annotations strike out
	shapes  []layout.Shape
	paths   int
	// hasTextLayer says that the page's words have no ink, and only make what is drawn searchable.
	hasTextLayer bool
}

// A coveringBox is a black or white rectangle, which hides what was painted before it.
type coveringBox struct {
	layout.Box
	object int // its index in the drawing's objects
	black  bool
}

// A matrix maps one space to another, as a, b, c, d, e and f do in a PDF.
type matrix [6]float32

func (m *pdfiumModule) outMatrix() matrix {
	return matrix{m.outFloat(0), m.outFloat(1), m.outFloat(2), m.outFloat(3), m.outFloat(4), m.outFloat(5)}
}

func (m matrix) apply(p layout.Point) layout.Point {
	return layout.Point{X: m[0]*p.X - m[2]*p.Y + m[4], Y: -(m[1]*p.X - m[3]*p.Y + m[5])}
}

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// A rgba is red, green, blue and opacity, each up to 255.
type rgba [4]uint32

// patterned stands for a pattern or a gradient.
var patterned = rgba{128, 128, 128, 255}

// colour calls a function that returns an object's colour.
func (m *pdfiumModule) colour(get pdfiumFunc, object uint64) rgba {
	if get.call(object, m.out, m.out+4, m.out+8, m.out+12) == 0 {
		return patterned
	}
	return rgba{m.outInt(0), m.outInt(1), m.outInt(2), m.outInt(3)}
}

func (c rgba) isWhite() bool { return min(c[0], c[1], c[2]) >= 250 }
func (c rgba) isBlack() bool { return max(c[0], c[1], c[2]) <= 5 }
func (c rgba) isClear() bool { return c[3] == 0 }

// key returns c as a [layout.Shape] has it.
func (c rgba) key() uint32 {
	if c.isClear() || c.isWhite() {
		return 0
	}
	return c[0]<<24 | c[1]<<16 | c[2]<<8 | c[3]
}

// isFaint knows the tints of watermarks.
func (c rgba) isFaint() bool { return (255-min(c[0], c[1], c[2]))*c[3] < 40*255 }

func (e *engine) drawing(page uint64, bounds layout.Box) *graphics {
	const text, path, image, form = 1, 2, 3, 5
	d := &graphics{bounds: bounds}
	typeOf, boundsOf := e.function("FPDFPageObj_GetType"), e.function("FPDFPageObj_GetBounds")
	var textClass uint32
	var visit func(parent, count uint64, child pdfiumFunc, on canvas)
	visit = func(parent, count uint64, child pdfiumFunc, on canvas) {
		d.objects = slices.Grow(d.objects, int(count))
		for i := range count {
			object := child.call(parent, i)
			d.objects = append(d.objects, object)
			// Some files make an object of each letter. A C++ object starts with a
			// pointer that is the same throughout its class, which saves asking.
			class, _ := e.memory.ReadUint32Le(uint32(object))
			if class == textClass {
				continue
			}
			kind := typeOf.int(object)
			if kind == text {
				textClass = class
				continue
			}
			boundsOf.call(object, e.out, e.out+4, e.out+8, e.out+12)
			box := layout.BoxOf(on.toPage.apply(e.outPoint(0)), on.toPage.apply(e.outPoint(2)))
			switch kind {
			case path:
				e.addPath(d, object, box, on)
			case form:
				e.call("FPDFPageObj_GetMatrix", object, e.out)
				inner := canvas{toPage: e.outMatrix().then(on.toPage)}
				inner.window = e.window(object, on)
				visit(object, e.count("FPDFFormObj_CountObjects", object), e.function("FPDFFormObj_GetObject"), inner)
			case image:
				d.images, d.colours = append(d.images, box), append(d.colours, box)
				bytes := e.int("FPDFImageObj_GetImageDataRaw", object, 0, 0)
				d.addShape(layout.Shape{Box: box, Kind: layout.Image, Bytes: bytes}, e.window(object, on))
			default: // a gradient
				d.colours = append(d.colours, box)
				d.addShape(layout.Shape{Box: box, Kind: layout.Rectangle, Fill: patterned.key()}, e.window(object, on))
			}
		}
	}
	visit(page, e.count("FPDFPage_CountObjects", page), e.function("FPDFPage_GetObject"), canvas{matrix{0: 1, 3: 1}, bounds})
	return d
}

// thickestRule is in points, and allows for PDFium's counting a stroke's width twice.
const thickestRule = 3.2

func (e *engine) addPath(d *graphics, path uint64, box layout.Box, on canvas) {
	const mostPaths = 10_000 // beyond that, the page is a map or a plan
	d.paths++
	if d.paths > mostPaths {
		d.colours = append(d.colours[:0], d.bounds)
		d.addShape(layout.Shape{Box: box, Kind: layout.Curve}, on.window)
		return
	}
	e.call("FPDFPath_GetDrawMode", path, e.out, e.out+4)
	filled, stroked := e.outInt(0) != 0, e.outInt(1) != 0
	var fill rgba
	if filled {
		fill = e.colour(e.function("FPDFPageObj_GetFillColor"), path)
	}
	shows := stroked || !fill.isClear() && !fill.isWhite()
	if min(box.Width(), box.Height()) <= thickestRule {
		if shows && max(box.Width(), box.Height()) > thickestRule {
			d.rules = append(d.rules, box)
		}
		return
	}
	const rectangle, mostSegments = 5, 2000
	segments := e.count("FPDFPath_CountSegments", path)
	isSmall := max(box.Width(), box.Height()) <= largestTickBox
	if shows {
		d.colours = append(d.colours, box)
	}
	mayCover := segments <= rectangle && fill[3] == 255 && (fill.isWhite() || fill.isBlack())
	// One filled path can hold all the lines of a table.
	if segments > mostSegments || !stroked && !mayCover && !isSmall && (!shows || segments <= rectangle) {
		if shows {
			e.addOutlined(d, path, box, fill, outline{isSquared: segments <= rectangle}, on)
		}
		return
	}
	o := e.outline(path, segments, on.toPage)
	if stroked || shows && (o.isSquared || o.isRounded || !fill.isFaint()) {
		e.addOutlined(d, path, box, fill, o, on)
	}
	isRectangle := o.isSquared && segments <= rectangle && len(o.edges) >= 3
	if mayCover && isRectangle && e.paintsOver(path) {
		d.covers = append(d.covers, coveringBox{box, len(d.objects) - 1, fill.isBlack()})
	}
	switch {
	case isSmall && isRectangle && stroked && (fill.isClear() || fill.isWhite()):
		d.squares = append(d.squares, box)
	case isSmall && shows:
		d.marks = append(d.marks, box)
	case stroked || shows && o.isSquared && !isRectangle:
		d.rules = append(d.rules, o.edges...)
	}
}

// paintsOver reports whether all of a shape is sure to be painted. Marked content
// may be in a layer that is switched off.
func (e *engine) paintsOver(path uint64) bool {
	return e.call("FPDFPageObj_HasTransparency", path) == 0 &&
		e.int("FPDFClipPath_CountPaths", e.call("FPDFPageObj_GetClipPath", path)) <= 0 &&
		e.int("FPDFPageObj_CountMarks", path) <= 0
}

// sheet returns all that is on a page with these words and fields.
func (d *graphics) sheet(words []layout.Word, fields []layout.Field) layout.Sheet {
	return layout.Sheet{
		Bounds: d.bounds, Words: words, Rules: d.rules, Fields: append(fields, d.tickBoxes()...),
		Shapes: d.shapes, MayBeScan: d.hasTextLayer || d.mayShowText(words),
	}
}

// mayShowText reports whether a page with these words has others that are only a
// picture. A scan may carry a stamp or a page number as real text.
func (d *graphics) mayShowText(words []layout.Word) bool {
	const outlinedLetters, stampWords = 100, 12
	if len(words) == 0 {
		return len(d.images) > 0 || d.paths > outlinedLetters
	}
	body := d.bounds.Grown(-d.bounds.Height() / 10)
	return len(words) <= stampWords &&
		slices.ContainsFunc(d.images, func(image layout.Box) bool { return image.Area() > 0.7*d.bounds.Area() }) &&
		!slices.ContainsFunc(words, func(word layout.Word) bool { return body.Holds(word.Box().Centre()) })
}

const smallestTickBox, largestTickBox = 6, 18 // in points

// tickBoxes returns the boxes that are drawn, as in a form that was printed to PDF.
func (d *graphics) tickBoxes() (boxes []layout.Field) {
	const most = 500
	if len(d.squares) > most {
		return nil
	}
	for _, square := range d.squares {
		if side := square.Width(); side < smallestTickBox || square.Height() < 0.9*side || square.Height() > 1.1*side {
			continue
		}
		ticked := slices.ContainsFunc(d.marks, func(mark layout.Box) bool { return square.Holds(mark.Centre()) })
		boxes = append(boxes, layout.Field{Box: square, Kind: layout.DrawnBox, Ticked: ticked})
	}
	return boxes
}
