package report

import (
	"slices"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/agent/cite"
)

// A sign says what a figure or a claim rests on, by a symbol and a style of its own as well as by colour.
type sign struct {
	class, symbol, meaning string
	// word takes the place of a symbol that would puzzle in Markdown, where it has no style.
	word string
}

func figureSign(verdict cite.Verdict, inPicture bool) (_ sign, ok bool) {
	switch {
	case verdict == cite.Checked && inPicture:
		return sign{"pictured", "◆", "read from a picture by a model", "from a picture"}, true
	case verdict == cite.Checked:
		return sign{"checked", "✓", "found in the source", ""}, true
	case verdict == cite.Derived:
		return sign{"derived", "=", "derived from other figures", "derived"}, true
	case verdict == cite.Declared:
		return sign{"declared", "≈", "the model’s own count or estimate", "the model’s own"}, true
	case verdict == cite.Unsupported:
		return sign{"unsupported", "✗", "not supported by the sources", ""}, true
	}
	return sign{}, false
}

// verdictSigns are in order from the worst.
func verdictSigns() []sign {
	return []sign{
		{string(agent.Contradicted), "✗", "contradicted", ""},
		{string(agent.Partly), "◐", "partly supported", ""},
		{string(agent.NotFound), "?", "not found", ""},
		{string(agent.Unchecked), "○", "unchecked", ""},
		{string(agent.Supported), "✓", "supported", ""},
	}
}

func verdictSign(verdict agent.Verdict) sign {
	signs := verdictSigns()
	if i := slices.IndexFunc(signs, func(s sign) bool { return s.class == string(verdict) }); i >= 0 {
		return signs[i]
	}
	return verdictSign(agent.Unchecked)
}

func (s sign) mark() *html.Node {
	return set(el("span.sign."+s.class, text(s.symbol)), "role", "img", "aria-label", s.meaning, "data-word", s.word)
}

func (s sign) badge(tag string) *html.Node {
	return el(tag+".badge."+s.class, text(s.symbol+" "+s.meaning))
}

// use returns a sign's mark, and has the next legend explain it.
func (p *page) use(s sign) *html.Node {
	if !slices.Contains(p.signs, s) {
		p.signs = append(p.signs, s)
	}
	return s.mark()
}

// legend explains the signs that have been used since the last one, or is nil.
func (p *page) legend() *html.Node {
	if p.signs == nil {
		return nil
	}
	items := el("ul.legend")
	for _, s := range p.signs {
		item := "li"
		if s.word != "" {
			item = "li.html-only"
		}
		add(items, el(item, el("span.figure.html-only."+s.class, text("123")), s.mark(), text(" "+s.meaning)))
	}
	p.signs = nil
	return items
}
