package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent/cite"
	"docagent/internal/lang"
)

func (d *drawing) valueTable() *html.Node {
	rows := el("tbody")
	for _, v := range cite.ValuesOf(d.answer.Answer) {
		add(rows, el("tr", set(el("th", text(cmp.Or(d.clean(v.Field), "answer"))), "scope", "row"), el("td", d.value(v))))
	}
	return scrolling(el("table.values", headRow("Field", "Value"), rows))
}

// value draws a value with its signs, and a link to its source.
func (d *drawing) value(v cite.Value) *html.Node {
	if v.IsNull {
		return el("span.faint", text("not found"))
	}
	a := d.answer
	figures := d.figures(v.Span)
	if a.Answer[v.Start:v.End] != v.Text { // their places are not known, so their signs follow the value
		for i := range figures {
			figures[i].Span = lang.Span{Start: len(v.Text), End: len(v.Text)}
		}
	}
	words := annotate(v.Text, figures, d.said).plain(el("span.value"))
	if i := slices.IndexFunc(a.Citations, func(c cite.Citation) bool { return c.Verified && c.Field == v.Field }); i >= 0 {
		add(words, d.chip(d.cardOf[i]))
	} else if figures == nil && !d.isUnsupported(v) {
		add(words, text(" "), el("span.badge.unchecked", text("no source")))
	}
	if d.isUnsupported(v) {
		add(words, text(" "), el("span.badge.unsupported", text("unsupported")))
	}
	return words
}

func (d *drawing) isUnsupported(v cite.Value) bool {
	a := d.answer
	name, _ := json.Marshal(v.Field) // a string always encodes
	return slices.ContainsFunc(a.Marks, func(m cite.Mark) bool { return m.Verdict == cite.Unsupported && m.Start < v.End && v.Start < m.End }) ||
		slices.ContainsFunc(a.Unsupported, func(fault string) bool {
			// A field without a quotation is listed with its name, and older logs have no marks.
			return strings.HasPrefix(fault, string(name)+":") || a.Marks == nil && strings.Contains(v.Text, fault)
		})
}
