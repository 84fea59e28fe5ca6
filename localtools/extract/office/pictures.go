package office

import (
	"cmp"
	"strconv"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
)

// A shapePicture collects what the elements of a shape in DrawingML say of the picture that fills it.
type shapePicture struct {
	doc.Picture
	isFilled     bool
	isDecoration bool // or hidden
}

// describe takes the element that names a shape.
func (p *shapePicture) describe(properties *xmltree.Element) {
	p.Description = cmp.Or(p.Description, properties.Attr("descr"), properties.Attr("title"))
	p.isDecoration = p.isDecoration || xmltree.IsTrue(properties.Attr("hidden"))
	for _, extension := range properties.Child("extLst").All("ext") {
		p.isDecoration = p.isDecoration || xmltree.IsTrue(extension.Child("decorative").Attr("val"))
	}
}

// add takes a child of the shape, and leaves those that say nothing of a picture.
func (p *shapePicture) add(n xmltree.Node, l links) {
	switch n.Name {
	case "spPr":
		for property := range n.Children() {
			p.add(property, l)
		}
	case "xfrm":
		p.Size = sizeOf(n.Load().Child("ext"))
	case "blipFill":
		fill := n.Load()
		p.Crop.Left, p.Crop.Right = cropOf(fill, "l", "r")
		p.Crop.Top, p.Crop.Bottom = cropOf(fill, "t", "b")
		p.Read = l.Picture(l.parts[fill.Child("blip").Attr("embed")])
		p.isFilled = fill.Child("blip").Name != "" && fill.Child("tile").Name == "" // tiles are a texture
	}
}

// show writes the mark. zoom is that of the groups around the shape, or 0 if there are none.
func (p *shapePicture) show(zoom float64, out *doc.Writer) {
	if p.isFilled && !p.isDecoration {
		zoom = cmp.Or(zoom, 1)
		p.Size = doc.Size{Width: p.Size.Width * zoom, Height: p.Size.Height * zoom}
		out.Show(p.Picture)
	}
}

// cropOf returns what is cut from two opposite sides of a picture. One that fills a
// shape is also cut by being stretched past the shape's edges.
func cropOf(fill *xmltree.Element, first, second string) (cutFirst, cutSecond float64) {
	sides := func(box *xmltree.Element) (float64, float64) {
		return share(box.Attr(first), 100_000), share(box.Attr(second), 100_000)
	}
	cutFirst, cutSecond = sides(fill.Child("srcRect"))
	insetFirst, insetSecond := sides(fill.Child("stretch").Child("fillRect"))
	if stretched := 1 - insetFirst - insetSecond; stretched > 0 {
		scale := (1 - cutFirst - cutSecond) / stretched
		cutFirst, cutSecond = cutFirst+max(-insetFirst, 0)*scale, cutSecond+max(-insetSecond, 0)*scale
	}
	return cutFirst, cutSecond
}

func sizeOf(extent *xmltree.Element) doc.Size {
	const unitsPerPoint = 12700
	return doc.Size{Width: float64(extent.Number("cx")) / unitsPerPoint, Height: float64(extent.Number("cy")) / unitsPerPoint}
}

// zoomInside returns how much a group, which lies in others of that zoom, enlarges its shapes.
func zoomInside(properties xmltree.Node, zoom float64) float64 {
	transform := properties.Load().Child("xfrm")
	outside, inside := sizeOf(transform.Child("ext")), sizeOf(transform.Child("chExt"))
	if outside.Width <= 0 || inside.Width <= 0 {
		return zoom
	}
	return cmp.Or(zoom, 1) * outside.Width / inside.Width
}

// share reads a percentage, a number of 65536ths that ends in f, or else so many parts of whole.
func share(text string, whole float64) float64 {
	if strings.HasSuffix(text, "%") {
		whole = 100
	} else if strings.HasSuffix(text, "f") {
		whole = 1 << 16
	}
	number, _ := strconv.ParseFloat(strings.TrimRight(text, "%f"), 64)
	return number / whole
}

// A wordFrame is what the elements around a picture in a Word document say of it.
type wordFrame struct {
	shapePicture
	zoom float64
	// isObject says that the picture only shows an embedded object, whose own text is written.
	isObject bool
}

// inFrame visits the children of an element, whose properties apply to them alone.
func (d *wordDocument) inFrame(n xmltree.Node, frame wordFrame) {
	outer := d.frame
	d.frame = frame
	n.Each(d.visit)
	d.frame = outer
}

func (d *wordDocument) writePicture(pic xmltree.Node) {
	picture := d.frame.shapePicture
	for n := range pic.Children() {
		if n.Name == "nvPicPr" {
			picture.describe(n.Load().Child("cNvPr"))
		} else {
			picture.add(n, d.links)
		}
	}
	picture.isDecoration = picture.isDecoration || d.frame.isObject
	picture.show(d.frame.zoom, d.out)
}

// writeOldPicture takes one in VML, which Word wrote before DrawingML and still keeps.
func (d *wordDocument) writeOldPicture(n xmltree.Node) {
	if d.frame.isObject || n.Attr("id") == "" && n.Attr("href") == "" {
		return
	}
	picture := d.frame.Picture
	cut := func(side string) float64 { return share(n.Attr("crop"+side), 1) }
	picture.Crop = doc.Crop{Left: cut("left"), Top: cut("top"), Right: cut("right"), Bottom: cut("bottom")}
	picture.Read = d.Picture(d.parts[n.Attr("id")])
	d.out.Show(picture)
}
