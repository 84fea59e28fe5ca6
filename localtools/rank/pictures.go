package rank

import (
	"context"
	"slices"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/index"
	"docagent/localtools/query"
	"docagent/localtools/terms"
)

// mostPictures bounds how many passages with a picture are offered.
const mostPictures = 60

func (c *candidate) hasPicture() bool {
	return slices.ContainsFunc(strings.Split(c.Text, "\n"), passage.IsPictureMark)
}

// blankMarks takes the word "picture" out of the marks in a text, as it is not the document's. The rest keeps its place.
func blankMarks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "[picture]", "[       ]"), "[picture: ", "[         ")
}

// findPictures offers those of the likeliest documents, as a question may have no word in common with a picture's page.
func findPictures(ctx context.Context, s *search) ([]*candidate, error) {
	if !s.question.WantsPicture {
		return nil, nil
	}
	paths, sought := s.likelyDocuments(), terms.WholeWords(s.tokens(passage.PictureMark("")))
	each, err := index.Gather(ctx, s.corpus.Holding(paths...), func(r *index.Reader) (found []*candidate, _ error) {
		ids, _, err := r.WithAnyOf(sought, paths, mostPictures)
		for _, id := range ids[:min(len(ids), mostPictures)] {
			record, err := r.Load(id)
			if err != nil || !slices.Contains(paths, record.Path) {
				return found, err
			}
			if c := s.candidateOf(record); c.hasPicture() {
				found = append(found, c)
			}
		}
		return found, err
	})
	return slices.Concat(each...), err
}

// A page is one of a document, or a passage if the document has no pages.
type page struct {
	path            string
	number, passage int
}

func (c *candidate) page() page {
	if c.Page == 0 {
		return page{path: c.Path, passage: c.Number}
	}
	return page{path: c.Path, number: c.Page}
}

// raisePictures favours the pages that have a picture, if one is asked about. The mark
// itself counts as a keyword, which is as rare as pictures are.
func raisePictures(s *search) (moves []move) {
	const factor = 1.5
	if !s.question.WantsPicture {
		return nil
	}
	pictured := map[page]bool{}
	for _, c := range s.candidates {
		if c.hasPicture() {
			pictured[c.page()] = true
		}
	}
	for _, c := range s.candidates {
		switch {
		case c.hasPicture():
			moves = append(moves, move{c, factor*c.score + query.Rarity(len(pictured), s.passages)})
		case pictured[c.page()]:
			moves = append(moves, move{c, factor * c.score})
		}
	}
	return moves
}

// keepNextPicture is for a picture that is not on the page that is named. The number printed
// on a page often falls short of its place in the file, by a cover and a list of contents.
func keepNextPicture(s *search) []move {
	if !s.question.WantsPicture || len(s.places) != 1 || s.places[0].Page <= 0 || !s.best().isAtPlace() {
		return nil
	}
	var next *candidate
	for _, c := range s.candidates {
		if c.Path == s.best().Path && c.Page >= s.places[0].Page && c.hasPicture() && (next == nil || c.Page < next.Page) {
			next = c
		}
	}
	if next == nil {
		return nil
	}
	return s.keepNearTop(next)
}
