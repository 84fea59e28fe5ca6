package pdf

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/samyfodil/wazy/api"

	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/place"
	"docagent/localtools/extract/raster"
)

// drawGrey draws a page at 200 dpi, or less if it is larger than about A1.
func (e *engine) drawGrey(index int) Image {
	const (
		bestDPI, pointsPerInch = 200, 72
		mostPixels, longest    = 32e6, 30_000
	)
	page := e.call("FPDF_LoadPage", e.document, uint64(index))
	if page == 0 {
		return Image{}
	}
	defer e.call("FPDF_ClosePage", page)
	width, height := e.size(page)
	inchesWide, inchesHigh := width/pointsPerInch, height/pointsPerInch
	dpi := min(bestDPI, math.Sqrt(mostPixels/(inchesWide*inchesHigh)), longest/max(inchesWide, inchesHigh))
	whole := image.Rect(0, 0, int(math.Ceil(inchesWide*dpi)), int(math.Ceil(inchesHigh*dpi)))
	shades := e.draw(page, whole, whole, false)
	if shades == nil {
		return Image{}
	}
	return Image{PGM: append(fmt.Appendf(nil, "P5 %d %d 255\n", whole.Dx(), whole.Dy()), shades...), DPI: int(dpi)}
}

// drawColours is [File.Draw]. It returns nil for a damaged page.
func (e *engine) drawColours(index int, part layout.Box, pixels int) *image.RGBA {
	page := e.call("FPDF_LoadPage", e.document, uint64(index))
	if page == 0 {
		return nil
	}
	defer e.call("FPDF_ClosePage", page)
	e.pinAnnotations(page)
	width, height := e.size(page)
	scale := min(math.Sqrt(float64(pixels)/(width*height)), raster.MaxSide/max(width, height))
	at := func(x, y float32) image.Point {
		return image.Pt(int(math.Round(float64(x)*width*scale)), int(math.Round(float64(y)*height*scale)))
	}
	window := image.Rectangle{Min: at(part.Left, part.Top), Max: at(part.Right, part.Bottom)}
	colours := e.draw(page, image.Rectangle{Max: at(1, 1)}, window, true)
	if colours == nil {
		return nil
	}
	return &image.RGBA{Pix: colours, Stride: 4 * window.Dx(), Rect: image.Rectangle{Max: window.Size()}}
}

func (e *engine) size(page uint64) (width, height float64) {
	return float64(api.DecodeF32(e.call("FPDF_GetPageWidthF", page))), float64(api.DecodeF32(e.call("FPDF_GetPageHeightF", page)))
}

// draw stretches a page over whole, and returns the pixels in window: a byte for each, or four in colour.
func (e *engine) draw(page uint64, whole, window image.Rectangle, inColour bool) []byte {
	const (
		grey, opaqueColour, white = 1, 3, 0xffffffff
		withAnnotations, redFirst = 1, 0x10
	)
	if window.Empty() {
		return nil
	}
	width, height := uint64(window.Dx()), uint64(window.Dy())
	kind, stride, flags := uint64(grey), width, uint64(withAnnotations)
	if inColour {
		kind, stride, flags = opaqueColour, 4*width, withAnnotations|redFirst
	}
	pixels := e.allocate(stride * height)
	defer e.free(pixels)
	bitmap := e.call("FPDFBitmap_CreateEx", width, height, kind, pixels, stride)
	if bitmap == 0 {
		return nil
	}
	defer e.call("FPDFBitmap_Destroy", bitmap)
	e.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	left, top := api.EncodeI32(int32(-window.Min.X)), api.EncodeI32(int32(-window.Min.Y))
	e.call("FPDF_RenderPageBitmap", bitmap, page, left, top, uint64(whole.Dx()), uint64(whole.Dy()), 0, flags)
	if e.form != 0 { // the form draws its own fields
		e.call("FORM_OnAfterLoadPage", page, e.form)
		e.call("FPDF_FFLDraw", e.form, bitmap, page, left, top, uint64(whole.Dx()), uint64(whole.Dy()), 0, flags)
		e.call("FORM_OnBeforeClosePage", page, e.form)
	}
	return slices.Clone(e.bytes(pixels, stride*height))
}

// pinAnnotations keeps each one inside its box. One that stays level on a turned page is drawn beside it.
func (e *engine) pinAnnotations(page uint64) {
	const staysLevel = 1 << 4
	for index := range e.count("FPDFPage_GetAnnotCount", page) {
		annotation := e.call("FPDFPage_GetAnnot", page, index)
		if flags := e.call("FPDFAnnot_GetFlags", annotation); flags&staysLevel != 0 {
			e.call("FPDFAnnot_SetFlags", annotation, flags&^staysLevel)
		}
		e.call("FPDFPage_CloseAnnot", annotation)
	}
}

// placeWords is [File.Words].
func (e *engine) placeWords(index int) (words PageWords) {
	// How far letters reach from the baseline, in ems.
	const ascent, descent = 0.9, 0.25
	page := e.call("FPDF_LoadPage", e.document, uint64(index))
	if page == 0 {
		return words
	}
	defer e.call("FPDF_ClosePage", page)
	drawing, fields := e.surface(page)
	drawn, garbled := e.uprightWords(page, drawing)
	words.NeedsOCR = garbled || drawing.mayShowText(drawn)
	turn := layout.Angle(90 * e.int("FPDFPage_GetRotation", page))
	onPage := func(box layout.Box) layout.Box { return place.Within(drawing.bounds.Turned(turn), box.Turned(turn)) }
	add := func(text string, box layout.Box) {
		words.Placed = append(words.Placed, place.Word{Text: text, Box: onPage(box)})
	}
	for _, shape := range drawing.shapes {
		const widestIcon = 50 // points
		// The text layer has the words of the scan, but not those of a screenshot that was pasted on it.
		isSearchableScan := drawing.hasTextLayer && shape.Fills(drawing.bounds)
		if shape.Kind == layout.Image && max(shape.Width(), shape.Height()) > widestIcon && !isSearchableScan {
			words.Images = append(words.Images, onPage(shape.Box))
		}
	}
	for _, word := range drawn {
		box := layout.Box{Left: word.Left, Top: word.Baseline - ascent*word.Size, Right: word.Right, Bottom: word.Baseline + descent*word.Size}
		if drawing.hasTextLayer { // whose words are only about as wide as the ink
			box.Left, box.Right = box.Left-word.Size/4, box.Right+word.Size
		}
		add(word.Text, box.Turned(-word.Angle))
	}
	for _, field := range fields {
		for text := range strings.FieldsSeq(field.Text) {
			add(text, field.Box)
		}
	}
	return words
}
