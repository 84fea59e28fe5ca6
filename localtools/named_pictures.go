package localtools

import (
	"context"
	"errors"
	"strings"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// holdsNamedFiles reports whether the user gave each of the member's files, and not a folder, a pattern or an archive.
func (m *member) holdsNamedFiles() bool {
	switch m.Source.(type) {
	case *source.Named, *source.Piped:
		return true
	}
	return false
}

func (d *Docs) isNamed(ctx context.Context, path string) bool {
	for _, m := range d.sources {
		if inside, ok := strings.CutPrefix(path, m.Prefix); ok && m.holdsNamedFiles() {
			if _, isListed := findFile(m.knownFiles(ctx), inside); isListed {
				return true
			}
		}
	}
	return false
}

// admitPictures makes documents of the pictures that the user named, though they may have no
// text, as a model can look at them. With scans it does the same, until it meets a PDF that has text.
func (d *Docs) admitPictures(ctx context.Context, scans bool) {
	d.pictures = map[string]bool{}
	for _, m := range d.sources {
		if !m.holdsNamedFiles() {
			continue
		}
		for _, file := range m.knownFiles(ctx) {
			content, err := m.Open(file.Path)
			if err != nil {
				continue
			}
			f := format.Named(content.Name)
			if f == format.PDF && scans {
				scans = d.lacksTesseract(ctx, content)
			}
			if f.IsPicture() || f == format.PDF && scans {
				d.pictures[m.Prefix+file.Path], m.hasPictures = true, true
				d.extractor.KeepForViewing(content)
			}
			_ = content.Close() // it was only read
		}
	}
}

// lacksTesseract reports whether a document has no text for want of that program.
func (d *Docs) lacksTesseract(ctx context.Context, content *source.Content) (lacks bool) {
	if d.extractor.OCRFault() == nil {
		return false
	}
	for _, err := range d.extractor.Lines(ctx, content) {
		_, lacks = errors.AsType[doc.AwaitsOCR](err)
		break
	}
	return lacks
}
