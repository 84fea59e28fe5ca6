package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"docagent/internal/llm/llmtest"
	"docagent/localtools"
	"docagent/localtools/index"
)

func init() {
	suites["retrieval"] = suite{"ranking beside plain BM25, and what the first request holds", retrieval}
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
	table("Set", "Questions with a literal answer", "First request holds it", "In a relevant document", "Median bytes", "Most bytes")
	for _, name := range []string{"aws-docs", "hotpotqa", "xquad-en"} {
		if err := b.firstRequests(name); err != nil {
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

// firstRequests looks at what the real binary sends to a model.
func (b *bench) firstRequests(name string) error {
	corpus, questions, err := b.dataset(name)
	if err != nil {
		return err
	}
	requests := make(chan llmtest.Request, 1)
	model := llmtest.NewServer(func(request llmtest.Request) llmtest.Reply {
		requests <- request
		return llmtest.Reply{Text: "The documents do not say."}
	})
	defer model.Close()

	var sizes []int
	held, heldInRelevant := 0, 0
	for _, q := range questions {
		answers, err := literalAnswers(corpus, q)
		if err != nil {
			return err
		}
		if len(answers) == 0 {
			continue
		}
		if _, err := run(b.docagent("ask", "-n", "--no-log", "-d", corpus, "--base-url", model.URL, "--", q.Question)); err != nil {
			return err
		}
		request := <-requests
		sizes = append(sizes, len(request.Body))
		holders := passagesHolding(strings.TrimSuffix(request.Last().Text(), q.Question), answers)
		if len(holders) > 0 {
			held++
		}
		if slices.ContainsFunc(q.Relevant, func(path string) bool { return slices.Contains(holders, path) }) {
			heldInRelevant++
		}
	}
	share := func(count int) string { return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(len(sizes))) }
	row(name, len(sizes), share(held), share(heldInRelevant), median(sizes), slices.Max(sizes))
	return nil
}

// literalAnswers returns the answers that are whole words of a relevant document.
func literalAnswers(corpus string, q question) (answers []string, err error) {
	if len(q.Answers) == 0 || slices.Contains([]string{" yes ", " no "}, spacedWords(q.Answers[0])) {
		return nil, nil
	}
	for _, path := range q.Relevant {
		text, err := os.ReadFile(filepath.Join(corpus, path))
		if err != nil {
			return nil, err
		}
		for _, answer := range q.Answers {
			if strings.Contains(spacedWords(string(text)), spacedWords(answer)) {
				answers = append(answers, spacedWords(answer))
			}
		}
	}
	return answers, nil
}

// passagesHolding returns the paths of the passages in message that hold an
// answer. Their line numbers do not count, or "40" would always be found.
func passagesHolding(message string, answers []string) (paths []string) {
	for passage := range strings.SplitSeq(message, "\n[") {
		header, lines, _ := strings.Cut(passage, "\n")
		var text strings.Builder
		for line := range strings.Lines(lines) {
			_, unnumbered, _ := strings.Cut(line, "\t")
			text.WriteString(unnumbered)
		}
		shown := spacedWords(text.String())
		if slices.ContainsFunc(answers, func(answer string) bool { return strings.Contains(shown, answer) }) {
			_, location, _ := strings.Cut(header, "] ")
			path, _, _ := strings.Cut(location, ":")
			paths = append(paths, path)
		}
	}
	return paths
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// spacedWords puts a space on both sides of each word, so that only whole ones match.
func spacedWords(text string) string {
	return " " + strings.Join(words(text), " ") + " "
}
