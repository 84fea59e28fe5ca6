package pdf

import "docagent/localtools/extract/layout"

// An outline is what the segments of a path show of it.
type outline struct {
	edges []layout.Box // its lines that run straight across or down
	parts []layout.Box // around each of its subpaths
	// isSquared says that it has no other lines, and isRounded that the others only round its corners.
	isSquared, isRounded bool
	hasArcs              bool
}

func (e *engine) outline(path, segments uint64, toPage matrix) (o outline) {
	const lineTo, moveTo = 0, 2
	const widestCorner = 16 // points
	e.call("FPDFPageObj_GetMatrix", path, e.out)
	toPage = e.outMatrix().then(toPage)
	var from layout.Point
	var straight, bent, longestBend float32
	o.isSquared = true
	for i := range segments {
		segment := e.call("FPDFPath_GetPathSegment", path, i)
		to := toPage.apply(e.pointOf(segment))
		edge, kind := layout.BoxOf(from, to), e.int("FPDFPathSegment_GetType", segment)
		length := max(edge.Width(), edge.Height())
		from = to
		switch {
		case kind == moveTo || i == 0:
			o.parts = append(o.parts, layout.BoxOf(to, to))
			continue
		case kind != lineTo || min(edge.Width(), edge.Height()) > 0.5:
			o.isSquared, o.hasArcs = false, o.hasArcs || kind != lineTo
			bent, longestBend = bent+length, max(longestBend, length)
		case length > thickestRule:
			o.edges, straight = append(o.edges, edge), straight+length
		}
		o.parts[len(o.parts)-1] = o.parts[len(o.parts)-1].Union(edge)
	}
	o.isRounded = o.hasArcs && straight > bent && longestBend < widestCorner
	return o
}

func (e *engine) pointOf(segment uint64) layout.Point {
	e.call("FPDFPathSegment_GetPoint", segment, e.out, e.out+4)
	return e.outPoint(0)
}

// A canvas is a page or a form on it: how its objects map to the page, and where they can show.
type canvas struct {
	toPage matrix
	window layout.Box
}

// window returns the part of a canvas to which an object is clipped.
func (e *engine) window(object uint64, on canvas) layout.Box {
	const mostSegments = 200
	clip := e.call("FPDFPageObj_GetClipPath", object)
	for path := range e.count("FPDFClipPath_CountPaths", clip) {
		segments := e.count("FPDFClipPath_CountPathSegments", clip, path)
		if segments == 0 || segments > mostSegments {
			continue
		}
		var around layout.Box
		for i := range segments {
			point := on.toPage.apply(e.pointOf(e.call("FPDFClipPath_GetPathSegment", clip, path, i)))
			if i == 0 {
				around = layout.BoxOf(point, point)
			}
			around = around.Union(layout.BoxOf(point, point))
		}
		on.window = on.window.Intersection(around)
	}
	return on.window
}

// addShape keeps as much of a shape as shows through the window.
func (d *graphics) addShape(shape layout.Shape, window layout.Box) {
	const most = 20_000 // these are enough to show where a map is
	shape.Box = shape.Intersection(window)
	if shape.Area() > 0 && len(d.shapes) < most {
		d.shapes = append(d.shapes, shape)
	}
}

// addOutlined adds the shapes of a path that shows.
func (e *engine) addOutlined(d *graphics, path uint64, box layout.Box, fill rgba, o outline, on canvas) {
	switch {
	case o.isSquared && len(o.parts) > 1: // one path may hold all the bars of a chart
		for _, part := range o.parts {
			if min(part.Width(), part.Height()) > thickestRule {
				d.addShape(layout.Shape{Box: part, Kind: layout.Rectangle, Fill: fill.key()}, on.window)
			}
		}
	case o.isSquared, o.isRounded:
		d.addShape(layout.Shape{Box: box, Kind: layout.Rectangle, Fill: fill.key()}, on.window)
	case o.hasArcs:
		d.addShape(layout.Shape{Box: box, Kind: layout.Curve}, e.window(path, on))
	default:
		d.addShape(layout.Shape{Box: box, Kind: layout.Polygon}, e.window(path, on))
	}
}
