package ocr

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"docagent/internal/mask"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/place"
)

// Words reads one picture, whatever is left of the run's share, and says where its words are.
// The text has its secrets masked. It keeps mere guesses too, as a page of keys reads like them.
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
	if err != nil {
		return "", nil, err
	}
	var text doc.Marked
	if len(page.lines) > 0 {
		text = page.laidOut().Masked(r.options.Mask.Document(""))
	}
	r.options.Cache.Put(r.guessesKey(image), pageVersion, []byte(text))
	return text, page.placedWords(), nil
}

// WithoutSecrets returns the text that [Reader.Words] has given for a picture before, if that has none.
func (r *Reader) WithoutSecrets(image Image) (doc.Marked, bool) {
	stored, ok := r.options.Cache.Get(r.guessesKey(image), pageVersion)
	text := doc.Marked(stored).Masked(r.options.Mask.Document("")) // this run may know other keys
	return text, ok && !strings.Contains(string(text), mask.Mark)
}

func (r *Reader) guessesKey(image Image) string {
	return fmt.Sprintf("OCR guesses %x %v", sha256.Sum256(image.Data), r.options.Mask.KeysOnly)
}

// placedWords gives each word the box of its whole line, since tesseract may cut a secret in two, or miss a part.
func (p recognition) placedWords() (words []place.Word) {
	for _, line := range p.lines {
		for _, word := range line.words {
			words = append(words, place.Word{Text: word.Text, Box: place.Within(p.bounds, line.box.Grown(line.size/8))})
		}
	}
	return words
}
