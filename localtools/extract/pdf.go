package extract

import (
	"context"
	"io"
	"path"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/pdf"
)

// convertPDF reads the text layer, and by OCR the pages that lack one.
func (r *reading) convertPDF(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	document, err := r.pdf.Pages(ctx, source)
	if err != nil {
		return err
	}
	document.Finish()
	scanned, err := r.scanPages(ctx, source, document.Pages)
	if err != nil {
		return err
	}
	isEmpty := true
	for i, page := range document.Pages {
		isRead, isLegible := scanned.Page(i)
		awaits := page.NeedsOCR && !isRead
		isEmpty = isEmpty && len(page.Blocks) == 0 && !isLegible && !awaits && !scanned.IsIllegible(i)
		out.NewPage()
		if !isLegible { // or else OCR has read the page's few words of text too
			layout.Write(out, page.Blocks)
		}
		// OCR's lines take the place of the marks too. A page-sized image without words is a picture.
		if isLegible && len(page.Pictures) > 0 || scanned.IsIllegible(i) && len(page.Blocks) == 0 {
			out.Picture("")
		}
		switch {
		case isLegible, awaits, isRead && len(page.Blocks) == 0:
			scanned.Write(out, i)
		case page.Unread != "":
			out.NotRead(page.Unread)
		case len(page.Blocks) == 0:
			out.EmptyPage()
		}
	}
	if document.IsXFA {
		out.NotRead("a form that only Adobe's programs show: print it to a PDF from one of them")
	}
	for _, attachment := range document.Attachments {
		if err := r.writePDFAttachment(ctx, attachment, out); err != nil {
			return err
		}
	}
	if isEmpty && len(document.Attachments) == 0 {
		return doc.ErrNoText
	}
	return nil
}

// attachmentTitle starts the heading of each attachment. They follow the last page's own lines.
const attachmentTitle = "Attachment: "

func (r *reading) writePDFAttachment(ctx context.Context, attachment pdf.Attachment, out *doc.Writer) error {
	name := path.Base(strings.ReplaceAll(attachment.Name, `\`, "/"))
	out.Heading(1, attachmentTitle+name)
	return out.Enclosed(name, 1, func(yield func(doc.Line) bool) error {
		if attachment.Data == nil {
			return doc.Unreadable{Reason: "empty, damaged or too large: save it from a PDF viewer"}
		}
		return r.readFile(ctx, name, attachment.Data, yield)
	})
}

func (r *reading) scanPages(ctx context.Context, source *io.SectionReader, pages []layout.Page) (*ocr.Scan, error) {
	var scanned []int
	for i, page := range pages {
		if page.NeedsOCR {
			scanned = append(scanned, i)
		}
	}
	return r.ocr().Scan(ctx, source, scanned, func(due []int, read func(int, ocr.Image) error) error {
		return r.pdf.Render(ctx, source, due, func(page int, image pdf.Image) error {
			return read(page, ocr.Image{Data: image.PGM, DPI: image.DPI})
		})
	})
}
