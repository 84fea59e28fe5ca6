package rank

import "testing"

func TestPictures(t *testing.T) {
	f := private(t, corpus{"guide.pdf": "\fThe fleet has grown, and the fleet is moored at two quays.\n" +
		"\fOur fleet in May, at the north quay of the harbour.\n[picture]\n" +
		"\fTo mend the picture on a screen, clean it well and often.\n" +
		"\fSee Figure 2 for the fares, as Figure 2 has all the fares.\n" +
		"\fPrices\n[picture: Figure 2: Fares in 2020 and 21]\n"})
	for _, c := range []struct {
		question    string
		place, page int
	}{
		{"Where is the fleet?", 0, 1},
		{"What does the photo of the fleet show?", 0, 2},
		{"How many people wave in this photograph?", 0, 2},
		{"Which fares are in Figure 2?", 0, 5},
		{"What colour is the diagram on page 3?", 1, 5},
	} {
		if hits := f.hits(Query{Text: c.question}); len(hits) <= c.place || hits[c.place].Page != c.page {
			t.Errorf("hit %d for %q should be on page %d: %v", c.place, c.question, c.page, hits)
		}
	}
	if hits := f.hits(Query{Text: "picture settings"}); len(hits) != 1 || hits[0].Page != 3 {
		t.Errorf("the word in a mark is not the document's: %v", hits)
	}
}
