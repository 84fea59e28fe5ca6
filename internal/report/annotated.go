package report

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/internal/lang"
)

// An annotation is a part of a text that is drawn in a way of its own.
type annotation struct {
	lang.Span
	// wrap draws its words, which markup may have cut into pieces. If it is nil they are left out.
	wrap func(words *html.Node) *html.Node
	// after follows the last piece.
	after []*html.Node
}

// An annotated is a text whose parts are drawn from first to last.
type annotated struct {
	text string
	// pending are the annotations that have not ended yet, in order and apart.
	pending []annotation
}

// annotate cleans a text, and moves the annotations along with its words. Of two that overlap, the first stays.
func annotate(written string, annotations []annotation, clean func(string) string) *annotated {
	slices.SortStableFunc(annotations, func(a, b annotation) int { return cmp.Compare(a.Start, b.Start) })
	var cleaned strings.Builder
	var kept []annotation
	at := 0
	for _, a := range annotations {
		if a.Start < at || a.End < a.Start || a.End > len(written) {
			continue
		}
		cleaned.WriteString(clean(written[at:a.Start]))
		words := clean(written[a.Start:a.End])
		at, a.Span = a.End, lang.Span{Start: cleaned.Len(), End: cleaned.Len() + len(words)}
		cleaned.WriteString(words)
		kept = append(kept, a)
	}
	cleaned.WriteString(clean(written[at:]))
	whole := clean(written)
	if cleaned.String() != whole { // an annotation has cut a secret in two
		for i := range kept {
			kept[i].Span = lang.Span{Start: len(whole), End: len(whole)}
		}
	}
	return &annotated{whole, kept}
}

// draw adds text[from:to] to parent. read turns a piece of it into the words that are shown.
func (a *annotated) draw(parent *html.Node, from, to int, read func(string) string) {
	a.finish(parent, from)
	for from < to {
		if len(a.pending) == 0 || a.pending[0].Start >= to {
			add(parent, text(read(a.text[from:to])))
			return
		}
		next := a.pending[0]
		if from < next.Start {
			add(parent, text(read(a.text[from:next.Start])))
			from = next.Start
		}
		end := min(next.End, to)
		if next.wrap != nil && from < end {
			add(parent, next.wrap(text(read(a.text[from:end]))))
		}
		from = end
		a.finish(parent, from)
	}
}

// finish adds what follows the annotations that end at or before a place.
func (a *annotated) finish(parent *html.Node, at int) {
	for len(a.pending) > 0 && a.pending[0].End <= at {
		add(parent, a.pending[0].after...)
		a.pending = a.pending[1:]
	}
}

// plain adds all of the text to parent, as it is.
func (a *annotated) plain(parent *html.Node) *html.Node {
	a.draw(parent, 0, len(a.text), asWritten)
	a.finish(parent, len(a.text))
	return parent
}

func asWritten(words string) string { return words }
