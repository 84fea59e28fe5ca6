package agent

import (
	"strings"

	"docagent/internal/passage"
)

// A Result is what a tool found.
type Result struct {
	// Passages are the document lines on show. Only these can be cited by line.
	Passages []Passage `json:"passages"`
	// Text is everything else: a listing, another server's output, or a note
	// on how to get what was left out.
	Text string `json:"text,omitempty"`
}

// Passage is [passage.Passage].
type Passage = passage.Passage

func (r Result) locations() []string {
	var locations []string
	for _, passage := range r.Passages {
		locations = append(locations, passage.Location())
	}
	return locations
}

// String renders the result as a model reads it, with sources numbered from 1.
func (r Result) String() string {
	return r.render(1)
}

func (r Result) render(firstNumber int) string {
	var out strings.Builder
	for i, passage := range r.Passages {
		out.WriteString(passage.Render(firstNumber + i))
	}
	out.WriteString(r.Text)
	return strings.TrimRight(out.String(), "\n")
}
