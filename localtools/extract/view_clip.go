package extract

import (
	"context"
	"errors"
	"image/color"
	"strings"

	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/place"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

var errLinesNotPlaced = errors.New("the lines are not drawn on a page")

// Clip returns the part of a PDF's page that has the marked lines, and says where in it they and some
// of their phrases are. It shows a few of the cited lines around them, and paints over any other words.
func (v *Viewer) Clip(ctx context.Context, marked, cited source.LineRange, phrases []string) (View, error) {
	if v.pdf == nil || marked.From < 1 || marked.From > len(v.lines) {
		return View{}, errLinesNotPlaced
	}
	page, isScan := v.pageOf(marked.From), v.lines[marked.From-1].OCR
	words, err := v.pdf.Words(ctx, page-1)
	drawn := words.Placed
	if isScan && err == nil {
		drawn, err = v.scannedWords(ctx, page)
		phrases = nil // a scanned word has the box of its whole line
	}
	if err != nil {
		return View{}, err
	}
	lines := v.linesOn(page)
	texts := drawnTexts(lines)
	placed, top := place.Match(drawn, texts), lines[0].Number
	first, last := marked.From-top, min(max(marked.From, marked.To)-top, len(lines)-1)
	if !placed.Holds(first, last, strings.Join(texts[first:last+1], " ")) {
		return View{}, errLinesNotPlaced
	}
	boxes := placed.Lines(first, last)
	part, uncited := placed.Around(boxes, max(cited.From-top, 0), cited.To-top)
	view, err := v.pdfPart(ctx, page, words, part, PagePixels)
	if err != nil {
		return View{}, err
	}
	for _, box := range within(part, uncited) {
		raster.Cover(view.Image, box, color.White)
	}
	view.Lines = within(part, boxes)
	for _, phrase := range phrases {
		view.Phrases = append(view.Phrases, within(part, placed.Find(first, last, phrase)))
	}
	return view, nil
}

// scannedWords has OCR read a page again, since the cache keeps only its text.
func (v *Viewer) scannedWords(ctx context.Context, page int) ([]place.Word, error) {
	if words, ok := v.scanned[page]; ok {
		return words, nil
	}
	grey, err := v.pdf.Grey(ctx, page-1)
	if err != nil {
		return nil, err
	}
	_, words, err := v.extractor.ocr().Words(ctx, ocr.Image{Data: grey.PGM, DPI: grey.DPI})
	v.scanned[page] = words
	return words, err
}
