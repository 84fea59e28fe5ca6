package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"docagent/internal/format"
	"docagent/internal/mask"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/pdf"
	"docagent/localtools/extract/place"
	"docagent/localtools/source"
)

// A View is a page or a picture as pixels. What its text has masked is painted over.
type View struct {
	Image *image.RGBA
	// From and To are the lines that stand for it. Page is 0 in a document that has none.
	Page, From, To int
	// Refusal says why there is no Image of one picture among those that [Viewer.Page] returns.
	Refusal error
	// HasSecrets says that some were painted over.
	HasSecrets bool
	// Lines and Phrases say where in a clip the cited lines and each of their phrases are, in fractions of it.
	Lines   []layout.Box
	Phrases [][]layout.Box
}

// A RefusedError is for a page or a picture that exists but cannot be shown. It tells that from a wrong number.
type RefusedError struct{ View View }

func (e *RefusedError) Error() string { return e.View.Refusal.Error() }
func (e *RefusedError) Unwrap() error { return e.View.Refusal }

func (view View) refused(reason error) error {
	view.Refusal = reason
	return &RefusedError{view}
}

const (
	// PagePixels draws a sheet of A4 at 150 dots an inch, at which the labels of a chart can be read.
	PagePixels = 2_100_000
	// ClipPixels is enough for a person to recognise a page.
	ClipPixels = PagePixels / 2
)

// ErrNotKept is the error for a page or a picture that the content's kept lines do not cover.
var ErrNotKept = errors.New("it is not among the lines that are kept")

var errPartlyKept = doc.Unreadable{Reason: "the page is not shown, as a picture or a scan on it lies outside the chosen part of the document"}

// A Viewer turns the pages and pictures of one document into pixels. It is not safe for concurrent use.
type Viewer struct {
	extractor *Extractor
	// content is the whole document, so that what is not kept can be found and painted over.
	content *source.Content
	kept    source.Lines
	isNamed bool
	format  format.Format
	lines   []doc.Line // whole, and not in pieces
	pdf     *pdf.File
	scanned map[int][]place.Word // by page
	// attached are the lines of a PDF's attachments. They count as its last page's, but are not drawn on it.
	attached []doc.Line
}

// Viewer reads a document's text. isNamed says that the user gave this very file, and not
// something that holds it. The caller closes the result, and then the content.
func (e *Extractor) Viewer(ctx context.Context, content *source.Content, isNamed bool) (*Viewer, error) {
	whole := *content
	whole.Kept = nil
	v := &Viewer{extractor: e, content: &whole, kept: content.Kept, isNamed: isNamed, format: formatOf(content.Name, content), scanned: map[int][]place.Word{}}
	if reason := DocumentRefusal(content.Name, content.Size()); reason != "" {
		return nil, doc.Unreadable{Reason: reason}
	}
	if v.format == format.Gzip && FormatOf(content) == format.PDF {
		data, err := gunzip(ctx, io.NewSectionReader(content, 0, content.Size()))
		if err != nil {
			return nil, nameFailure(ctx, err)
		}
		whole.SectionReader, whole.Name, v.format = contentOf("", data).SectionReader, format.WithoutGzip(content.Name), format.PDF
	}
	if v.format == format.PDF {
		return v, v.openPDF(ctx)
	}
	err := e.read(ctx, v.content, v.addLine)
	if _, lacksText := errors.AsType[doc.Unreadable](err); lacksText && v.format.IsPicture() {
		return v, nil
	}
	return v, err
}

func (v *Viewer) addLine(line doc.Line) bool {
	v.lines = withLine(v.lines, line)
	return true
}

func withLine(lines []doc.Line, piece doc.Line) []doc.Line {
	if piece.Offset == 0 {
		return append(lines, piece)
	}
	lines[len(lines)-1].Text += piece.Text
	return lines
}

// openPDF takes the text even if no page has been read, as that of a scan may not be.
func (v *Viewer) openPDF(ctx context.Context) error {
	r := &reading{Extractor: v.extractor}
	text, err := r.converted(ctx, v.content, v.format, r.convertPDF)
	if err != nil && !errors.Is(err, doc.ErrNoText) {
		return err
	}
	if err := text.Lines(ctx, v.addLine); err != nil {
		return err
	}
	v.pdf, err = v.extractor.pdf.Open(ctx, io.NewSectionReader(v.content, 0, v.content.Size()))
	if err != nil {
		return err
	}
	// Counting from the end never takes a heading of the page itself for an attachment's.
	for i, left := len(v.lines)-1, v.pdf.AttachmentCount; i >= 0 && left > 0; i-- {
		if line := v.lines[i]; line.Kind == doc.Heading && line.Level == 1 && strings.HasPrefix(line.Title, attachmentTitle) {
			v.lines, v.attached, left = v.lines[:i], slices.Concat(v.lines[i:], v.attached), left-1
		}
	}
	return nil
}

