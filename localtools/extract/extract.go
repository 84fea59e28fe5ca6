// Package extract turns documents into numbered lines of text. Searching and
// reading both go through it, so their line numbers agree. It chooses the reader
// of a file, masks the secrets in its text and caches that. The readers are in
// the packages below it, one for each family of formats.
package extract

import (
	"context"
	"iter"
	"sync"

	"docagent/internal/diskcache"
	"docagent/internal/format"
	"docagent/internal/mask"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/html"
	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/pdf"
	"docagent/localtools/source"
)

// An Extractor reads documents. It is safe for concurrent use.
type Extractor struct {
	// Mask says which secrets are kept out of the text. Masked, if set, is called
	// for each line that had one. Set both before the first use.
	Mask   mask.Masker
	Masked func()
	// AllOCR reads every scan and picture, and not only a few pages of them.
	AllOCR bool
	// OCRProgress, if set, hears how many of the pages that OCR has taken on are done.
	OCRProgress func(done, total int)
	// UnreadScans, if set, is called for each line that stands for a page that is not read yet.
	UnreadScans func()

	rejects func(author string) bool // see [Extractor.Rejecting]
	// viewed holds the key and the name of each file given to [Extractor.KeepForViewing].
	viewed map[[2]string]bool
	cache  *diskcache.Folder
	pdf    *pdf.Reader
	ocr    func() *ocr.Reader // made at its first use, when the fields above are set
}

// New returns an Extractor that keeps the text of costly formats under
// cacheDir, or nowhere if that is empty. It starts nothing yet.
func New(cacheDir string) *Extractor {
	e := &Extractor{cache: diskcache.New(cacheDir, "text"), pdf: pdf.NewReader(cacheDir), viewed: map[[2]string]bool{}}
	e.ocr = sync.OnceValue(func() *ocr.Reader {
		return ocr.NewReader(ocr.Options{Cache: e.cache, Mask: e.Mask, All: e.AllOCR, Progress: e.OCRProgress})
	})
	return e
}

// Close stops the processes that read PDFs.
func (e *Extractor) Close() error {
	e.pdf.StopIdle()
	return nil
}

// OCRScope returns what this run can still read.
func (e *Extractor) OCRScope() doc.OCRScope { return e.ocr().Scope() }

// OCRFault says why nothing can be read by OCR, and what to install, if that is so.
func (e *Extractor) OCRFault() error { return e.ocr().Fault() }

// Lines yields the text of a document. An error is the last thing yielded.
func (e *Extractor) Lines(ctx context.Context, content *source.Content) iter.Seq2[doc.Line, error] {
	return e.lines(ctx, content, false)
}

func (e *Extractor) lines(ctx context.Context, content *source.Content, withContext bool) iter.Seq2[doc.Line, error] {
	return func(yield func(doc.Line, error) bool) {
		err := e.read(ctx, content, withAnchors(content.Name, keeping(content.Kept, withContext, func(line doc.Line) bool {
			if line.Masked && e.Masked != nil {
				e.Masked()
			}
			if line.Kind == doc.UnreadScan && e.UnreadScans != nil {
				e.UnreadScans()
			}
			return yield(line, nil)
		})))
		if err != nil {
			yield(doc.Line{}, err)
		}
	}
}

// A reading is one pass over one file, and over the documents inside it.
type reading struct {
	*Extractor
	depth    int   // how many documents enclose the one being read
	unpacked int64 // the bytes of all the enclosed documents so far
	// album collects the pictures of the marks. It is nil unless they are asked for.
	album *doc.Album
}

func (e *Extractor) read(ctx context.Context, content *source.Content, yield func(doc.Line) bool) error {
	if e.rejects != nil {
		content = uncached(content)
	}
	return (&reading{Extractor: e}).read(ctx, content, yield)
}

func (r *reading) read(ctx context.Context, content *source.Content, yield func(doc.Line) bool) error {
	f := formatOf(content.Name, content)
	refusal := Refusal
	if f.IsPicture() {
		refusal = RefusalWithOCR
	}
	if f.IsPicture() && r.isViewed(content) {
		refusal = DocumentRefusal
	}
	if reason := refusal(content.Name, content.Size()); reason != "" {
		return doc.Unreadable{Reason: reason}
	}
	if f == format.Gzip {
		return r.readGzip(ctx, content, yield)
	}
	return withDates(content.Name, f, yield, func(yield func(doc.Line) bool) error { return r.readAs(ctx, content, f, yield) })
}

func (r *reading) readAs(ctx context.Context, content *source.Content, f format.Format, yield func(doc.Line) bool) error {
	convert := r.converterFor(content.Name, f)
	if f == format.HTML && passage.IsURL(content.Name) {
		convert = html.WebPage
	}
	if convert == nil {
		return r.readText(ctx, content, f, yield)
	}
	text, err := r.converted(ctx, content, f, convert)
	if f.IsPicture() && r.isViewed(content) {
		text, err = withPictureMark(content, text, err)
	}
	if err != nil {
		return err
	}
	if scope, scans := text.AwaitedScope(); scope != doc.NoOCR && text.IsAllUnread() && !r.isViewed(content) {
		return r.ocr().Awaits(scope, scans)
	}
	return text.Lines(ctx, func(line doc.Line) bool {
		line.Masked = isMasked(line)
		return yield(line)
	})
}
