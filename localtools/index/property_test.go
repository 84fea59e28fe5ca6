package index

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/localtools/index/indextest"
	"docagent/localtools/source"
)

func TestPassagesHoldEveryWordOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		c := corpus{"a": strings.ReplaceAll(indextest.RandomDocument(random), "DAMAGED", "")}
		var words []string
		for p, err := range split("a", c.Lines(t.Context(), source.File{Path: "a"})) {
			must(t, err)
			p.unpack()
			indextest.CheckPlace(t, c, p.Passage)
			words = append(words, strings.Fields(p.Text)...)
			if len(p.Text) > 2*passageBytes {
				t.Fatalf("a passage has %d bytes", len(p.Text))
			}
		}
		if strings.Join(words, " ") != strings.Join(strings.Fields(c["a"]), " ") {
			t.Fatalf("the passages of %q do not add up to it", c["a"])
		}
	}
}

func TestAnUpdatedIndexEqualsAFreshOne(t *testing.T) {
	random, c := rand.New(rand.NewPCG(3, 3)), corpus{}
	updated := newFixture(t, c, t.TempDir(), t.TempDir())
	name := func() string { return fmt.Sprint("doc", random.IntN(8)) }
	for range 12 {
		for range 3 {
			c[name()] = indextest.RandomDocument(random)
		}
		from, to := name(), name()
		c[to] = c[from]
		delete(c, from)
		c[name()] += indextest.RandomDocument(random)
		edited := name()
		c[edited] = strings.Replace(c[edited], "alpha", "gamma", 1)

		fresh := private(t, c)
		for range 3 {
			query := lookup{Text: indextest.RandomWords(random, 1+random.IntN(3)), Exact: random.IntN(3) == 0}
			if diff := cmp.Diff(fresh.hits(query), updated.hits(query)); diff != "" {
				t.Fatalf("%+v (-fresh +updated):\n%s", query, diff)
			}
		}
		// These are the totals behind bm25, which picks the shortlist.
		totals := func(f *fixture) (block []byte) {
			must(t, f.store.db.QueryRow(`SELECT block FROM terms_data WHERE id = 1`).Scan(&block))
			return block
		}
		if diff := cmp.Diff(totals(fresh), totals(updated)); diff != "" {
			t.Fatalf("FTS5's totals have drifted:\n%s", diff)
		}
	}
}
