package cite

import (
	"cmp"
	"slices"
	"strings"

	"docagent/internal/lang"
)

// A place is where a shown text has a claim.
type place struct {
	text *shownText
	lang.Span
	// figure and match are set if the claim is a figure.
	figure *shownFigure
	match
	// shared counts the keywords around it that the claim's sentence has too.
	shared int
}

// support tries the surest grounds first: a claim's own citation, the question,
// another passage, arithmetic, and last a figure that could be anywhere.
func (a *audit) support() {
	equations := findEquations(tokenize(a.prose, a.figures))
	a.readWordings()
	for _, c := range a.claims {
		if !c.isSupported() {
			a.findCited(c)
		}
	}
	a.excuseCompanions()
	for _, c := range a.claims {
		if !c.isSupported() && a.isAsked(c) {
			c.accept(Asked)
		}
		// What the cited passage contradicts is not saved by the same digits in another.
		if !c.isSupported() && !c.isCommon() && (c.Reason == "" || c.doubt != nil) {
			a.findElsewhere(c)
		}
	}
	a.excuseCompanions()
	for _, f := range a.figures {
		if f.quotedIn != nil {
			f.Verdict = f.quotedIn.Verdict
		}
	}
	equations = a.calculate(equations)
	for _, c := range a.claims {
		if !c.isSupported() && c.isCommon() && !c.miscalculated && (c.Reason == "" || c.doubt != nil) {
			a.findElsewhere(c)
		}
	}
	a.excuseCompanions()
	a.calculate(equations)
	a.checkDirections()
}

// citedFor returns what a claim's sentence cites or, if that is nothing, all that the text does.
func (a *audit) citedFor(c *claim) (scopes []*scope) {
	const most = 32 // for a sentence that is really a long list
	own := a.citationsOf(c)
	if len(own) == 0 || len(own) > most {
		return []*scope{a.anyCited}
	}
	for _, cited := range own {
		if !slices.Contains(scopes, &cited.text.alone) {
			scopes = append(scopes, &cited.text.alone)
		}
	}
	return scopes
}

// citationsOf returns the citations of a claim's sentence. A quotation has those of its last.
func (a *audit) citationsOf(c *claim) []citedAt { return a.cited[a.sentences.index(c.End-1)] }

func (a *audit) findCited(c *claim) {
	for _, cited := range a.citedFor(c) {
		if places := a.placesIn(cited, c); len(places) > 0 {
			c.restOn(places[0])
			return
		}
	}
}

func (a *audit) isAsked(c *claim) bool {
	unworded := *c // the question may say "fall" of what the answer says rose
	unworded.wording = wording{}
	return len(a.placesIn(a.asked, &unworded)) > 0
}

// findElsewhere looks for a claim in all that was shown.
func (a *audit) findElsewhere(c *claim) {
	for _, p := range a.placesIn(a.shown, c) {
		isByChance := c.isCommon() && p.shared == 0 && len(a.anyCited.texts) > 0
		if !isByChance && a.adopt(c, p) {
			return
		}
	}
}

// adopt rests a claim on a place, if it may. Another passage of a document that it
// cites is cited too. Another document takes the model's word, since the sentence may
// be about the one that it cites. So does piped text, which may be the very thing in question.
func (a *audit) adopt(c *claim, p place) bool {
	cited := a.citedFor(c)
	citesNothing := len(a.anyCited.texts) == 0
	switch {
	case p.text.passage.Path == "", citesNothing && (!p.text.isPiped() || a.shown.isAllPiped()):
		c.restOn(p)
	case slices.ContainsFunc(cited, func(s *scope) bool { return slices.Contains(s.texts, p.text) }):
		c.restOn(p)
	case slices.ContainsFunc(cited, func(s *scope) bool { return s.hasDocument(p.text.document) }):
		c.restOn(p)
		a.addCitation(c)
	default:
		c.Reason = cmp.Or(c.Reason, "it stands in "+p.text.label()+", which is not cited for it")
	}
	return c.isSupported()
}

// A sentenceSource is a text that a sentence rests on.
type sentenceSource struct {
	sentence int
	text     *shownText
}

