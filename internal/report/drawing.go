package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/lang"
)

// A drawing is one answer while it is drawn.
type drawing struct {
	*page
	answer   ask.Answer
	mentions []cite.Mention
	cards    []card
	// cardOf has the card of each verified citation, by its index.
	cardOf map[int]card
}

// newDrawing makes a card for each of an answer's sources: a number of its text, or a value of its JSON.
// If countsOn is set, their labels go on from those of the answers before.
func (p *page) newDrawing(a ask.Answer, countsOn bool) *drawing {
	p.credit(a.Model)
	d := &drawing{page: p, answer: a, cardOf: map[int]card{}}
	if !a.Usable() {
		return d
	}
	d.mentions = cite.MentionsIn(a.Answer, a.Citations)
	unnumbered := 0
	for _, c := range a.Citations {
		unnumbered = max(unnumbered, c.Number)
	}
	for first, c := range a.Citations {
		if _, done := d.cardOf[first]; done || !c.Verified {
			continue
		}
		label := strconv.Itoa(c.Number)
		if countsOn {
			label = strconv.Itoa(p.cards + 1)
		} else if c.Number == 0 {
			unnumbered++
			label = strconv.Itoa(unnumbered)
		}
		source := p.newCard(label)
		var quotations []quotation
		for i, other := range a.Citations {
			if i == first || other.Verified && other.Number == c.Number && other.Field == c.Field && (c.Number > 0 || c.Field != "") {
				d.cardOf[i], quotations = source, withQuotation(quotations, d.quotationOf(i))
			}
		}
		if c.Field != "" {
			add(source.Node, el("p.claimed.html-only", text(p.clean(c.Field))))
		}
		for _, q := range quotations {
			add(source.Node, p.quotation(q, a.Folder, label)...)
		}
		d.cards = append(d.cards, source)
	}
	return d
}

// quotationOf finds the words that matter in the answer's citation of that index: those
// that the check found, and for a sentence in which it found none, those most like it.
func (d *drawing) quotationOf(index int) quotation {
	a := d.answer
	q := quotation{Citation: a.Citations[index]}
	marks := slices.DeleteFunc(slices.Clone(a.Marks), func(m cite.Mark) bool { return m.Citation != index+1 || m.From >= m.To || d.provesLittle(m) })
	for _, m := range marks {
		q.exact = append(q.exact, lang.Span{Start: m.From, End: m.To})
	}
	switch {
	case q.Quote != "" && q.exact == nil:
		q.exact = findWords(q.Text, q.Quote)
	case isOffline(a):
		q.near = q.closestTo(a.Question, 1)
	case !a.Structured:
		start := 0
		for _, mention := range d.mentions {
			said := d.sentenceBefore(mention.Start, start)
			isFound := slices.ContainsFunc(marks, func(m cite.Mark) bool { return said.Start <= m.Start && m.Start < said.End })
			if slices.Contains(mention.Cited, index) && !isFound {
				const beyondChance = 2
				q.near = append(q.near, q.closestTo(a.Answer[said.Start:said.End], beyondChance)...)
			}
			if !strings.HasPrefix(a.Answer[mention.End:], "[") { // [1][2] cite the same words
				start = mention.End
			}
		}
	}
	return q
}

// sentenceBefore returns the last sentence of the answer between two places.
func (d *drawing) sentenceBefore(end, earliest int) lang.Span {
	last := lang.Span{Start: earliest, End: end}
	for sentence := range lang.Sentences(d.answer.Answer[earliest:end]) {
		if strings.ContainsFunc(d.answer.Answer[earliest+sentence.Start:end], unicode.IsLetter) {
			last.Start = earliest + sentence.Start
		}
	}
	return last
}

// provesLittle is true of a checked word such as "two", which most passages have, about anything.
func (d *drawing) provesLittle(m cite.Mark) bool {
	if m.Verdict != cite.Checked || d.answer.Structured || m.Start < 0 || m.End < m.Start || m.End > len(d.answer.Answer) {
		return false
	}
	const dozen = 12
	count := lang.Cardinal(strings.ToLower(d.answer.Answer[m.Start:m.End]))
	return 0 < count && count <= dozen
}

// prose draws an answer in words, with a link for each citation and each verdict.
func (d *drawing) prose() *html.Node {
	a := d.answer
	var annotations []annotation
	for _, f := range a.Findings {
		verdict := d.findingCard(f, a.Outcome, a.Folder, "")
		d.cards = append(d.cards, verdict)
		badge := d.link(verdictSign(f.Verdict).badge("a"), verdict)
		annotations = append(annotations, annotation{Span: lang.Span{Start: f.End, End: f.End}, after: []*html.Node{text(" "), badge}})
	}
	for _, m := range d.mentions {
		// A source's number keeps to the word before it.
		mention := annotation{Span: lang.Span{Start: len(strings.TrimRight(a.Answer[:m.Start], " ")), End: m.End}}
		linked := map[string]bool{}
		for _, i := range m.Cited {
			if source := d.cardOf[i]; !linked[source.note] {
				mention.after, linked[source.note] = append(mention.after, d.chip(source)), true
			}
		}
		annotations = append(annotations, mention)
	}
	annotations = append(annotations, d.figures(lang.Span{End: len(a.Answer)})...)
	annotations = append(annotations, d.warnings()...)
	return prose{annotated: annotate(a.Answer, annotations, d.said), lineBreak: "\n"}.node()
}

// figures annotates the checked words within a part of the answer, counting from the part's start.
func (d *drawing) figures(within lang.Span) (annotations []annotation) {
	for _, m := range d.answer.Marks {
		source, isCited := d.cardOf[m.Citation-1]
		s, ok := figureSign(m.Verdict, isCited && d.answer.Citations[m.Citation-1].Picture)
		if !ok || d.provesLittle(m) || m.End <= within.Start || m.Start >= within.End {
			continue
		}
		title := strings.TrimSuffix(s.meaning+": "+d.remark(m.Reason), ": ")
		annotations = append(annotations, annotation{
			Span:  lang.Span{Start: max(m.Start, within.Start) - within.Start, End: min(m.End, within.End) - within.Start},
			after: []*html.Node{d.use(s)},
			wrap: func(words *html.Node) *html.Node {
				figure := set(el("span.figure."+s.class, words), "title", title)
				if isCited { // the keyboard has the source's number
					figure.Data = "a"
					set(d.link(figure, source), "tabindex", "-1")
				}
				return figure
			},
		})
	}
	return annotations
}

// warnings makes badges of the words by which the check marks a fault in an answer's text.
func (d *drawing) warnings() (annotations []annotation) {
	answer := d.answer.Answer
	for at := range len(answer) {
		place, words := lang.Span{Start: at}, ""
		switch rest := answer[at:]; {
		case strings.HasPrefix(rest, cite.UnsupportedMark):
			place.End, words = at+len(cite.UnsupportedMark), "unsupported"
		case strings.HasPrefix(rest, cite.UnverifiedPrefix):
			place, words = lang.Span{Start: len(strings.TrimRight(answer[:at], " ")), End: at + strings.Index(rest, "]") + 1}, "unverified source"
		default:
			continue
		}
		warning := annotation{Span: place}
		hasVerdict := slices.ContainsFunc(d.answer.Findings, func(f agent.Finding) bool { return f.End == at && f.Verdict != agent.Supported })
		if words != "unsupported" || !hasVerdict {
			warning.after = []*html.Node{text(" "), el("span.badge.unsupported", text(words))}
		}
		annotations = append(annotations, warning)
	}
	return annotations
}
