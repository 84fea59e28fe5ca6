package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"docagent/agent/cite"
	"docagent/internal/display"
	"docagent/internal/lang"
)

// checkFigures takes Supported back from a claim whose figures, dates or quotations are not in its evidence.
func (t *trial) checkFigures(ctx context.Context, sources Sources) error {
	figures, err := figuresOf(ctx, t.Text, t.evidence, sources)
	if err != nil {
		t.leaveUnchecked(notJudged)
		return err
	}
	figures = slices.DeleteFunc(figures, func(f cite.Claim) bool { return isQuotedTitle(t.Text[f.Start:f.End]) })
	if faults := figureFaults(t.Text, figures); faults != "" {
		t.Verdict, t.Reason = Partly, faults
	}
	return nil
}

const openingQuotes = `"“„«「`

// isQuotedTitle recognises the name of a work, such as "The Lord of the Rings". A
// source may shorten it, so whether it is the same one is for the model to say.
func isQuotedTitle(written string) bool {
	return strings.IndexAny(written, openingQuotes) == 0 && strings.ContainsFunc(written, unicode.IsUpper) &&
		!slices.ContainsFunc(strings.Fields(strings.TrimLeft(written, openingQuotes)), func(word string) bool {
			return strings.IndexFunc(word, unicode.IsLower) == 0 && !lang.Words("a an the of in on at to for and").Has(word)
		})
}

// isAmount tells an amount from a year, a date and a quotation.
func isAmount(written string) bool {
	isYear := len(written) == 4 && "1900" <= written && written < "2100" && lang.DigitsAt(written, 0) == 4
	return !isYear && lang.FindDates(written) == nil && !strings.ContainsAny(written, openingQuotes)
}

// figuresOf checks the figures, dates and quotations of a claim. An amount must stand in the evidence. A year, a
// date or a quotation may stand anywhere in its documents, which often give a day in one place and its year in another.
func figuresOf(ctx context.Context, claim string, evidence []display.Excerpt, sources Sources) ([]cite.Claim, error) {
	figures := cite.CheckText(claim, evidence)
	for i, f := range figures {
		written := claim[f.Start:f.End]
		if f.Verdict != cite.Unsupported || isAmount(written) {
			continue
		}
		more, err := sources.Find(ctx, Claim{Text: written})
		if err != nil {
			return nil, err
		}
		if again := cite.CheckText(written, joinedByDocument(evidence, more(frugalEvidenceBytes))); again != nil && figureFaults(written, again) == "" {
			figures[i].Verdict = cite.Checked
		}
	}
	return figures, nil
}

// joinedByDocument returns one passage for each document of the evidence, with what more there is of it.
func joinedByDocument(evidence, more []display.Excerpt) (joined []display.Excerpt) {
	for i, e := range slices.Concat(evidence, more) {
		text := e.Titles() + "\n" + e.ShownText() + "\n\n"
		if at := slices.IndexFunc(joined, func(j display.Excerpt) bool { return j.Path == e.Path }); at >= 0 {
			joined[at].Text += text
		} else if i < len(evidence) {
			joined = append(joined, verbatim(e.Source, e.Path, text))
		}
	}
	return joined
}

// figureFaults says what is wrong with the figures, dates and quotations of a text, or returns "".
func figureFaults(text string, figures []cite.Claim) string {
	var faults []string
	for _, f := range figures {
		if f.Verdict == cite.Unsupported {
			faults = append(faults, text[f.Start:f.End]+": "+cmp.Or(f.Reason, "not in the passages that match the claim"))
		}
	}
	return strings.Join(faults, "; ")
}

// CheckFigures is [Agent.Check] with no model. A claim is NotFound if its figures,
// dates or quotations are, and otherwise Unchecked, with citations of those that it has.
func CheckFigures(ctx context.Context, claims []Claim, sources Sources) (findings []Finding, unread []string, err error) {
	findings = make([]Finding, len(claims))
	var withFigures []*Finding
	for i, claim := range claims {
		findings[i] = Finding{Claim: claim, Verdict: Unchecked, Reason: "it has no figure, date or quotation to look up"}
		if len(cite.CheckText(claim.Text, nil)) > 0 {
			withFigures = append(withFigures, &findings[i])
		}
	}
	err = searchEach(ctx, withFigures, func(ctx context.Context, f *Finding) error {
		matches, err := sources.Find(ctx, f.Claim)
		if err != nil {
			return err
		}
		figures, err := figuresOf(ctx, f.Text, matches(ampleEvidenceBytes), sources)
		f.noteFigures(figures)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	unread, err = doubtAbsences(ctx, findings, sources)
	return findings, unread, err
}

func (f *Finding) noteFigures(figures []cite.Claim) {
	f.Reason = "its figures are in the sources, but no model has judged what it says"
	if faults := figureFaults(f.Text, figures); faults != "" {
		f.Verdict, f.Reason = NotFound, faults
		return
	}
	for _, figure := range figures {
		if figure.Verdict == cite.Checked && figure.Ground.Span != (lang.Span{}) {
			f.Citations = append(f.Citations, figure.Ground.Citation())
		}
	}
}
