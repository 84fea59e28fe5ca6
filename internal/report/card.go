package report

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/passage"
	"docagent/internal/ui"
)

// A card is the evidence for one source, value or claim. A link opens it beside the text.
type card struct {
	*html.Node
	// note numbers it among all cards, and label is what a link to it shows.
	note, label string
}

func (p *page) newCard(label string, contents ...*html.Node) card {
	p.cards++
	note := strconv.Itoa(p.cards)
	return card{set(el("article.card", contents...), "data-note", note), note, label}
}

// link makes an anchor open a card. It leads to a link of its own within the card, which
// takes the focus and leads back, so that the keyboard needs no script to keep its place.
func (p *page) link(anchor *html.Node, to card) *html.Node {
	p.links++
	here, there := "at"+strconv.Itoa(p.links), "see"+strconv.Itoa(p.links)
	to.InsertBefore(set(el("a.close.html-only", text("Close")), "id", there, "href", "#"+here), to.FirstChild)
	return set(anchor, "id", here, "href", "#"+there, "data-note", to.note)
}

// chip is the number of a source, as a link to its card.
func (p *page) chip(to card) *html.Node {
	return set(p.link(el("a.cite", text(to.label)), to), "aria-label", "source "+to.label)
}

// evidence returns the cards under a heading, or nil if there are none.
func evidence(title string, cards []card) *html.Node {
	if len(cards) == 0 {
		return nil
	}
	aside := el("aside", el("h2.html-only", text(title)))
	for _, c := range cards {
		add(aside, c.Node)
	}
	return aside
}

// findingCard shows a claim's verdict and the words that it rests on. against names the one document that was checked, if any.
func (p *page) findingCard(f agent.Finding, run agent.Outcome, folder, against string) card {
	c := p.newCard("", el("p.verdict", verdictSign(f.Verdict).badge("span")), el("p.claimed.html-only", text(p.claim(f.Text))))
	if against != "" && f.Citations == nil {
		add(c.Node, el("p.place", el("strong", text(p.name(against)))))
	}
	switch {
	case f.Verdict == agent.Unchecked && run.Stop != agent.Answered && !run.Usable():
		add(c.Node, el("p.faint", text(p.shortfall(run))))
	case f.Reason != "":
		add(c.Node, el("p.faint", text(p.remark(f.Reason))))
	case f.Verdict == agent.NotFound:
		add(c.Node, el("p.faint", text("The passages that were searched do not say this.")))
	}
	for _, cited := range quotationsOf(f.Citations) {
		add(c.Node, p.quotation(cited, folder, "")...)
	}
	return c
}

// claim gives a claim's words without their Markdown.
func (p *page) claim(words string) string { return ui.PlainText(p.said(words)) }

// quotation draws a citation: its place, the picture of its lines and its text.
func (p *page) quotation(q quotation, folder, label string) []*html.Node {
	if q.SQL != "" {
		return []*html.Node{p.place(q.Citation, label), el("pre", text(p.said(q.SQL))), p.passage(q, original{})}
	}
	o := p.originalOf(q.Citation, folder)
	if q.Picture { // which may be a whole page, and would push the words out of sight
		return []*html.Node{p.place(q.Citation, label), p.passage(q, o), p.frameFor(q, o.path)}
	}
	return []*html.Node{p.place(q.Citation, label), p.frameFor(q, o.path), p.passage(q, o)}
}

func (p *page) place(c cite.Citation, label string) *html.Node {
	files := []string{p.name(c.Path)}
	for _, joined := range c.Joined {
		files = append(files, p.name(joined))
	}
	name := el("strong", text(strings.Join(files, " and ")))
	if passage.IsURL(c.URL) {
		name = set(el("a", name), "href", p.name(c.URL), "rel", "noreferrer")
	}
	var details []string
	if c.Page > 0 {
		details = append(details, fmt.Sprint("page ", c.Page))
	}
	switch {
	case c.SQL != "":
		details = append(details, "the result of a query")
	case c.Source == passage.ToolOutput:
		details = append(details, "the result of a tool")
	case c.Picture:
		details = append(details, "what a model saw in a picture")
	case c.Page == 0: // a page says more to someone who has only the document
		details = append(details, lineRange(c.StartLine, c.EndLine))
	}
	if c.OCR {
		details = append(details, "recognised in a scan, so it may have mistakes")
	}
	place := el("p.place")
	if label != "" {
		add(place, el("span.cite.html-only", text(label)))
	}
	return add(place, name, text(" "), el("span.faint", text(strings.Join(details, ", "))))
}

func lineRange(from, to int) string {
	if from == to {
		return fmt.Sprint("line\u00a0", from)
	}
	return fmt.Sprintf("lines\u00a0%d–%d", from, to)
}