// addCitation cites a claim's place after the next citation of its sentence, or else after the claim.
func (a *audit) addCitation(c *claim) {
	own, text := a.citationsOf(c), c.place.text
	key := sentenceSource{a.sentences.index(c.End - 1), text}
	if a.added[key] {
		return
	}
	a.added[key] = true
	at, label := skip(a.reply, c.End, "*`"), " "+text.label()
	if i := slices.IndexFunc(own, func(cited citedAt) bool { return c.End <= cited.start }); i >= 0 {
		at, label = own[i].end, text.label()
	}
	a.edits = append(a.edits, insertion(at, label))
}

// placesIn returns where a scope supports a claim, first the place whose words are most like those around the claim.
func (a *audit) placesIn(s *scope, c *claim) (places []place) {
	if c.find == nil {
		places = a.figurePlaces(s, c)
	} else {
		for _, t := range s.texts {
			if span, ok := c.find(t); ok {
				places = append(places, place{text: t, Span: span})
			}
		}
	}
	if len(places) > 1 || len(places) == 1 && s == a.shown {
		wanted := a.keywordsAround(c.Start)
		for i, p := range places {
			places[i].shared = overlap(wanted, p.surroundings())
		}
		// The figures of one sentence have the same keywords, so their next words decide.
		wording := func(p place) int { return sharedAround(a.prose, c.Span, p.text.text, p.Span) }
		slices.SortStableFunc(places, func(x, y place) int { return cmp.Or(y.shared-x.shared, wording(y)-wording(x)) })
	}
	return places
}

// keywordsAround returns those of the sentence at a position, as far as they are near it.
func (a *audit) keywordsAround(at int) []string {
	start, end := a.sentences.around(at)
	return keywords(a.prose[max(start, at-nearby):min(end, at+nearby)])
}

// surroundings returns the keywords that say what stands at the place: those of its cell or its sentence.
func (p place) surroundings() []string {
	f := p.figure
	switch {
	case f == nil:
		return p.sentenceKeywords()
	case f.keywords != nil:
	case f.cell != nil:
		f.keywords = f.cell.keywords()
	default:
		f.keywords = p.sentenceKeywords()
	}
	return f.keywords
}

func (p place) sentenceKeywords() []string {
	const reach = 100
	before, after := lineBefore(p.text.text, p.Start), lineAfter(p.text.text, p.End)
	after, _, _ = strings.Cut(after[:min(len(after), reach)], ". ")
	return keywords(before[max(len(before)-reach, strings.LastIndex(before, ". "), 0):] + " " + after)
}

// figurePlaces returns the figures of a scope that agree with a claim in every
// way. One that agrees only in part gives the claim its reason.
func (a *audit) figurePlaces(s *scope, c *claim) (places []place) {
	var objectors []place
	for _, shown := range s.candidates(c.figure) {
		p := place{text: shown.text, Span: lang.Span{Start: shown.start, End: shown.end}, figure: shown}
		m, objection := a.compare(c, shown)
		if objection != "" && (!c.isCommon() || s != a.shown) && s != a.asked {
			c.Reason, objectors = cmp.Or(c.Reason, objection), append(objectors, p)
		}
		if m == nil {
			continue
		}
		p.match = *m
		if d := a.doubtOf(c, p); d == nil {
			places = append(places, p)
		} else if c.doubt == nil {
			c.doubt, c.Reason = d, d.String()
		}
	}
	if c.doubt != nil && !c.isCommon() {
		places = slices.DeleteFunc(places, func(p place) bool { return !c.doubt.isSettledBy(p) })
	}
	places = a.withoutOutweighed(c, places, objectors)
	for _, p := range places {
		if p.figure.cell != nil {
			a.quotedCells[p.figure.cell] = true
		}
	}
	return places
}

// withoutOutweighed drops the places that agree with a claim by chance: those whose words fit
// it less than the words of a figure that contradicts it, or no better if they lack its unit.
func (a *audit) withoutOutweighed(c *claim, places, objectors []place) []place {
	if len(objectors) == 0 || len(places) == 0 || c.inEquation {
		return places
	}
	wanted, best := a.keywordsAround(c.Start), 0
	if len(c.wording.keywords) > 0 {
		wanted = c.wording.keywords
	}
	for _, p := range objectors {
		best = max(best, overlap(wanted, p.surroundings()))
	}
	return slices.DeleteFunc(places, func(p place) bool {
		shared := overlap(wanted, p.surroundings())
		lacksUnit := p.figure.cell == nil && p.figure.isBare() && !c.isBare()
		return shared < best || shared == best && lacksUnit
	})
}
