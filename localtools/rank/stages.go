package rank

import (
	"context"
	"slices"
)

// sources are asked in this order. Each sees the ranking of what the earlier ones offered.
func sources() []source {
	return []source{
		{"keywords", findKeywords},       // the passages that FTS5 likes best
		{meaningRule, findNearest},       // those that an embedding model puts nearest to the question
		{"place", findPlaces},            // those on a page, or under a label, that the question names
		{"picture", findPictures},        // those with a picture, if the question is about one
		{"second step", findSecondSteps}, // those with a name that the best candidate gives
		{"parts", findParts},             // the best for each of several questions in one
		{"newest", findNewest},           // the newest of those that are dated and match well
	}
}

// stages make a candidate's score. One set of round figures serves every kind of
// folder; "bench ablate" shows what each stage is worth.
func stages() []stage {
	return []stage{
		// Points, in any order.
		{name: "keywords", adds: keywordPoints},  // BM25, over the text, its headings and its path
		{name: "pairs", adds: pairPoints},        // neighbours in the question are neighbours in the text
		{name: "title", adds: titlePoints},       // the question spells out the document's title
		{name: "document", adds: documentPoints}, // the document's passages have the keywords between them

		// Factors, in any order.
		{name: "named document", multiplies: namedFactor},     // the question names its document
		{name: "figures", multiplies: figuresFactor},          // a figure is asked for, and it is full of them
		{name: "rare name", multiplies: rareNameFactor},       // it lacks the question's rare names
		{name: "front matter", multiplies: frontMatterFactor}, // it is nothing but front matter

		// Moves, each from the ranking that the one before it leaves.
		{name: meaningRule, moves: raiseNearest},         // it is among the nearest in meaning
		{name: "picture", moves: raisePictures},          // a picture is asked about, and its page has one
		{name: "follow-up", moves: lowerOldAnswers},      // it has the earlier question's words, and few of the new ones
		{name: "remainder", moves: raiseRemainders},      // its document has keywords that the best one's lacks
		{name: "mentioned", moves: raiseMentioned},       // a leading passage mentions its document's title
		{name: "same page", moves: lowerSamePage},        // a better passage is on its page
		{name: "file name", moves: putSpelledFilesFirst}, // it is the best of a file whose name is given in full
		{name: "place", moves: putPlacesFirst},           // it is on the page, or under the label, that is named
		{name: "next picture", moves: keepNextPicture},   // it has the first picture from the named page on
		{name: "other names", moves: keepOtherNames},     // it is the best for one of several named documents
		{name: "amendment", moves: keepAmendment},        // it speaks of the named document, from another
		{name: "list items", moves: keepListItems},       // it has an item of the question's list that the best lacks
		{name: "second step", moves: keepSecondStep},     // it joins a name in the best to the rest of the question
		{name: "parts", moves: putPartsFirst},            // it is the best for one of several questions
		{name: "newest", moves: keepNewest},              // it is the newest of the dated passages that match well
	}
}

// A literal search has one source and one stage.
func literalSources() []source { return []source{{"exact text", findLiteral}} }
func literalStages() []stage   { return []stage{{name: "exact text", adds: literalPoints}} }

// A source offers candidates, which it gets from [search.candidateOf]. It may
// note on them what a stage needs to know, but gives no score.
type source struct {
	name string
	find func(context.Context, *search) ([]*candidate, error)
}

// A stage has one of three ways to change scores.
type stage struct {
	name             string
	adds, multiplies func(*search, *candidate) float64
	// moves is called with the candidates in the order of their scores so far.
	moves func(*search) []move
}

// A move gives a candidate a new score.
type move struct {
	*candidate
	score float64
}

// These rules are ways to read the question, before any stage.
const instructionsRule, namesRule = "instructions", "names"

// Rules lists what [Query.Without] can switch off: all but the keywords.
// A source goes with the stage of its name.
func Rules() []string {
	rules := []string{instructionsRule, namesRule}
	for _, stage := range stages() {
		rules = append(rules, stage.name)
	}
	return slices.DeleteFunc(rules, func(name string) bool { return name == "keywords" })
}
