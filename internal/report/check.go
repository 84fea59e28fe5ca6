package report

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/internal/lang"
	"docagent/internal/words"
	"docagent/localtools/claims"
)

// A Check is a text whose claims were judged.
type Check struct {
	Name string
	// Draft is empty for a past run, whose log has only the claims.
	Draft claims.Draft
	// Rows has one without a path if the text was checked against all sources at once, and else one for each document.
	Rows []Row
	// Unasked are the documents that a run which stopped early did not reach.
	Unasked []string
}

func (c Check) paths() []string {
	return slices.Concat(pathsOfRows(c.Rows), c.Unasked, []string{c.Name})
}

func (c Check) draw(p *page) (title string, body []*html.Node) {
	rows := slices.DeleteFunc(slices.Clone(c.Rows), func(row Row) bool { return row.Findings == nil && row.Stop == "" }) // a copy of the text
	result := el("div.result", p.scopeNotice(), p.unaskedNotice(c.Unasked))
	var unread []string
	for _, part := range c.Draft.Unread {
		unread = append(unread, c.Name+": "+part)
	}
	// The cards are listed by verdict, so that the problems come first.
	byVerdict := map[sign][]card{}
	cards := make([][]card, len(rows))
	for i, row := range rows {
		p.credit(row.Model)
		unread = append(unread, unreadIn(row)...)
		if shortfall := p.shortfall(row.Outcome); shortfall != "" {
			add(result, notice(strings.TrimPrefix(p.name(row.Path)+" — "+shortfall, " — ")))
		}
		for _, f := range row.Findings {
			verdict, s := p.findingCard(f, row.Outcome, row.Folder, row.Path), verdictSign(f.Verdict)
			cards[i], byVerdict[s] = append(cards[i], verdict), append(byVerdict[s], verdict)
		}
	}
	add(result, p.unreadNotice(unread))
	tally := el("p.tally")
	var listed []card
	for _, s := range verdictSigns() {
		if count := len(byVerdict[s]); count > 0 {
			add(tally, el("span.badge."+s.class, text(fmt.Sprintf("%s %d %s", s.symbol, count, s.meaning))), text(" "))
			listed = append(listed, byVerdict[s]...)
		}
	}
	layout, kind := "section.beside", "Checked against its sources"
	if len(rows) == 1 && rows[0].Path == "" {
		add(result, c.markedDraft(p, rows[0].Findings, cards[0]))
	} else {
		layout, kind = "section.wide", "Checked against each of "+words.Count(len(rows), "document")
		add(result, verdictTable(p, rows, cards))
	}
	title = p.name(c.Name)
	return title, []*html.Node{el(layout, heading(kind, title, tally), result, evidence("Evidence", listed))}
}

// markedDraft draws the text with each claim as a link to its card.
func (c Check) markedDraft(p *page, findings []agent.Finding, cards []card) *html.Node {
	draft := c.Draft.Text
	if draft == "" {
		draft, findings = draftOf(findings)
	}
	var annotations []annotation
	for i, f := range findings {
		s := verdictSign(f.Verdict)
		badge := p.link(s.badge("a"), cards[i])
		if f.Verdict == agent.Supported { // most are, and should not interrupt the reading
			badge.FirstChild.Data = s.symbol
			set(badge, "aria-label", s.meaning, "title", s.meaning)
		}
		annotations = append(annotations, annotation{
			Span:  lang.Span{Start: f.Start, End: f.End},
			after: []*html.Node{text("\u00a0"), badge},
			wrap: func(words *html.Node) *html.Node { // the keyboard has the badge
				return set(p.link(el("a.claim."+s.class, words), cards[i]), "tabindex", "-1")
			},
		})
	}
	return prose{annotated: annotate(draft, annotations, p.clean), lineBreak: " ", hasBareRows: hasBareRows(c.Name)}.node()
}

// draftOf makes up for a text that is not known by one with a paragraph for each claim, and places the findings in it.
func draftOf(findings []agent.Finding) (string, []agent.Finding) {
	var all strings.Builder
	findings = slices.Clone(findings)
	for i, f := range findings {
		findings[i].Start, findings[i].End = all.Len(), all.Len()+len(f.Text)
		all.WriteString(f.Text + "\n\n")
	}
	return all.String(), findings
}

// verdictTable sets the claims against the documents, with the fewer of them as the columns.
func verdictTable(p *page, rows []Row, cards [][]card) *html.Node {
	var documents, texts []string
	for _, row := range rows {
		documents = append(documents, p.name(row.Path))
		for _, f := range row.Findings[min(len(texts), len(row.Findings)):] {
			texts = append(texts, p.claim(f.Text))
		}
	}
	cell := func(document, claim int) *html.Node {
		if claim >= len(cards[document]) {
			return verdictSign(agent.Unchecked).badge("span")
		}
		return p.link(verdictSign(rows[document].Findings[claim].Verdict).badge("a"), cards[document][claim])
	}
	corner, down, across, cellAt := "Document", documents, texts, cell
	if len(documents) <= len(texts) {
		corner, down, across = "Claim", texts, documents
		cellAt = func(claim, document int) *html.Node { return cell(document, claim) }
	}
	body := el("tbody")
	for i, name := range down {
		row := el("tr", set(el("th", text(name)), "scope", "row"))
		for j, column := range across {
			add(row, set(el("td", cellAt(i, j)), "data-column", column))
		}
		add(body, row)
	}
	return scrolling(el("table.grid", headRow(append([]string{corner}, across...)...), body))
}
