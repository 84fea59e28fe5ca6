package cite

import (
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/internal/passage"
)

// Quote looks for the words that a model gave as its evidence, word for word. An
// ellipsis may join pieces of several passages. It returns a citation for each
// piece, with the source's own words, or none if any piece is in no passage.
func Quote(quoted string, passages []display.Excerpt) (citations []Citation) {
	if whole, ok := quoteIn(quoted, passages); ok {
		return worthQuoting([]Citation{whole})
	}
	for piece := range strings.SplitSeq(strings.ReplaceAll(quoted, "...", "…"), "…") {
		citation, ok := quoteIn(piece, passages)
		switch {
		case ok:
			citations = append(citations, citation)
		case piecesOf(piece) != nil && !isInLabels(piece, passages):
			return nil
		}
	}
	return worthQuoting(citations)
}

// Quote is [Quote] for everything that was shown.
func (s *Shown) Quote(quoted string) []Citation {
	var passages []display.Excerpt
	for _, number := range s.numbers() {
		passages = append(passages, s.numbered[number])
	}
	return Quote(quoted, passages)
}

func quoteIn(quoted string, passages []display.Excerpt) (Citation, bool) {
	for _, p := range passages {
		if ground, ok := FindQuotation(quoted, p); ok {
			return ground.Citation(), true
		}
	}
	return Citation{}, false
}

// isInLabels reports whether the words stand in the titles or the column names that were shown with a passage.
func isInLabels(quoted string, passages []display.Excerpt) bool {
	return slices.ContainsFunc(passages, func(p display.Excerpt) bool {
		labels := []string{p.Titles()}
		for _, line := range p.Header {
			labels = append(labels, line.Text)
		}
		_, ok := FindQuotation(quoted, display.Excerpt{Passage: passage.Passage{Text: strings.Join(labels, "\n")}})
		return ok
	})
}

// worthQuoting refuses a quotation of words such as "the", which any text has.
func worthQuoting(citations []Citation) []Citation {
	for word := range strings.FieldsSeq(strings.ToLower(QuoteOf(citations))) {
		if word != "…" && !lang.StopWords.Has(word) {
			return citations
		}
	}
	return nil
}

// QuoteOf joins the quotations of some citations.
func QuoteOf(citations []Citation) string {
	var quotes []string
	for _, c := range citations {
		if c.Quote != "" && !slices.Contains(quotes, c.Quote) {
			quotes = append(quotes, c.Quote)
		}
	}
	return strings.Join(quotes, " … ")
}

// Citation cites the lines of the ground, and quotes its words.
func (g Ground) Citation() Citation {
	p := g.Passage
	first, last := g.Lines()
	if p.IsFileText() {
		lines := strings.Split(p.Text, "\n")
		p.Text = strings.Join(lines[first-p.StartLine:min(last-p.StartLine+1, len(lines))], "\n")
		p.StartLine, p.EndLine = first, last
	}
	citation := Of(0, p)
	citation.Quote = strings.Join(strings.Fields(g.Passage.Text[g.Start:g.End]), " ")
	return citation
}
