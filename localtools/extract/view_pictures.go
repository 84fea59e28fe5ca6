package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strconv"
	"strings"

	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

const (
	// maxPictures is how many a slide gives. Each costs a request.
	maxPictures = 6
	// searchedPixels is how large a picture is when OCR looks for secrets in it, so that OCR sees more than a model.
	searchedPixels = 4 * PagePixels
)

var errTooManyPictures = doc.Unreadable{Reason: "the slide has too many: save the document as a PDF to see them all"}

// KeepForViewing has a picture or a scan give the lines that stand for it, where it
// would give an error for having no text. It comes before any other use.
func (e *Extractor) KeepForViewing(content *source.Content) {
	e.viewed[[2]string{content.Key, content.Name}] = true
}

func (e *Extractor) isViewed(content *source.Content) bool {
	return e.viewed[[2]string{content.Key, content.Name}]
}

// withPictureMark ends a picture's text with its mark, so that the other lines keep their numbers.
func withPictureMark(content *source.Content, text doc.Marked, fault error) (doc.Marked, error) {
	if _, lacksText := errors.AsType[doc.Unreadable](fault); fault != nil && !lacksText {
		return "", fault
	}
	if formatOf(content.Name, content) == format.TIFF && fault == nil { // each of its pages has a line already
		return text, nil
	}
	var out doc.Writer
	if fault == nil && !text.IsAllUnread() {
		out.Paste(text)
	} else if err := raster.Check(io.NewSectionReader(content, 0, content.Size())); err != nil {
		return "", err
	}
	out.Picture("")
	return out.Finish(), nil
}

func (v *Viewer) pictureFile(ctx context.Context, page, pixels int) (View, error) {
	file, err := io.ReadAll(io.NewSectionReader(v.content, 0, v.content.Size()))
	if err != nil {
		return View{}, err
	}
	if v.format == format.TIFF {
		directories := raster.TIFFPages(file)
		page, err = checkPage(page, len(directories))
		if err != nil {
			return View{}, err
		}
		raster.StartTIFFAt(file, directories[page-1])
	} else {
		page = 0
	}
	view, err := v.viewOf(page, v.linesOn(page))
	if err != nil {
		return View{}, err
	}
	if err := v.fill(ctx, &view, file, doc.Crop{}, pixels); err != nil {
		return View{}, view.refused(err)
	}
	return view, nil
}

// fill gives a view its picture, if that may be shown: OCR finds no secret in it, or
// the user named its document, and then any that OCR finds is painted over.
func (v *Viewer) fill(ctx context.Context, view *View, file []byte, crop doc.Crop, pixels int) (err error) {
	var known []doc.Line
	if v.format.IsPicture() {
		known = scannedAmong(v.linesOn(view.Page))
	}
	fault := v.extractor.OCRFault()
	if fault != nil && len(known) == 0 && !v.isNamed {
		return doc.Unreadable{Reason: "a picture is shown only if the user names its file, or OCR finds no secret in it: " + fault.Error()}
	}
	// OCR looks again if it can: the known lines are of the file, and lack light ink on a clear background.
	if fault != nil && !v.mustSearch(known) {
		view.Image, err = raster.Decode(ctx, file, crop, pixels)
		return err
	}
	picture, err := raster.Decode(ctx, file, crop, searchedPixels)
	if err != nil {
		return err
	}
	secrets, err := v.secretsIn(ctx, ocr.Image{Data: raster.PGM(picture)}, known)
	if err != nil {
		return err
	}
	if len(secrets) > 0 && !v.isNamed {
		return doc.Unreadable{Reason: "OCR found a secret in the picture, so it is shown only if the user names its file"}
	}
	for _, box := range secrets {
		raster.Cover(picture, box, color.Black)
	}
	view.Image, view.HasSecrets = raster.Fit(picture, pixels), len(secrets) > 0
	return nil
}

// embeddedPictures takes number for a slide, or else for a line. If that leaves no doubt, any will do.
func (v *Viewer) embeddedPictures(ctx context.Context, number int) ([]View, error) {
	marks := slices.DeleteFunc(slices.Clone(v.lines), func(line doc.Line) bool { return !v.isKeptMark(line) })
	if len(marks) == 0 {
		return nil, doc.Unreadable{Reason: "it has no " + passage.PictureMark("") + " to look at: read its text"}
	}
	numberOf := func(mark doc.Line) int { return cmp.Or(mark.Page, mark.Number) }
	chosen := slices.DeleteFunc(slices.Clone(marks), func(mark doc.Line) bool { return numberOf(mark) != number })
	if len(marks) == 1 && marks[0].Page == 0 {
		chosen = marks
	}
	if len(chosen) > 0 {
		return v.embeddedIn(ctx, chosen[0].Number, chosen[len(chosen)-1].Number, PagePixels)
	}

	const most = 20
	var places []string
	for _, mark := range marks {
		places = append(places, strconv.Itoa(numberOf(mark)))
	}
	places = slices.Compact(places)
	if len(places) > most {
		places = append(places[:most], "…")
	}
	if marks[0].Page > 0 {
		return nil, doc.Unreadable{Reason: fmt.Sprintf("page %d has no picture, so read its text; these pages have one: %s", number, strings.Join(places, ", "))}
	}
	return nil, doc.Unreadable{Reason: "it has no pages, so give the line of a picture as the page: " + strings.Join(places, ", ")}
}

// embeddedIn returns the pictures in some lines as [Viewer.Page] does. If none can be shown, it says why the first cannot.
func (v *Viewer) embeddedIn(ctx context.Context, from, to, pixels int) ([]View, error) {
	content := *v.content
	content.Kept = v.kept
	pictures, err := v.extractor.EmbeddedPictures(ctx, &content, from, to)
	if err != nil {
		return nil, err
	}
	var shown, refused []View
	for _, embedded := range pictures {
		view := View{Page: embedded.Page, From: embedded.Line, To: embedded.Line}
		if len(shown) == maxPictures {
			view.Refusal = errTooManyPictures
		} else if file, err := embedded.Read(); err != nil {
			view.Refusal = err
		} else {
			view.Refusal = v.fill(ctx, &view, file, embedded.Crop, pixels)
		}
		if view.Refusal == nil {
			shown = append(shown, view)
		} else {
			refused = append(refused, view)
		}
	}
	switch {
	case len(shown) > 0:
		return append(shown, refused...), ctx.Err()
	case len(refused) > 0:
		return nil, &RefusedError{refused[0]}
	}
	return nil, doc.Unreadable{Reason: fmt.Sprintf("line %d is not a %s", from, passage.PictureMark(""))}
}
