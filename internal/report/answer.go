package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/lang"
)

// Answers are one answer, or those of a conversation or a batch in order.
type Answers []ask.Answer

func (all Answers) paths() (paths []string) {
	for _, a := range all {
		paths = append(paths, pathsIn(a.Outcome)...)
	}
	return paths
}

func pathsIn(o agent.Outcome) (paths []string) {
	citations := slices.Clone(o.Citations)
	for _, f := range o.Findings {
		citations = append(citations, f.Citations...)
	}
	for _, c := range citations {
		if c.Verified {
			paths = append(append(paths, c.Path), c.Joined...)
		}
	}
	return paths
}

func (all Answers) draw(p *page) (title string, body []*html.Node) {
	title = "Answers"
	for i, a := range all {
		kind := "Question"
		if len(all) > 1 {
			kind = fmt.Sprintf("Question %d of %d", i+1, len(all))
		}
		if i == 0 {
			title = p.said(a.Question)
		}
		d := p.newDrawing(a)
		result := el("div.result", notice(p.shortfall(a.Outcome)), p.unreadNotice(unreadIn(Row{Answer: a})))
		if a.Usable() && a.NotFound {
			add(result, notice("No answer was found in the documents."))
		}
		layout := "section.beside"
		switch {
		case !a.Usable():
		case isOffline(a):
			layout = "section.listing"
			add(result, el("p.faint", text("No model wrote this: these are the passages that match the question best.")))
		case a.Structured:
			add(result, d.valueTable())
		default:
			add(result, d.prose())
		}
		add(result, p.legend())
		body = append(body, el(layout, heading(kind, p.said(a.Question)), result, evidence("Sources", d.cards)))
	}
	return title, body
}

func isOffline(a ask.Answer) bool { return a.Model == "" }

// said cleans the words of the user or the model, which may name a document by its whole path.
func (p *page) said(words string) string { return p.clean(p.names.inText.Replace(words)) }

// A drawing is one answer while it is drawn.
type drawing struct {
	*page
	answer ask.Answer
	cards  []card
	// cardOf has the card of each verified citation, by its index.
	cardOf map[int]card
}

// newDrawing makes a card for each of an answer's sources: a number of its text, or a value of its JSON.
func (p *page) newDrawing(a ask.Answer) *drawing {
	p.credit(a.Model)
	d := &drawing{page: p, answer: a, cardOf: map[int]card{}}
	if !a.Usable() {
		return d
	}
	unnumbered := 0
	for _, c := range a.Citations {
		unnumbered = max(unnumbered, c.Number)
	}
	for first, c := range a.Citations {
		if _, done := d.cardOf[first]; done || !c.Verified {
			continue
		}
		label := strconv.Itoa(c.Number)
		if c.Number == 0 {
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

// quotationOf finds the words that matter in the answer's citation of that index.
func (d *drawing) quotationOf(index int) quotation {
	const nearBytes = 240
	a := d.answer
	q := quotation{Citation: a.Citations[index]}
	for _, m := range a.Marks {
		if m.Citation == index+1 && m.From < m.To {
			q.exact = append(q.exact, lang.Span{Start: m.From, End: m.To})
		}
	}
	switch {
	case q.Quote != "" && q.exact == nil:
		q.exact = findWords(q.Text, q.Quote)
	case isOffline(a):
		q.near.Start, q.near.End = q.KeyWords(q.Text, a.Question, nearBytes)
	case q.exact == nil || !a.Structured && q.SQL == "" && !strings.Contains(q.Text, "|"): // in a table, a stretch of words would cross cells
		q.near.Start, q.near.End = q.KeyWords(q.Text, a.Answer, nearBytes)
	}
	return q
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
	for _, m := range cite.MentionsIn(a.Answer, a.Citations) {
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
		if !ok || m.End <= within.Start || m.Start >= within.End {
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
		case strings.HasPrefix(rest, "[unverified: "):
			place.End, words = at+strings.Index(rest, "]")+1, "unverified source"
		default:
			continue
		}
		warning := annotation{Span: place}
		if !slices.ContainsFunc(d.answer.Findings, func(f agent.Finding) bool {
			return f.End == at && f.Verdict != agent.Supported && words == "unsupported"
		}) {
			warning.after = []*html.Node{text(" "), el("span.badge.unsupported", text(words))}
		}
		annotations = append(annotations, warning)
	}
	return annotations
}
