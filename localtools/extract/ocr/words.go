package ocr

import (
	"context"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/place"
)

// Words reads one picture, whatever is left of the run's share, and says where its words are.
// The text has its secrets masked. It keeps mere guesses too, as a secret may be among them.
func (r *Reader) Words(ctx context.Context, image Image) (doc.Marked, []place.Word, error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return "", nil, ctx.Err()
	}
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	page, err := r.tesseract.recognize(patient, image)
	if err != nil || len(page.lines) == 0 {
		return "", nil, err
	}
	return page.laidOut().Masked(r.options.Mask.Document("")), page.placed, nil
}
