package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/display"
	"docagent/prompts"
)

// verify has each claim of an answer judged against the passages that it cites. Its
// error wraps an [*answerFault] the first time that the judge doubts one.
func (r *run) verify(ctx context.Context) error {
	isFirst := r.outcome.Findings == nil
	r.outcome.Findings = nil
	if r.outcome.NotFound {
		return nil
	}
	claims, err := r.ClaimsOf(ctx, r.outcome.Answer)
	if err != nil {
		return err
	}
	j := &judge{run: r, isAnswer: true}
	trials := make([]*trial, len(claims))
	for i, claim := range claims {
		trials[i] = newTrial(claim)
		trials[i].evidence = display.Fit(r.citedBy(claim.Text), j.room()-Tokens(claim.Text+claim.Context)-2*cutNoticeTokens, Tokens, display.Excerpt.Head)
	}
	if err := j.judge(ctx, trials); err != nil {
		return err
	}
	for _, t := range trials {
		if t.Verdict != noClaim {
			r.outcome.Findings = append(r.outcome.Findings, t.Finding)
		}
	}
	return r.doubt(isFirst)
}

// citedBy returns the passages that a claim cites or, if it cites none, those of the whole answer.
func (r *run) citedBy(claim string) (own []display.Excerpt) {
	verified := slices.DeleteFunc(slices.Clone(r.outcome.Citations), func(c cite.Citation) bool { return !c.Verified })
	for i, c := range verified {
		if c.Number > 0 && cite.Mentions(claim, c.Number) || c.Number == 0 && strings.Contains(claim, "["+c.Path) {
			own = append(own, display.Excerpt{Passage: r.cited[i]})
		}
	}
	if own == nil {
		return display.Of(r.cited...)
	}
	return own
}

// doubt marks the claims that the judge did not find supported, and returns the answer's fault.
func (r *run) doubt(maySendBack bool) error {
	var feedback, answer strings.Builder
	var doubted, unjudged []string
	var markedAt []int
	o, copied := &r.outcome, 0
	for i := range o.Findings {
		f := &o.Findings[i]
		end, shift := f.End, answer.Len()-copied
		f.Start, f.End = f.Start+shift, f.End+shift
		switch f.Verdict {
		case Supported:
		case Unchecked:
			unjudged = append(unjudged, fmt.Sprintf("%s (%s)", f.Text, f.Reason))
		default:
			doubted = append(doubted, f.Text)
			answer.WriteString(o.Answer[copied:end] + cite.UnsupportedMark)
			copied = end
			markedAt = append(markedAt, end)
			feedback.WriteString(strings.TrimSuffix(fmt.Sprintf("\n- %s (%s) %s", f.Text, f.Verdict, cite.QuoteOf(f.Citations)), " "))
		}
	}
	for i, m := range o.Marks {
		before, _ := slices.BinarySearch(markedAt, m.Start+1)
		o.Marks[i].Start, o.Marks[i].End = m.Start+before*len(cite.UnsupportedMark), m.End+before*len(cite.UnsupportedMark)
	}
	o.Answer, o.Unsupported = answer.String()+o.Answer[copied:], doubted
	switch {
	case doubted != nil:
		o.Exchange.Answer += cite.UnsupportedMark // so that a follow-up does not build on it
		fault := &answerFault{message: unsupportedMessage + listed(doubted), feedback: fmt.Sprintf(prompts.UnverifiedClaims, feedback.String())}
		if maySendBack { // even if it has been sent back for its figures
			fault.tries = maxCitationCorrections + 1
		}
		return Fail(UnsupportedClaim, fault)
	case unjudged != nil:
		return Fail(UnsupportedClaim, errors.New("this could not be verified: "+listed(unjudged)))
	default:
		return nil
	}
}

// listed joins claims for an error. Their citations go, since the answer's sources are yet to get their numbers.
func listed(claims []string) string {
	return strings.NewReplacer(" .", ".", "  ", " ").Replace(cite.WithoutCitations(strings.Join(claims, "; ")))
}
