package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// PipedName is what the model and the source list call piped context.
const PipedName = "stdin"

// A Citation is a place that an answer points to. Verified proves that the
// model was shown those lines, not that they support the claim.
type Citation struct {
	// Number is how the answer refers to it, or 0 if it gives the path.
	Number    int    `json:"number,omitempty"`
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Page      int    `json:"page,omitempty"`
	Text      string `json:"text"`
	Verified  bool   `json:"verified"`
}

func (c Citation) passage() Passage {
	return Passage{Path: c.Path, StartLine: c.StartLine, EndLine: c.EndLine, Page: c.Page, Text: c.Text}
}

// Location gives the citation's place in a form that editors open.
func (c Citation) Location() string { return c.passage().Location() }

// checkedAnswer is an answer whose citations have been looked up.
type checkedAnswer struct {
	// text has its citations in one form, and the invented ones marked.
	text string
	// portable cites by path and lines.
	portable  string
	citations []Citation
	// invented lists the citations that failed, as they were written.
	invented string
}

func (s *sources) check(answer string) checkedAnswer {
	var checked checkedAnswer
	markers := findMarkers(answer)
	// We add the source list, so one that the model wrote goes.
	end := len(answer)
	if len(markers) > 0 {
		if list := patterns().ownList.FindStringIndex(answer); list != nil && markers[len(markers)-1].start > list[0] {
			end = list[0]
		}
	}

	var text, portable strings.Builder
	var invented []string
	position := 0
	for _, m := range markers {
		citations, ok := s.resolve(m, answer[m.start:m.end])
		if !ok {
			continue
		}
		var labels, places string
		for i, citation := range citations {
			if !slices.Contains(checked.citations, citation) {
				checked.citations = append(checked.citations, citation)
			}
			label := "[" + citation.label() + "]"
			if citation.Verified {
				places += "[" + citation.place() + "]"
			} else {
				label = "[unverified: " + m.references[i].written + "]"
				invented = append(invented, "["+m.references[i].written+"]")
			}
			if !strings.HasSuffix(labels, label) {
				labels += label
			}
		}
		if m.end <= end {
			before := answer[position:m.start]
			if answer[m.start] != '[' && before != "" && isWordByte(rune(before[len(before)-1])) {
				before += " " // or it would read as a subscript
			}
			text.WriteString(before + labels)
			portable.WriteString(before + places)
			position = m.end
		}
	}
	checked.text = strings.TrimSpace(text.String() + answer[position:end])
	checked.portable = cmp.Or(strings.TrimSpace(portable.String()+answer[position:end]), checked.text)
	checked.invented = strings.Join(slices.Compact(invented), ", ")
	return checked
}

// resolve looks up a marker's references, one citation for each. It reports
// false for brackets that are no citation, or that cannot be checked.
func (s *sources) resolve(m marker, written string) ([]Citation, bool) {
	citations := make([]Citation, len(m.references))
	for i, r := range m.references {
		citations[i] = s.lookUp(r)
		if !citations[i].Verified && s.excuses(r, citations[i].Path, written) {
			return nil, false
		}
	}
	return citations, true
}

// excuses reports whether a reference that does not hold is still no invention.
func (s *sources) excuses(r reference, path, written string) bool {
	known := len(s.passagesOf(path)) > 0
	switch {
	case path == PipedName:
		return true
	case known && r.path != "":
		return false
	case s.unlined && !known:
		return true
	default:
		return r.doubtful || s.quotes(written)
	}
}

func (c Citation) label() string {
	if c.Number > 0 {
		return strconv.Itoa(c.Number)
	}
	return c.place()
}

func (c Citation) place() string {
	if c.StartLine == c.EndLine {
		return fmt.Sprintf("%s:%d", c.Path, c.StartLine)
	}
	return fmt.Sprintf("%s:%d-%d", c.Path, c.StartLine, c.EndLine)
}
