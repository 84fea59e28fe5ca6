package pdf

import (
	"context"
	"image"
	"io"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/place"
)

// A File is a PDF that one process holds open, to draw pages of it. They are counted from 0.
// It is not safe for concurrent use.
type File struct {
	PageCount, AttachmentCount int

	reader  *Reader
	process *childProcess
}

// Open takes a process until the file is closed.
func (r *Reader) Open(ctx context.Context, source *io.SectionReader) (*File, error) {
	process, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := process.open(ctx, source)
	if err != nil {
		r.release(process)
		return nil, err
	}
	return &File{opened.PageCount, len(opened.Attachments), r, process}, nil
}

// Render calls use with a grey picture of each of the given pages, and stops at the first error.
func (r *Reader) Render(ctx context.Context, source *io.SectionReader, pages []int, use func(page int, image Image) error) error {
	file, err := r.Open(ctx, source)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, page := range pages {
		image, err := file.Grey(ctx, page)
		if err != nil {
			return err
		}
		if err := use(page, image); err != nil {
			return err
		}
	}
	return nil
}

// Close gives the process back.
func (f *File) Close() { f.reader.release(f.process) }

// An Image is a picture of one page, for OCR.
type Image struct {
	PGM []byte // a grey image file; empty if the page is damaged
	DPI int
}

// Grey draws a page for OCR.
func (f *File) Grey(ctx context.Context, page int) (Image, error) {
	reply, err := f.process.ask(ctx, childRequest{Want: greyPage, From: page}, nil)
	return reply.Image, err
}

// Draw draws a part of a page in colour, at the scale at which all of the page would have so many pixels.
func (f *File) Draw(ctx context.Context, page int, part layout.Box, pixels int) (*image.RGBA, error) {
	reply, err := f.process.ask(ctx, childRequest{Want: colourPart, From: page, Part: part, Pixels: pixels}, nil)
	if err == nil && reply.Colours == nil {
		return nil, doc.Damaged("that page cannot be drawn")
	}
	return reply.Colours, err
}

// PageWords are the words that a page's text is made of, those of its fields too, where they are drawn.
type PageWords struct {
	Placed []place.Word
	// NeedsOCR says that the page shows others.
	NeedsOCR bool
	// Images are where the page may show others, as in a screenshot.
	Images []layout.Box
}

// Words places the words of a page.
func (f *File) Words(ctx context.Context, page int) (PageWords, error) {
	reply, err := f.process.ask(ctx, childRequest{Want: placedWords, From: page}, nil)
	return reply.Words, err
}
