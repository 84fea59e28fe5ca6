package index

import (
	"fmt"

	"docagent/internal/passage"
	"docagent/internal/words"
)

// Found is the outcome of a search.
type Found struct {
	// Hits are the best matches, best first.
	Hits []passage.Passage
	// Partial says that there are matches which no hit stands for.
	Partial bool
	// Matches counts the passages that have a keyword or, if Literal is set, the
	// places where the text occurs. Documents counts the documents that hold them.
	// Both include what Hits leaves out.
	Matches, Documents int
	Literal            bool
	// Skipped counts the files that could not be read.
	Skipped int
}

// Totals says how much matches in all, as a clause for a person or a model.
func (f Found) Totals() string {
	if f.Literal {
		return fmt.Sprintf("the text occurs %s in %s", words.Count(f.Matches, "time"), words.Count(f.Documents, "document"))
	}
	return fmt.Sprintf("words of the query are in %s of %s", words.Count(f.Matches, "passage"), words.Count(f.Documents, "document"))
}

// A tally counts all that matches in an index.
type tally struct{ matches, passages, documents int }
