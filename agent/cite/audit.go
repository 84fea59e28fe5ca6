package cite

import (
	"cmp"
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/lang"
)

// An audit checks the claims of one text.
type audit struct {
	// prose is the reply without what holds no claims.
	reply, prose string
	sentences    sentences
	question     string

	record *Shown
	// asked is the user's own words, and shown all else that the model read.
	asked, shown *scope
	// cited holds the verified citations by their sentence, and anyCited all that they point to.
	cited    map[int][]citedAt
	anyCited *scope

	// claims are in order. figures are those that are figures, with the figures inside quotations.
	claims, figures []*claim
	// statedScales are those that the text gives its bare figures, as with "in millions",
	// askedScales those that the user does, and usedScales those of the text's other figures.
	statedScales, askedScales, usedScales []float64
	// amounts counts the figures that are no years.
	amounts int
	// quotedCells are the cells that some claim states rightly.
	quotedCells map[*cell]bool

	// edits are to be made in the reply, and added has the citations among them.
	edits []edit
	added map[sentenceSource]bool
}

// A citedAt is one verified citation, and where its brackets stand in the reply.
type citedAt struct {
	marker
	text *shownText
}

func (s *Shown) newAudit(prose string) *audit {
	a := &audit{
		record: s, prose: prose, sentences: sentencesOf(prose),
		asked: &scope{texts: notesAsTexts(s.asked)}, shown: &scope{texts: s.texts()}, anyCited: &scope{},
		cited: map[int][]citedAt{}, added: map[sentenceSource]bool{}, quotedCells: map[*cell]bool{},
	}
	if len(s.asked) > 0 {
		a.question = s.asked[0]
	}
	for _, t := range a.asked.texts {
		a.askedScales = append(a.askedScales, t.parsed().scales...)
	}
	return a
}

// CheckText checks the figures, dates and quotations of a text that cites nothing,
// such as a sentence of a draft, against some passages.
func CheckText(text string, passages []display.Excerpt) []Claim {
	var s Shown
	for i, p := range passages {
		s.Add(i+1, p)
	}
	a := s.newAudit(proseOf(text, findMarkers(text)))
	a.anyCited = a.shown
	for _, t := range a.shown.texts {
		t.number = 0 // so that a reason names the place, since the reader sees no numbers
	}
	a.findClaims(true)
	a.support()
	return a.results()
}

// auditReply checks the claims of a model's reply, each against what its sentence cites.
func (s *Shown) auditReply(reply string, notFound bool) *audit {
	var citations []marker
	var references [][]resolved
	for _, m := range findMarkers(reply) {
		cited, isCitation := s.resolve(m, reply[m.start:m.end])
		if !isCitation {
			cited = nil
		}
		if isCitation || len(s.hosted) > 0 {
			citations, references = append(citations, m), append(references, cited)
		}
	}
	a := s.newAudit(proseOf(reply, citations)[:s.beforeOwnList(reply, citations)])
	a.reply = reply
	a.readCitations(citations, references)
	// A reply that found nothing names the words and the period that it looked for.
	a.findClaims(!notFound)
	var partialCounts []*claim
	for _, f := range a.figures {
		// The model's word is enough for its own count, though not against its own arithmetic.
		after := lineAfter(a.prose, f.end)
		switch {
		case !isDeclaredOwn(after):
		case isDeclaredCount(after) && !s.sawAll(a.counted(f)):
			partialCounts = append(partialCounts, f)
		default:
			f.accept(Declared)
		}
	}
	a.support()
	for _, f := range partialCounts {
		// The same digits in a row or a date are chance, since the model says that it did not read them.
		// A long figure from the question is not the count, though it stands before the words.
		if f.Verdict == Checked && f.Ground.Passage.SQL == "" && (f.isCommon() || !a.isAsked(f)) {
			f.Verdict, f.Ground, f.place = Unsupported, Ground{}, place{}
		}
		if !f.isSupported() {
			f.Reason = cmp.Or(f.Reason, "only a part of the section, list or table that it counts was shown")
		}
	}
	a.markUnsupported()
	return a
}

