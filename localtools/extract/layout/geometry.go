package layout

import "math"

// A Point is a place on a page, in points. Y grows downwards.
type Point struct{ X, Y float32 }

// An Angle is the direction of writing, in degrees anticlockwise from 0 to 359.
type Angle int16

// AngleOf returns the direction of a step to the right and upwards. Text that
// is nearly level or upright, as on a scan, counts as exactly so.
func AngleOf(right, up float64) Angle {
	const nearly = 4
	degrees := math.Atan2(up, right)*180/math.Pi + 360
	if square := 90 * math.Round(degrees/90); math.Abs(degrees-square) < nearly {
		degrees = square
	}
	return Angle(math.Round(degrees)) % 360
}

// Turned returns where p is once the page is turned to make text at that angle level.
func (p Point) Turned(angle Angle) Point {
	if angle == 0 {
		return p
	}
	sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
	x, y := float64(p.X), float64(p.Y)
	return Point{float32(x*cos - y*sin), float32(x*sin + y*cos)}
}

// A Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float32 }

// BoxOf returns the box that has these opposite corners.
func BoxOf(a, b Point) Box { return Box{min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y)} }

// Width returns b's size across.
func (b Box) Width() float32 { return b.Right - b.Left }

// Height returns b's size down.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Area returns b's width times its height.
func (b Box) Area() float32 { return b.Width() * b.Height() }

// Centre returns the middle of b.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Grown returns b with a margin on every side.
func (b Box) Grown(by float32) Box { return Box{b.Left - by, b.Top - by, b.Right + by, b.Bottom + by} }

// Union returns the box around b and c.
func (b Box) Union(c Box) Box {
	return Box{min(b.Left, c.Left), min(b.Top, c.Top), max(b.Right, c.Right), max(b.Bottom, c.Bottom)}
}

// Intersection returns what b and c share, which has no area if they are apart.
func (b Box) Intersection(c Box) Box {
	left, top := max(b.Left, c.Left), max(b.Top, c.Top)
	return Box{left, top, max(left, min(b.Right, c.Right)), max(top, min(b.Bottom, c.Bottom))}
}

// Holds reports whether p is in b.
func (b Box) Holds(p Point) bool {
	return b.Left <= p.X && p.X <= b.Right && b.Top <= p.Y && p.Y <= b.Bottom
}

// Encloses reports whether all of c is in b.
func (b Box) Encloses(c Box) bool {
	return b.Left <= c.Left && c.Right <= b.Right && b.Top <= c.Top && c.Bottom <= b.Bottom
}

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Left <= c.Right && c.Left <= b.Right && b.Top <= c.Bottom && c.Top <= b.Bottom
}

// Turned returns the box around b's turned corners.
func (b Box) Turned(angle Angle) Box {
	if angle == 0 {
		return b
	}
	return BoxOf(Point{b.Left, b.Top}.Turned(angle), Point{b.Right, b.Bottom}.Turned(angle)).
		Union(BoxOf(Point{b.Left, b.Bottom}.Turned(angle), Point{b.Right, b.Top}.Turned(angle)))
}

// gapTo returns the space across between b and c, which is negative if one is above the other.
func (b Box) gapTo(c Box) float32 { return max(c.Left-b.Right, b.Left-c.Right) }

// distanceTo returns the wider of the gaps across and down between b and c, or 0 if they overlap.
func (b Box) distanceTo(c Box) float32 { return max(0, b.gapTo(c), b.flipped().gapTo(c.flipped())) }

func abs(x float32) float32 { return max(x, -x) }
