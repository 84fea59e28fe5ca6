// Package passage is the unit of text that the index finds, the tools return
// and the model cites.
package passage

import (
	"fmt"
	"strconv"
	"strings"
)

// A Passage is a run of consecutive lines of one document.
type Passage struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Offset is where Text begins in StartLine, in bytes. It is zero unless
	// that line is too long for one passage.
	Offset  int     `json:"offset,omitempty"`
	Page    int     `json:"page,omitempty"`
	Heading string  `json:"heading"`
	Score   float64 `json:"score"`
	// Text holds the lines, blank ones too, joined by "\n" and not numbered.
	Text string `json:"text"`
	// Twins are other documents that hold nearly the same text.
	Twins []string `json:"twins,omitempty"`
}

// Location gives the passage's place in a form that editors open.
func (p Passage) Location() string {
	location := fmt.Sprintf("%s:%d-%d", p.Path, p.StartLine, p.EndLine)
	if p.Page > 0 {
		location += fmt.Sprintf(" (page %d)", p.Page)
	}
	return location
}

// Render shows the passage to a model as the source of the given number.
// Blank lines would only cost tokens, so they are left out.
func (p Passage) Render(number int) string {
	var out strings.Builder
	out.Grow(len(p.Text) + len(p.Text)/8 + 128)
	fmt.Fprintf(&out, "[%d] %s", number, p.Location())
	if p.Heading != "" {
		out.WriteString(" | " + p.Heading)
	}
	if len(p.Twins) > 0 {
		fmt.Fprintf(&out, " | also in %s", p.Twins[0])
		if more := len(p.Twins) - 1; more > 0 {
			fmt.Fprintf(&out, " and %d more", more)
		}
	}
	out.WriteByte('\n')
	line := p.StartLine
	for text := range strings.SplitSeq(p.Text, "\n") {
		if strings.TrimSpace(text) != "" {
			out.WriteString(strconv.Itoa(line))
			out.WriteByte('\t')
			out.WriteString(text)
			out.WriteByte('\n')
		}
		line++
	}
	out.WriteByte('\n')
	return out.String()
}