func (a *audit) readCitations(markers []marker, references [][]resolved) {
	type lines struct {
		passageKey
		text string
	}
	texts := map[lines]*shownText{}
	for i, m := range markers {
		for _, r := range references[i] {
			if !r.shown {
				continue
			}
			key := lines{keyOf(r.lines), r.lines.Text}
			if texts[key] == nil {
				texts[key] = a.textOf(r)
				a.anyCited.texts = append(a.anyCited.texts, texts[key])
			}
			sentence := a.sentences.index(m.start)
			if m.start >= len(a.prose) { // in a closing list of sources
				sentence = len(a.sentences)
			}
			a.cited[sentence] = append(a.cited[sentence], citedAt{m, texts[key]})
		}
	}
}

// textOf returns the cited lines, with what was shown around their passage.
func (a *audit) textOf(r resolved) *shownText {
	lines := r.lines
	var whole *shownText
	for _, t := range a.shown.texts {
		p := &t.passage
		if p.Path != lines.Path || p.Source != lines.Source || p.Picture != lines.Picture || lines.StartLine < p.StartLine || p.EndLine < lines.StartLine {
			continue
		}
		if p.Text == lines.Text {
			return t
		}
		whole = t
	}
	if whole == nil {
		return newShownText(r.number, display.Excerpt{Passage: lines})
	}
	lines.Date, lines.Sender = whole.passage.Date, whole.passage.Sender
	lines.Heading, lines.Parents, lines.Header = whole.passage.Heading, whole.passage.Parents, whole.headerAbove(lines.StartLine)
	part := newShownText(r.number, display.Excerpt{Passage: lines})
	part.document = whole.document
	return part
}

// findClaims takes quotations, dates and years for claims only if claimsAll is set.
func (a *audit) findClaims(claimsAll bool) {
	taken := make([]bool, len(a.prose))
	take := func(span lang.Span) bool {
		if slices.Contains(taken[span.Start:span.End], true) {
			return false
		}
		for i := span.Start; i < span.End; i++ {
			taken[i] = true
		}
		return true
	}
	if claimsAll {
		a.claims = findQuotations(a.prose)
	}
	quotations := a.claims
	for _, q := range quotations {
		take(q.Span)
	}
	for _, c := range findDatesAndTimes(a.prose) {
		if take(c.Span) && claimsAll {
			a.claims = append(a.claims, c)
		}
	}
	written := findFigures(a.prose)
	a.statedScales = written.scales
	for _, f := range written.figures {
		if !isClaim(a.prose, f) || !claimsAll && f.isYear() {
			continue
		}
		for len(quotations) > 0 && quotations[0].End <= f.start {
			quotations = quotations[1:]
		}
		c := newFigureClaim(f)
		switch {
		case len(quotations) > 0 && quotations[0].Start <= f.start:
			c.quotedIn = quotations[0] // it can still be an operand
		case take(c.Span):
			a.claims = append(a.claims, c)
		default:
			continue
		}
		a.addFigure(c)
	}
	slices.SortFunc(a.claims, func(x, y *claim) int { return x.Start - y.Start })
}

func (a *audit) addFigure(c *claim) {
	a.figures = append(a.figures, c)
	if !c.isYear() {
		a.amounts++
	}
	if c.scales != nil && !slices.Contains(a.usedScales, c.scales[0]) {
		a.usedScales = append(a.usedScales, c.scales[0])
	}
}

func (a *audit) markUnsupported() {
	for _, c := range a.claims {
		if c.isSupported() {
			continue
		}
		mark := insertion(skip(a.reply, c.End, "`"), UnsupportedMark)
		if strings.ContainsRune("[(", runeAt(a.reply, mark.Start)) { // or it would read as a link
			mark.text += " "
		}
		a.edits = append(a.edits, mark)
	}
}

func (a *audit) results() (claims []Claim) {
	for _, c := range a.claims {
		claims = append(claims, c.Claim)
	}
	return claims
}
