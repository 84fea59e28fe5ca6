package html

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"docagent/internal/lang"
	"docagent/localtools/extract/doc"
)

// A figure holds its pictures back until its caption is known.
type figure struct {
	depth    int
	pictures []doc.Picture
	caption  []byte
}

// A drawing is the outermost <svg> that is open.
type drawing struct {
	doc.Picture
	depth          int
	shapes, labels int
}

// writeImage marks an <img>. Its description stays in the text wherever a sentence or a cell would lack it.
func (p *pageReader) writeImage() {
	picture := p.image()
	isInText := len(p.out.Pending()) > 0 || p.out.InCell() || p.current().inHeading
	// An image of no known size among words is mostly a symbol.
	isSymbol := isInText && picture.Size == doc.Size{} && p.figure == nil
	isLoaded := picture.Read != nil || !p.isEnclosed
	isMarked := isLoaded && !isSymbol && !p.isDecoration() && p.show(picture)
	if picture.Description != "" && (isInText || !isMarked) {
		p.out.WriteApart(picture.Description)
	}
	p.out.EndFigure()
}

// image describes the <img> in p.tag.
func (p *pageReader) image() doc.Picture {
	var stored doc.Picture
	if address := strings.TrimSpace(p.tag.Attr("src")); strings.HasPrefix(address, "data:") {
		stored = pictureInAddress(address)
	} else if p.stored != nil {
		stored = p.stored(address)
	}
	const largestStandIn = 12 // points; a script replaces such a picture with the real one
	if stored.Size.Width > 0 && stored.Size.Width <= largestStandIn {
		stored.Read = nil
	}
	return doc.Picture{Description: p.tag.Attr("alt"), Size: cmp.Or(p.statedSize(), stored.Size), Read: stored.Read}
}

func (p *pageReader) statedSize() doc.Size {
	styled := doc.SizeInStyle(p.tag.Attr("style"))
	return doc.Size{
		Width:  cmp.Or(styled.Width, doc.Points(p.tag.Attr("width"))),
		Height: cmp.Or(styled.Height, doc.Points(p.tag.Attr("height"))),
	}
}

// pictureInAddress takes a data: URL.
func pictureInAddress(address string) doc.Picture {
	kind, data, _ := strings.Cut(address, ",")
	if !strings.HasSuffix(kind, ";base64") {
		return doc.Picture{Read: noPixels}
	}
	if unescaped, err := url.PathUnescape(data); err == nil {
		data = unescaped
	}
	return doc.PictureInBase64(data)
}

func noPixels() ([]byte, error) { return nil, doc.ErrDrawing }

// show is [doc.Writer.Show], but waits for the end of a figure.
func (p *pageReader) show(picture doc.Picture) bool {
	if p.figure == nil || p.out.Style.Hidden || picture.IsOrnament() {
		return p.out.Show(picture)
	}
	p.figure.pictures = append(p.figure.pictures, picture)
	return true
}

// isDecoration goes by the place, the role and the names of the element in p.tag.
func (p *pageReader) isDecoration() bool {
	const ornaments lang.Words = "logo logos icon icons badge badges shields avatar avatars emoji spacer"
	names := p.tag.Attr("class")
	if address := p.tag.Attr("src"); !strings.HasPrefix(address, "data:") {
		names += " " + address
	}
	role := p.tag.Attr("role")
	isMargin := func(e element) bool { return e.tag == atom.Header || e.tag == atom.Footer || e.tag == atom.Button }
	return role == "presentation" || role == "none" || p.tag.Attr("aria-hidden") == "true" ||
		p.figure == nil && slices.ContainsFunc(p.open, isMargin) ||
		ornaments.HasAny(strings.FieldsFunc(strings.ToLower(names), func(r rune) bool { return !unicode.IsLetter(r) }))
}

// openPicture follows the elements that make up a figure or a drawing. It is told of the removed ones too.
func (p *pageReader) openPicture(e element) {
	switch {
	case p.drawing != nil && e.name == "text":
		p.drawing.labels++
	case p.drawing != nil:
		p.drawing.shapes++
	case e.removed:
	case e.tag == atom.Figure && p.figure == nil:
		p.figure = &figure{depth: len(p.open)}
	case e.tag == atom.Svg && !p.isDecoration():
		picture := doc.Picture{Description: p.tag.Attr("aria-label"), Size: p.statedSize(), Read: noPixels}
		if box := strings.Fields(p.tag.Attr("viewbox")); len(box) == 4 {
			picture.Size = cmp.Or(picture.Size, doc.Size{Width: doc.Points(box[2]), Height: doc.Points(box[3])})
		}
		p.drawing = &drawing{Picture: picture, depth: len(p.open)}
	}
}

// describePicture keeps text that is the title of a drawing, or the caption of a figure.
func (p *pageReader) describePicture(text []byte) {
	e := p.current()
	if d := p.drawing; d != nil && d.Description == "" && e.tag == atom.Title && len(p.open) == d.depth+1 {
		d.Description = string(text)
	}
	isCaption := func(e element) bool { return e.tag == atom.Figcaption }
	if f := p.figure; f != nil && !e.removed && !e.style.Hidden && slices.ContainsFunc(p.open[f.depth:], isCaption) {
		f.caption = append(f.caption, text...)
	}
}

// closePicture marks a drawing or a figure that has just ended.
func (p *pageReader) closePicture() {
	const leastLabels, leastShapes = 3, 20 // an icon has a few paths, and no words
	if d := p.drawing; d != nil && len(p.open) < d.depth {
		p.drawing = nil
		if d.labels >= leastLabels || d.shapes >= leastShapes {
			p.show(d.Picture)
		}
	}
	if f := p.figure; f != nil && len(p.open) < f.depth {
		p.figure = nil
		for _, picture := range f.pictures {
			// The caption is a line of the text as well, so its start is enough.
			picture.Description = cmp.Or(picture.Caption(), opening(string(f.caption)))
			p.out.Show(picture)
		}
	}
}

func opening(text string) string {
	const mostWords = 12
	words := strings.Fields(text)
	if len(words) > mostWords {
		words = append(words[:mostWords], "…")
	}
	return strings.Join(words, " ")
}