// Close releases the process that draws a PDF.
func (v *Viewer) Close() {
	if v.pdf != nil {
		v.pdf.Close()
	}
}

// Page returns a page of a PDF, a picture file, or the pictures of a slide. In any other document, page
// is the line that stands for a picture. The first view has an image, and those that have none come last.
func (v *Viewer) Page(ctx context.Context, page int) ([]View, error) {
	var view View
	var err error
	switch {
	case v.pdf != nil:
		view, err = v.pdfPage(ctx, page, PagePixels)
	case v.format.IsPicture():
		view, err = v.pictureFile(ctx, page, PagePixels)
	default:
		return v.embeddedPictures(ctx, page)
	}
	if err != nil {
		return nil, err
	}
	views := []View{view}
	if i := slices.IndexFunc(v.attached, v.isKeptMark); i >= 0 && v.attached[i].Page == view.Page {
		views = append(views, View{From: v.attached[i].Number, To: v.attached[i].Number, Refusal: errAttached})
	}
	return views, nil
}

// PictureAt returns the page or the picture that a line stands for or on, in at most so many pixels.
func (v *Viewer) PictureAt(ctx context.Context, line, pixels int) (View, error) {
	switch {
	case len(v.lines) > 0 && line > len(v.lines)+len(v.attached):
		return View{}, doc.Unreadable{Reason: fmt.Sprintf("there is no line %d", line)}
	case len(v.attached) > 0 && line > len(v.lines):
		return View{}, errAttached
	case v.pdf != nil:
		return v.pdfPage(ctx, v.pageOf(line), pixels)
	case v.format.IsPicture():
		return v.pictureFile(ctx, v.pageOf(line), pixels)
	}
	views, err := v.embeddedIn(ctx, line, line, pixels)
	if err != nil {
		return View{}, err
	}
	return views[0], nil
}

func (v *Viewer) pageOf(line int) int {
	if line < 1 || line > len(v.lines) {
		return line // a document that has no text counts a line for each page
	}
	return v.lines[line-1].Page
}

func (v *Viewer) linesOn(page int) []doc.Line {
	onPage := func(line doc.Line, page int) int { return line.Page - page }
	from, _ := slices.BinarySearchFunc(v.lines, page, onPage)
	to, _ := slices.BinarySearchFunc(v.lines, page+1, onPage)
	return v.lines[from:to]
}

// viewOf starts the view of a page that has these lines. Words that are not kept can
// be painted over, but where a picture or a scan's ink ends is not known.
func (v *Viewer) viewOf(page int, lines []doc.Line) (View, error) {
	if len(lines) == 0 && v.kept == nil {
		return View{Page: page, From: max(page, 1), To: max(page, 1)}, nil
	}
	view := View{Page: page}
	for _, line := range lines {
		if v.isKept(line) {
			view.From, view.To = cmp.Or(view.From, line.Number), line.Number
		}
	}
	if view.From == 0 {
		return View{}, ErrNotKept
	}
	for _, line := range lines {
		if !v.isKept(line) && (line.OCR || line.Kind == doc.UnreadScan || isPictureMark(line)) {
			return View{}, errPartlyKept
		}
	}
	return view, nil
}

func (v *Viewer) isKept(line doc.Line) bool { return v.kept.Has(line.Number) }

func (v *Viewer) isKeptMark(line doc.Line) bool { return v.isKept(line) && isPictureMark(line) }

func isMasked(line doc.Line) bool { return strings.Contains(line.Text, mask.Mark) }

func isPictureMark(line doc.Line) bool { return passage.IsPictureMark(line.Text) }

// checkPage needs no number for the only page.
func checkPage(page, count int) (int, error) {
	if count == 1 && page == 0 {
		return 1, nil
	}
	if page == 0 {
		return 0, doc.Unreadable{Reason: fmt.Sprintf("say which page: it has %d", count)}
	}
	if page < 1 || page > count {
		return 0, doc.Unreadable{Reason: fmt.Sprintf("there is no page %d: it has %s", page, words.Count(count, "page"))}
	}
	return page, nil
}
