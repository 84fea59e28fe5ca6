package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"docagent/internal/passage"
	"docagent/localtools"
)

func init() {
	suites["pictures"] = suite{"marking charts and figures, and finding their pages, on each half of the questions", pictures}
}

// pictures takes the first half of the questions for the tuning half.
func pictures(b *bench) error {
	corpus, questions, err := b.dataset("pictures")
	if err != nil {
		return err
	}
	// Some of the documents are slides saved as images.
	docs, err := localtools.Open(corpus, localtools.Options{CacheDir: filepath.Join(b.work, "cache"), AllOCR: true})
	if err != nil {
		return err
	}
	defer docs.Close()
	if _, err := docs.Skipped(context.Background(), ""); err != nil {
		return err
	}
	marked := make([]float64, len(questions))
	for i, q := range questions {
		for line, err := range docs.Read(context.Background(), q.Relevant[0], 1, math.MaxInt) {
			if err != nil {
				return err
			}
			if slices.Contains(q.Pages, line.Page) && passage.IsPictureMark(line.Text) {
				marked[i] = 1
			}
		}
	}
	inFirstFive, err := goal{inDocument: true, hits: 5, score: hasEvidence}.scores(docs, questions)
	if err != nil {
		return err
	}
	half := (len(questions) + 1) / 2
	report := func(name string, scores []float64) {
		percent := func(scores []float64) string { return fmt.Sprintf("%.1f%%", 100*mean(scores)) }
		row(name, percent(scores[:half]), percent(scores[half:]), percent(scores))
	}
	table("Measure", "Tuning half", "Other half", "All")
	report("The evidence page has a mark", marked)
	report("Within its document: the evidence page in the first five hits", inFirstFive)
	return nil
}
