package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"docagent/localtools"
	"docagent/localtools/index"
)

func init() {
	suites["retrieval"] = suite{"ranking beside plain BM25", retrieval}
}

func retrieval(b *bench) error {
	sets, err := filepath.Glob(filepath.Join(b.data, "eval", "*", "questions.jsonl"))
	if err != nil || len(sets) == 0 {
		return errors.New("this suite needs -data, the folder that holds eval/")
	}
	table("Set", "Questions", "Plain BM25, nDCG@10", "docagent", "Gain")
	for _, set := range sets {
		if err := b.ranking(filepath.Base(filepath.Dir(set))); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) ranking(name string) error {
	corpus, questions, err := b.dataset(name)
	if err != nil {
		return err
	}
	baseline, err := newPlainBM25(corpus)
	if err != nil {
		return err
	}
	defer baseline.Close()
	docs, err := localtools.Open(corpus, localtools.Options{CacheDir: filepath.Join(b.work, "cache")})
	if err != nil {
		return err
	}
	defer docs.Close()

	var theirs, ours float64
	for _, q := range questions {
		paths, err := baseline.search(q.Question)
		if err != nil {
			return err
		}
		theirs += ndcg(paths, q.Relevant) / float64(len(questions))
		found, err := docs.Search(context.Background(), index.Query{Text: q.Question, Limit: 10, PerDocument: true})
		if err != nil {
			return err
		}
		paths = nil
		for _, hit := range found.Hits {
			paths = append(paths, hit.Path)
		}
		ours += ndcg(paths, q.Relevant) / float64(len(questions))
	}
	row(name, len(questions), fmt.Sprintf("%.3f", theirs), fmt.Sprintf("%.3f", ours), fmt.Sprintf("%+.3f", ours-theirs))
	return nil
}

// ndcg scores a top ten, with binary gains.
func ndcg(ranked, relevant []string) float64 {
	var gained, ideal float64
	for i := range 10 {
		discount := 1 / math.Log2(float64(i+2))
		if i < len(ranked) && slices.Contains(relevant, ranked[i]) {
			gained += discount
		}
		if i < len(relevant) {
			ideal += discount
		}
	}
	return gained / ideal
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// spacedWords puts a space on both sides of each word, so that only whole ones match.
func spacedWords(text string) string {
	return " " + strings.Join(words(text), " ") + " "
}
