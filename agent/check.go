package agent

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"docagent/internal/display"
)

// Sources are the documents that claims are checked against.
type Sources interface {
	// Find searches for a claim. It is called from several goroutines.
	Find(ctx context.Context, claim Claim) (Matches, error)
	// Unread names what no search can reach, since it could not be read.
	Unread(ctx context.Context) ([]string, error)
}

// Matches gives about so many bytes of the text that bears most on a claim.
type Matches func(bytes int) []display.Excerpt

// How much evidence a claim gets. On the free plan, where every token is waited for, that
// depends on its length, as a longer claim has more parts. "bench check" shows what it holds.
const (
	evidencePerByte     = 30
	frugalEvidenceBytes = 1350
	ampleEvidenceBytes  = 3200
	ampleBudget         = 2 * defaultLimit
)

// Check has the model judge each claim of the text called name. The outcome has a
// finding for every claim, whatever goes wrong; those that were not judged are Unchecked.
func (a *Agent) Check(ctx context.Context, name string, claims []Claim, sources Sources, emit func(Event)) (Outcome, error) {
	r := &run{Agent: a, question: Question{Text: "check " + name}}
	return r.track(ctx, emit, func(ctx context.Context) error {
		trials := make([]*trial, len(claims))
		for i, claim := range claims {
			trials[i] = newTrial(claim)
		}
		err := r.checkAgainst(ctx, trials, sources)
		for _, t := range trials {
			if t.Verdict == Supported {
				err = cmp.Or(err, t.checkFigures(ctx, sources))
			}
			if t.Verdict == NotFound && err != nil { // its second search may not have been judged
				t.leaveUnchecked(notJudged)
			}
			r.outcome.Findings = append(r.outcome.Findings, t.Finding)
		}
		if err != nil {
			return err
		}
		r.outcome.Unread, err = doubtAbsences(ctx, r.outcome.Findings, sources)
		return err
	})
}

// checkAgainst judges the claims, and then those that were not found again, if the model's own words find more.
func (r *run) checkAgainst(ctx context.Context, trials []*trial, sources Sources) error {
	j := &judge{run: r, cache: r.Cache}
	if err := searchEach(ctx, trials, func(ctx context.Context, t *trial) error { return j.gather(ctx, t, sources, t.Claim) }); err != nil {
		return err
	}
	if err := j.judge(ctx, trials); err != nil {
		return err
	}
	var again []*trial
	for _, t := range trials {
		if t.Verdict != NotFound || t.searchWords == "" {
			continue
		}
		seen := t.evidence
		if err := j.gather(ctx, t, sources, Claim{Text: t.searchWords}); err != nil {
			return err
		}
		if len(display.WithoutRepeats(t.evidence, seen)) > 0 {
			again = append(again, t)
		}
	}
	return j.judge(ctx, again)
}

// gather gives a trial the evidence that a search finds. A ruling on the lesser amount
// still stands, since the run that paid for it may have been the one that learned the budget.
func (j *judge) gather(ctx context.Context, t *trial, sources Sources, search Claim) error {
	matches, err := sources.Find(ctx, search)
	if err != nil {
		return err
	}
	t.evidence = matches(min(max(evidencePerByte*len(search.Text), frugalEvidenceBytes), ampleEvidenceBytes))
	if _, isKnown := j.ruling(t); !isKnown && j.Budget.Limit() >= ampleBudget {
		t.evidence = matches(ampleEvidenceBytes)
	}
	return nil
}

// searchEach shares the searches for some claims among the cores. The first goes alone,
// as it builds the index and meets the text's own copies, which the others must not count.
func searchEach[T any](ctx context.Context, claims []T, search func(context.Context, T) error) error {
	if len(claims) == 0 {
		return nil
	}
	if err := search(ctx, claims[0]); err != nil {
		return err
	}
	searching, ctx := errgroup.WithContext(ctx)
	searching.SetLimit(runtime.GOMAXPROCS(0))
	for _, claim := range claims[1:] {
		searching.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return search(ctx, claim)
		})
	}
	return searching.Wait()
}

// doubtAbsences makes Unchecked of NotFound if the evidence may lie in what could not be read, and names that.
func doubtAbsences(ctx context.Context, findings []Finding, sources Sources) (unread []string, err error) {
	for i, f := range findings {
		if f.Verdict != NotFound {
			continue
		}
		if unread == nil {
			unread, err = sources.Unread(ctx)
		}
		if len(unread) == 0 {
			return nil, err
		}
		findings[i].Verdict = Unchecked
		findings[i].Reason = fmt.Sprintf("%s, but some of the sources could not be read", cmp.Or(f.Reason, "not found"))
	}
	return unread, err
}
