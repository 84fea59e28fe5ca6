package agent

import (
	"cmp"
	"fmt"
	"path"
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
	end := s.beforeOwnList(answer, markers)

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
			if m.isPlain(answer) && !strings.Contains(labels, "unverified") {
				labels = answer[m.start:m.end]
			}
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

// beforeOwnList returns where the answer ends without a closing list of our
// sources that the model wrote: we add that ourselves. Any other list stays.
func (s *sources) beforeOwnList(answer string, markers []marker) int {
	if len(markers) == 0 {
		return len(answer)
	}
	list := patterns().ownList.FindStringIndex(answer)
	if list == nil || markers[len(markers)-1].start < list[0] {
		return len(answer)
	}
	for _, m := range markers {
		if m.start < list[0] {
			continue
		}
		rest, _, _ := strings.Cut(answer[m.end:], "\n")
		for _, r := range m.references {
			if c := s.lookUp(r); !c.Verified || strings.TrimSpace(rest) != "" && !strings.Contains(rest, path.Base(c.Path)) {
				return len(answer)
			}
		}
	}
	return list[0]
}

// isPlain reports whether the marker is only numbers in square brackets, which need no tidying.
func (m marker) isPlain(answer string) bool {
	return strings.Trim(answer[m.start:m.end], "[]0123456789, ") == "" || m.references[0].doubtful && m.references[0].from == 0 && m.references[0].path == ""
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
	// Numbers far beyond any source, as in [80, 443], are a list of something else.
	const farBeyond = 20
	isSource := func(c Citation) bool { return c.Number <= len(s.numbered)+farBeyond }
	return citations, len(citations) == 1 || slices.ContainsFunc(citations, isSource)
}

// excuses reports whether a reference that does not hold is still no invention.
func (s *sources) excuses(r reference, cited, written string) bool {
	known := len(s.passagesOf(cited)) > 0
	switch {
	case cited == PipedName:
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
