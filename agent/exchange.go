package agent

import (
	"slices"

	"docagent/internal/display"
	"docagent/internal/passage"
)

const (
	maxExchanges = 30
	// maxVerbatimTokens bounds the tool output and piped text that a follow-up remembers.
	maxVerbatimTokens = 4000
)

// An Exchange is what a later question remembers of an earlier one. Run logs store it.
type Exchange struct {
	Question string `json:"question"`
	// Answer cites by path and lines, since each run numbers its passages afresh.
	Answer   string   `json:"answer"`
	Evidence Evidence `json:"evidence"`
}

// Evidence is the lines that an answer cited, and the text that cannot be looked
// up again: what was piped in, what other servers' tools returned, and what was seen in pictures.
type Evidence struct {
	Passages []StoredPassage `json:"passages"`
	// Text is how the first release's logs hold the second kind, all in one.
	Text string `json:"text,omitempty"`
}

// A StoredPassage is a passage as a run log holds it.
type StoredPassage struct {
	Source    passage.Source `json:"source,omitempty"`
	Path      string         `json:"path"`
	StartLine int            `json:"start_line"`
	EndLine   int            `json:"end_line"`
	Offset    int            `json:"offset,omitempty"`
	Page      int            `json:"page,omitempty"`
	OCR       bool           `json:"ocr,omitempty"`
	Anchor    string         `json:"anchor,omitempty"`
	SQL       string         `json:"sql,omitempty"`
	Joined    []string       `json:"joined,omitempty"`
	Text      string         `json:"text"`
	// Picture is set if Text is what a model saw in one.
	Picture *View `json:"picture,omitempty"`
}

func (x Exchange) citesQuery() bool {
	return slices.ContainsFunc(x.Evidence.Passages, func(p StoredPassage) bool { return p.SQL != "" })
}

// Remember adds an outcome to a conversation, if it has an answer.
func Remember(earlier []Exchange, outcome Outcome) []Exchange {
	if outcome.Exchange == nil {
		return earlier
	}
	earlier = append(slices.Clone(earlier), *outcome.Exchange)
	return earlier[max(0, len(earlier)-maxExchanges):]
}

func (r *run) exchange(answer string, cited []passage.Passage) *Exchange {
	var verbatim []display.Excerpt
	if r.question.Context != "" {
		verbatim = append(verbatim, r.pipedPassage())
	}
	for _, e := range r.history.entries[r.history.question+1:] {
		verbatim = append(verbatim, slices.DeleteFunc(slices.Clone(e.shown.Passages), isFromFile)...)
	}
	kept := slices.DeleteFunc(display.Of(cited...), func(p display.Excerpt) bool { return !isFromFile(p) })
	kept = append(kept, display.Fit(verbatim, maxVerbatimTokens, Tokens, display.Excerpt.Head)...)

	exchange := &Exchange{Question: r.question.Text, Answer: answer}
	for _, p := range kept {
		exchange.Evidence.Passages = append(exchange.Evidence.Passages, StoredPassage{p.Source, p.Path, p.StartLine, p.EndLine, p.Offset, p.Page, p.OCR, p.Anchor, p.SQL, p.Joined, p.Text, r.pictures.viewOf(p.Passage)})
	}
	return exchange
}

// isFromFile reports whether a passage can be read or queried again.
func isFromFile(p display.Excerpt) bool { return !p.Verbatim || p.SQL != "" }

func (e Evidence) passages() []display.Excerpt {
	var passages []passage.Passage
	for _, x := range e.Passages {
		if x.Source == passage.Local && x.Path == PipedName { // the first release stored no source
			x.Source = passage.Stdin
		}
		passages = append(passages, passage.Passage{
			Source: x.Source, Path: x.Path, StartLine: x.StartLine, EndLine: x.EndLine, Offset: x.Offset, Page: x.Page, OCR: x.OCR, Anchor: x.Anchor, Text: x.Text,
			SQL: x.SQL, Joined: x.Joined, Picture: x.Picture != nil,
			Verbatim: x.Picture != nil || x.Source == passage.Stdin || x.Source == passage.ToolOutput || x.SQL != "",
		})
	}
	if e.Text != "" {
		return append(display.Of(passages...), verbatim(passage.ToolOutput, "earlier steps", e.Text))
	}
	return display.Of(passages...)
}
