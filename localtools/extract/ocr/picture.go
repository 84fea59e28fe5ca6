package ocr

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"io"
	"slices"
	"strings"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/raster"
)

const maxPixels = 150 << 20

// Picture reads a picture that looks like a scanned page as it does the page of a PDF.
// Any other gets one chance, while the run has time, and then awaits [doc.AllOCR].
func (r *Reader) Picture(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	if format.TIFF.Begins(format.Sample(source)) {
		return r.tiff(ctx, source, out)
	}
	const leastSide, leastPixels = 24, 10_000
	size, _, err := image.DecodeConfig(io.NewSectionReader(source, 0, source.Size()))
	isKnown, pixels := err == nil, size.Width*size.Height
	isPage := isKnown && isPageShaped(size) && !isPhotograph(source)
	switch {
	case isKnown && (min(size.Width, size.Height) < leastSide || pixels < leastPixels):
		return doc.ErrPicture
	case pixels > maxPixels:
		return doc.Unreadable{Reason: "too large: an image of over 150 million pixels; scale it down"}
	case r.Fault() != nil:
		return r.Awaits(doc.SomeOCR, 0)
	}

	s, err := r.openScan(source)
	if err != nil {
		return err
	}
	const pixelsLookedAtPerPage, pixelsReadPerPage, leastCost = 40e6, 4e6, 0.25
	if !s.load(0) && (isKnown || r.options.All) && r.spend(float64(pixels)/pixelsLookedAtPerPage, isPage) {
		data, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		if !r.options.All && !looksLikeText(data) {
			isPage = false
		} else if r.spend(min(max(float64(pixels)/pixelsReadPerPage, leastCost), 1), isPage) {
			if err := s.readPages(ctx, []int{0}, pagesOfFile(data)); err != nil {
				return err
			}
		}
	}
	switch text, isRead := s.pages[0]; {
	case text != "":
		writeRecognized(out, text)
	case isRead:
		return doc.ErrNoTextInPicture
	case r.Fault() != nil:
		return r.Awaits(doc.SomeOCR, 0)
	case isPage:
		out.UnreadScan()
	default:
		out.UnreadPicture()
	}
	return nil
}

// pagesOfFile hands tesseract a picture's file as it is. Only a TIFF has more pages than one.
func pagesOfFile(data []byte) DrawPages {
	return func(pages []int, read func(int, Image) error) error {
		for _, page := range pages {
			if err := read(page, Image{Data: data, tiffPage: page}); err != nil {
				return err
			}
		}
		return nil
	}
}

// isPageShaped knows upright paper from Letter to Legal, at 100 dots an inch or more.
func isPageShaped(size image.Config) bool {
	ratio := float64(size.Height) / float64(size.Width)
	return size.Width >= 800 && ratio > 1.27 && ratio < 1.68
}

// isPhotograph looks for the time of exposure, which a camera records and a scanner does not.
func isPhotograph(source io.ReaderAt) bool {
	_, exif, _ := strings.Cut(format.Sample(source), "Exif\x00\x00")
	return strings.Contains(exif, "\x82\x9a\x00\x05") || strings.Contains(exif, "\x9a\x82\x05\x00")
}

// looksLikeText tells print from a photograph or an emblem, in far less time than
// OCR takes: most of it is one shade, and some rows cross many sharp edges.
func looksLikeText(data []byte) bool {
	const (
		sampledRows, sampledColumns = 400, 1500
		shadeWidth, sharpEdge       = 16, 48
		edgesInTextRow              = 20
	)
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return false
	}
	bounds := picture.Bounds()
	var shades [256/shadeWidth + 2]int
	samples, textRows := 0, 0
	for y := bounds.Min.Y; y < bounds.Max.Y; y += bounds.Dy()/sampledRows + 1 {
		edges, level := 0, shadeOf(picture.At(bounds.Min.X, y))
		for x := bounds.Min.X; x < bounds.Max.X; x += bounds.Dx()/sampledColumns + 1 {
			shade := shadeOf(picture.At(x, y))
			if shade > level+sharpEdge || shade < level-sharpEdge {
				edges, level = edges+1, shade
			}
			shades[shade/shadeWidth]++
			samples++
		}
		if edges >= edgesInTextRow {
			textRows++
		}
	}
	for i := range len(shades) - 2 {
		shades[i] += shades[i+1] + shades[i+2]
	}
	return textRows > 0 && slices.Max(shades[:]) > samples/2
}

// shadeOf gives the grey of a colour on white paper, from 0 to 255.
func shadeOf(c color.Color) int {
	red, green, blue, alpha := c.RGBA()
	return int((3*red+6*green+blue)/10+0xffff-alpha) >> 8 & 0xff
}

// tiff takes every such file for a scan, of any number of pages.
func (r *Reader) tiff(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	var pages []int
	for page := range raster.TIFFPages(data) {
		pages = append(pages, page)
	}
	if len(pages) == 0 {
		return doc.Damaged("it has no pages")
	}
	s, err := r.Scan(ctx, source, pages, pagesOfFile(data))
	if err != nil {
		return err
	}
	mayHaveText := func(page int) bool {
		isRead, hasText := s.Page(page)
		return hasText || !isRead
	}
	if !slices.ContainsFunc(pages, mayHaveText) {
		return doc.ErrNoTextInPicture
	}
	for _, page := range pages {
		out.NewPage()
		s.Write(out, page)
	}
	return nil
}
