package report

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/words"
)

// A Row is what one document gave by itself.
type Row struct {
	Path string
	ask.Answer
}

func pathsOfRows(rows []Row) (paths []string) {
	for _, row := range rows {
		paths = append(append(paths, row.Path), pathsIn(row.Outcome)...)
	}
	return paths
}

// Each is one question that was put to each document.
type Each struct {
	Question string
	// Columns are the keys of a JSON answer. With none, the answer is one cell.
	Columns []string
	Rows    []Row
	// Unasked are the documents that a run which stopped early did not reach.
	Unasked []string
}

func (e Each) paths() []string { return append(pathsOfRows(e.Rows), e.Unasked...) }

func (e Each) draw(p *page) (title string, body []*html.Node) {
	columns := []string{"Answer"}
	if e.Columns != nil {
		columns = nil
		for _, column := range e.Columns {
			columns = append(columns, p.clean(column))
		}
	}
	var cards []card
	var faults, unread []string
	rows := el("tbody")
	for _, row := range e.Rows {
		d := p.newDrawing(row.Answer, true)
		name := set(el("th", text(p.name(row.Path))), "scope", "row")
		if shortfall := p.shortfall(row.Outcome); shortfall != "" {
			faults = append(faults, p.name(row.Path)+" — "+shortfall)
			kind, _, _ := strings.Cut(strings.ToLower(shortfall), ":")
			add(name, text(" "), el("span.badge.partly", text(strings.TrimSuffix(kind, "."))))
		}
		cells := el("tr", name)
		for i, column := range columns {
			add(cells, set(el("td", e.cell(d, i)...), "data-column", column))
		}
		add(rows, cells)
		cards, unread = append(cards, d.cards...), append(unread, unreadIn(row)...)
	}
	result := el("div.result", p.scopeNotice(), p.unaskedNotice(e.Unasked))
	if faults != nil {
		add(result, notice(words.Count(len(faults), "document")+" gave no complete answer:", faults...))
	}
	add(result, p.unreadNotice(unread), scrolling(el("table.grid", headRow(append([]string{"Document"}, columns...)...), rows)), p.legend())
	title = p.said(e.Question)
	kind := "Asked of " + words.Count(len(e.Rows), "document")
	return title, []*html.Node{el("section.wide", heading(kind, title), result, evidence("Quotations", cards))}
}

func (e Each) cell(d *drawing, column int) (contents []*html.Node) {
	a := d.answer
	switch {
	case !a.Usable():
		return []*html.Node{el("span.faint", text("—"))}
	case isOffline(a):
		for _, source := range d.cards {
			contents = append(contents, d.chip(source))
		}
		return append(contents, el("span.faint", text(" the passages that match best")))
	case !a.Structured && a.NotFound:
		return []*html.Node{el("span.badge.unchecked", text("not found")), text(" "), d.prose()}
	case !a.Structured:
		return []*html.Node{d.prose()}
	}
	key := ""
	if e.Columns != nil {
		key = e.Columns[column]
	}
	for _, v := range cite.ValuesOf(a.Answer) {
		inner, ok := strings.CutPrefix(v.Field, key)
		if !ok || key != "" && inner != "" && !strings.ContainsAny(inner[:1], ".[") || v.Field != key && slices.Contains(e.Columns, v.Field) {
			continue
		}
		line := el("p")
		if inner != "" && !strings.HasSuffix(inner, "]") { // the items of a list need no names
			add(line, el("span.faint", text(d.clean(strings.TrimPrefix(inner, "."))+": ")))
		}
		contents = append(contents, add(line, d.value(v)))
	}
	return contents
}

func (p *page) unaskedNotice(paths []string) *html.Node {
	if len(paths) == 0 {
		return nil
	}
	var items []string
	for _, path := range paths {
		items = append(items, p.name(path))
	}
	return notice("The run stopped early, so it did not read "+words.Count(len(paths), "document")+":", firstFew(items)...)
}
