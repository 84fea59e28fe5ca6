package extract

import (
	"context"
	"errors"
	"slices"

	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// An EmbeddedPicture is the picture for which a line of a document stands.
type EmbeddedPicture struct {
	Line, Page int
	Crop       doc.Crop
	// Read unpacks the picture's file, which is made of pixels, or says why there is none to look at.
	// It works while the document is open, and is not safe for concurrent use.
	Read func() ([]byte, error)
}

var (
	errLinkedPicture = doc.Unreadable{Reason: "the document links to it, and does not hold it"}
	errNoPictureFile = doc.Unreadable{Reason: "it is not stored as a picture: if it lies in an attached PDF, save that on its own"}
	errLinesMoved    = errors.New("the document's lines have changed since it was read")
)

// EmbeddedPictures returns the pictures whose marks lie in lines from to to of a document that is no PDF.
func (e *Extractor) EmbeddedPictures(ctx context.Context, content *source.Content, from, to int) ([]EmbeddedPicture, error) {
	marks, err := (&reading{Extractor: e}).pictureMarks(ctx, content, from, to)
	if err != nil || len(marks) == 0 {
		return nil, err
	}
	// Cached text does not say where its pictures are, so the document is converted again.
	var album doc.Album
	numbered, err := (&reading{Extractor: e, album: &album}).pictureMarks(ctx, uncached(content), from, to)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(marks, numbered, func(a, b doc.Line) bool { return a.Number == b.Number && a.Text == b.Text }) {
		return nil, errLinesMoved // OCR has read more or less of an attachment this time
	}
	pictures := make([]EmbeddedPicture, len(numbered))
	for i, mark := range numbered {
		picture := doc.Picture{Read: func() ([]byte, error) { return nil, errNoPictureFile }}
		if mark.Picture > 0 {
			picture = album[mark.Picture-1]
		}
		read := func() ([]byte, error) { return pixelsOf(ctx, picture) }
		pictures[i] = EmbeddedPicture{Line: mark.Number, Page: mark.Page, Crop: picture.Crop, Read: read}
	}
	return pictures, nil
}

func (r *reading) pictureMarks(ctx context.Context, content *source.Content, from, to int) (marks []doc.Line, err error) {
	err = r.read(ctx, content, keeping(content.Kept, false, func(line doc.Line) bool {
		if line.Number >= from && line.Number <= to && line.Offset == 0 && passage.IsPictureMark(line.Text) {
			marks = append(marks, line)
		}
		return line.Number <= to
	}))
	return marks, err
}

func pixelsOf(ctx context.Context, picture doc.Picture) ([]byte, error) {
	if picture.Read == nil {
		return nil, errLinkedPicture
	}
	data, err := picture.Read()
	if err != nil {
		return nil, nameFailure(ctx, err)
	}
	if !isPictureFile(data) {
		return nil, doc.ErrDrawing
	}
	return data, nil
}

func isPictureFile(data []byte) bool {
	const longestMagic = 16
	return format.OfBinary(string(data[:min(len(data), longestMagic)])).IsPicture()
}
