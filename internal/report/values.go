package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent/cite"
	"docagent/internal/lang"
)

// A value is a string, a number, a truth value or a null of a JSON answer.
type value struct {
	// field is its path, as a citation names it.
	field, text string
	isNull      bool
	// Span is its place in the answer. Escapes make it longer than the text.
	lang.Span
}

// valuesOf returns the values of a JSON answer in order. An empty list or object counts as a null.
func valuesOf(answer string) (values []value) {
	decoder := json.NewDecoder(strings.NewReader(answer))
	decoder.UseNumber()
	var read func(field string) bool
	read = func(field string) bool {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		opening, isGroup := token.(json.Delim)
		if !isGroup || !decoder.More() {
			end := int(decoder.InputOffset())
			v := value{field, fmt.Sprint(token), token == nil || isGroup, lang.Span{Start: end - len(strings.TrimLeft(answer[before:end], ",: \t\r\n")), End: end}}
			if _, isString := token.(string); isString {
				v.Span = lang.Span{Start: v.Start + 1, End: v.End - 1}
			}
			values = append(values, v)
		}
		if !isGroup {
			return true
		}
		for i := 0; decoder.More(); i++ {
			inner := fmt.Sprintf("%s[%d]", field, i)
			if opening == '{' {
				key, _ := decoder.Token() // the value meets any error again
				inner = strings.TrimPrefix(fmt.Sprint(field, ".", key), ".")
			}
			if !read(inner) {
				return false
			}
		}
		_, err = decoder.Token() // the closing bracket
		return err == nil
	}
	read("")
	return values
}

func (d *drawing) valueTable() *html.Node {
	rows := el("tbody")
	for _, v := range valuesOf(d.answer.Answer) {
		add(rows, el("tr", set(el("th", text(cmp.Or(d.clean(v.field), "answer"))), "scope", "row"), el("td", d.value(v))))
	}
	return scrolling(el("table.values", headRow("Field", "Value"), rows))
}

// value draws a value with its signs, and a link to its source.
func (d *drawing) value(v value) *html.Node {
	if v.isNull {
		return el("span.faint", text("not found"))
	}
	a := d.answer
	figures := d.figures(v.Span)
	if a.Answer[v.Start:v.End] != v.text { // their places are not known, so their signs follow the value
		for i := range figures {
			figures[i].Span = lang.Span{Start: len(v.text), End: len(v.text)}
		}
	}
	words := annotate(v.text, figures, d.said).plain(el("span.value"))
	if i := slices.IndexFunc(a.Citations, func(c cite.Citation) bool { return c.Verified && c.Field == v.field }); i >= 0 {
		add(words, d.chip(d.cardOf[i]))
	} else if figures == nil && !d.isUnsupported(v) {
		add(words, text(" "), el("span.badge.unchecked", text("no source")))
	}
	if d.isUnsupported(v) {
		add(words, text(" "), el("span.badge.unsupported", text("unsupported")))
	}
	return words
}

func (d *drawing) isUnsupported(v value) bool {
	a := d.answer
	name, _ := json.Marshal(v.field) // a string always encodes
	return slices.ContainsFunc(a.Marks, func(m cite.Mark) bool { return m.Verdict == cite.Unsupported && m.Start < v.End && v.Start < m.End }) ||
		slices.ContainsFunc(a.Unsupported, func(fault string) bool {
			// A field without a quotation is listed with its name, and older logs have no marks.
			return strings.HasPrefix(fault, string(name)+":") || a.Marks == nil && strings.Contains(v.text, fault)
		})
}
