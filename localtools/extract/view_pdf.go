package extract

import (
	"context"
	"image/color"
	"slices"

	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/pdf"
	"docagent/localtools/extract/place"
	"docagent/localtools/extract/raster"
)

var (
	errAttached        = doc.Unreadable{Reason: "it lies in an attached file, and not on a page: save that file on its own"}
	errSecretNotPlaced = doc.Unreadable{Reason: "it shows a secret that cannot be painted over, so only its text can be read"}
)

func (v *Viewer) pdfPage(ctx context.Context, page, pixels int) (View, error) {
	page, err := checkPage(page, v.pdf.PageCount)
	if err != nil {
		return View{}, err
	}
	words, err := v.pdf.Words(ctx, page-1)
	if err != nil {
		return View{}, err
	}
	return v.pdfPart(ctx, page, words, place.Whole(), pixels)
}

func within(part layout.Box, boxes []layout.Box) (inside []layout.Box) {
	for _, box := range boxes {
		inside = append(inside, place.Within(part, box))
	}
	return inside
}

// drawnTexts gives a picture's mark as its caption.
func drawnTexts(lines []doc.Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
		if isPictureMark(line) {
			texts[i] = passage.PictureCaption(line.Text)
		}
	}
	return texts
}

// pdfPart is the one way by which a page becomes a view.
func (v *Viewer) pdfPart(ctx context.Context, page int, words pdf.PageWords, part layout.Box, pixels int) (View, error) {
	view, err := v.viewOf(page, v.linesOn(page))
	if err != nil {
		return View{}, err
	}
	inPrint, err := v.hiddenInPrint(page, words.Placed)
	if err != nil {
		return View{}, view.refused(err)
	}
	inPixels, err := v.hiddenInPixels(ctx, page, words, part)
	if err != nil {
		return View{}, view.refused(err)
	}
	view.HasSecrets = len(inPixels) > 0 || slices.ContainsFunc(v.linesOn(page), isMasked)
	view.Image, err = v.pdf.Draw(ctx, page-1, part, pixels)
	if err != nil {
		return View{}, view.refused(err)
	}
	paint := color.White // for what is only out of scope, which should not look like a secret
	if view.HasSecrets {
		paint = color.Black
	}
	for _, box := range within(part, slices.Concat(inPrint, inPixels)) {
		raster.Cover(view.Image, box, paint)
	}
	return view, nil
}

// hiddenInPrint returns the boxes of the words in a page's text layer that may not be shown.
func (v *Viewer) hiddenInPrint(page int, words []place.Word) ([]layout.Box, error) {
	lines := slices.DeleteFunc(slices.Clone(v.linesOn(page)), func(line doc.Line) bool { return line.OCR })
	if !slices.ContainsFunc(lines, func(line doc.Line) bool { return isMasked(line) || !v.isKept(line) }) {
		return nil, nil
	}
	return hidden(words, lines, v.isKept)
}

// hiddenInPixels returns the boxes of the secrets that OCR finds on a scanned page, or in the images that reach into a part of any other.
func (v *Viewer) hiddenInPixels(ctx context.Context, page int, words pdf.PageWords, part layout.Box) ([]layout.Box, error) {
	known := scannedAmong(v.linesOn(page))
	isScan := words.NeedsOCR || len(known) > 0
	if !isScan && !slices.ContainsFunc(words.Images, part.Overlaps) || !v.mustSearch(known) {
		return nil, nil
	}
	if isScan {
		grey, err := v.pdf.Grey(ctx, page-1)
		if err != nil {
			return nil, err
		}
		return v.secretsIn(ctx, ocr.Image{Data: grey.PGM, DPI: grey.DPI}, known)
	}
	around := words.Images[0]
	for _, image := range words.Images {
		around = around.Union(image)
	}
	const margin = 0.005 // so that even a hairline has pixels
	around = around.Grown(margin)
	picture, err := v.pdf.Draw(ctx, page-1, around, searchedPixels)
	if err != nil {
		return nil, err
	}
	secrets, err := v.secretsIn(ctx, ocr.Image{Data: raster.PGM(picture)}, nil)
	return within(place.Within(around, place.Whole()), secrets), err
}

// hidden returns the boxes of all the words but those that the kept lines show.
func hidden(words []place.Word, lines []doc.Line, isKept func(doc.Line) bool) ([]layout.Box, error) {
	boxes, ok := place.Match(words, drawnTexts(lines)).Hidden(func(i int) bool { return isKept(lines[i]) })
	if !ok {
		return nil, errSecretNotPlaced
	}
	return boxes, nil
}
