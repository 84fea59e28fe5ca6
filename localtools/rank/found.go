package rank

import (
	"context"
	"fmt"
	"math"

	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/terms"
)

// Found is the outcome of a search.
type Found struct {
	// Hits are the best matches, best first.
	Hits []Hit
	// Partial says that there are matches which no hit stands for.
	Partial bool
	// Matches counts the passages that have a keyword or, if Literal is set, the
	// places where the text occurs. Documents counts the documents that hold them.
	// Both include what Hits leaves out.
	Matches, Documents int
	Literal            bool
	// AtLeast says that the counts leave out what has only the commonest keywords.
	AtLeast bool
	// Coverage is the share of the query that the best hit has, from 0 to 1. A
	// rare word counts for more than a common one.
	Coverage float64
	// Weights are those of the query's keywords.
	Weights terms.Weights
	// Names are the query's rare names of which every passage is among the hits, by their keys in Weights.
	Names map[string]string
	// Skipped counts the files that could not be read.
	Skipped int
	// WithUnreadScans are the documents that have pages which OCR has yet to read.
	WithUnreadScans []string
	// HasDates says that some of the documents have a date, whether they match or not.
	HasDates bool
	// LacksMeaning says that [Query.Compare] could not be used, so the search went by words alone.
	LacksMeaning bool
	// OnlyByMeaning says that no passage has a word of the query. Some are always the nearest, so the hits may be unrelated.
	OnlyByMeaning bool
	// Applied holds those of [Rules] that had any effect.
	Applied map[string]bool
}

// A Hit is a passage that a search found.
type Hit struct {
	display.Excerpt
	// IsNewest marks a hit that is there for its date, however few of the question's words it has.
	IsNewest bool
	// IsOffSubject marks a hit that has nothing to do with the document that the question names. Another
	// company's figure for the same thing would only be taken for the answer. It is set for [Query.ForExcerpts].
	IsOffSubject bool
	// IsBest marks the best hit for the question, for one of its parts, or by meaning alone. Before and After are the
	// passages around a hit, which may complete or limit it. All are set for [Query.ForExcerpts].
	IsBest        bool
	Before, After []passage.Passage
	// Explanation is set for [Query.Explain].
	Explanation *Explanation
}

// An Explanation says how a hit came by its score. It is a part of search --json.
type Explanation struct {
	// FoundBy names the sources that offered the passage.
	FoundBy []string `json:"found_by"`
	// Stages are those that changed its score, in order. Their points add up to it.
	Stages []Gain `json:"stages"`
}

// A Gain is what one stage added to a score, or took from it.
type Gain struct {
	Stage  string  `json:"stage"`
	Points float64 `json:"points"`
}

// Totals says how much matches in all, as a clause for a person or a model.
func (f Found) Totals() string {
	if f.Literal {
		return fmt.Sprintf("the text occurs %s in %s", words.Count(f.Matches, "time"), words.Count(f.Documents, "document"))
	}
	atLeast := ""
	if f.AtLeast {
		atLeast = "at least "
	}
	return fmt.Sprintf("words of the query are in %s%s of %s", atLeast, words.Count(f.Matches, "passage"), words.Count(f.Documents, "document"))
}

func (s *search) found(ctx context.Context) (Found, error) {
	found := Found{
		Matches: s.totals.Matches, Documents: s.totals.Documents, AtLeast: s.totals.AtLeast, Literal: s.isLiteral,
		Coverage: max(s.coverage(), s.leastCoverage), Weights: s.question.Weights(), Skipped: s.skipped, HasDates: s.hasDates, Applied: s.applied,
	}
	chosen := s.choose()
	found.LacksMeaning, found.WithUnreadScans = s.lacksMeaning, s.withUnreadScans
	found.OnlyByMeaning = s.closeness != nil && len(chosen) > 0 && found.Matches == 0 && found.Coverage == 0
	if s.ForExcerpts {
		s.markOffSubject(chosen, found.Coverage)
		found.Names = s.namesAllIn(chosen)
		if err := s.addSurroundings(ctx, chosen); err != nil {
			return Found{}, err
		}
	}
	uncovered := s.totals.Passages
	if s.PerDocument {
		uncovered = s.totals.Documents
	}
	for _, h := range chosen {
		if s.isLiteral || sum(h.points) > 0 { // or the totals do not count it
			uncovered -= 1 + len(h.twins)
		}
		for _, shown := range h.shown {
			shown.Size = h.Size
			found.Hits = append(found.Hits, Hit{shown, h.isNewest, h.isOffSubject, h.isBest, h.before, h.after, s.explain(h.candidate)})
		}
	}
	found.Partial = uncovered > 0 || found.AtLeast
	return found, nil
}

func (s *search) explain(c *candidate) *Explanation {
	if !s.Explain {
		return nil
	}
	explanation := &Explanation{FoundBy: c.sources}
	for _, gain := range c.gains {
		explanation.Stages = append(explanation.Stages, Gain{gain.Stage, math.Round(gain.Points*1000) / 1000})
	}
	return explanation
}

func (s *search) coverage() float64 {
	switch {
	case len(s.candidates) == 0:
		return 0
	case s.isLiteral || s.best().isAtPlace(): // it is what was asked for, whatever its words
		return 1
	}
	return s.shareIn(s.best())
}

// shareIn says how much of the question c has, by the weight of its words.
func (s *search) shareIn(c *candidate) float64 {
	var held []int
	for k := range s.question.Keywords {
		if s.has(c, k) {
			held = append(held, k)
		}
	}
	return s.question.ShareOf(held)
}
