package passage

import (
	"fmt"
	"slices"
	"strings"
)

// gap stands where text was left out.
const gap = "…"

// Render shows the passage to a model as the source of the given number.
func (p Passage) Render(number int) string { return RenderAll([]Passage{p}, number) }

// RenderAll shows passages to a model, numbered from first. A hit does not repeat
// the path, titles or column names of the one before it.
func RenderAll(passages []Passage, first int) string {
	var out strings.Builder
	var previous Passage
	for i, p := range passages {
		if p.SetAside {
			if !previous.SetAside || !p.follows(previous) {
				fmt.Fprintf(&out, "[%d] %s (set aside)\n\n", first+i, p.Location())
			}
		} else {
			if !p.follows(previous) || previous.SetAside {
				previous = Passage{}
			}
			fmt.Fprintf(&out, "[%d] %s\n", first+i, p.label(previous))
			p.writeLines(&out, previous)
		}
		previous = p
	}
	return out.String()
}

// follows reports whether p and previous are hits in one document.
func (p Passage) follows(previous Passage) bool {
	return p.Size.Lines > 0 && previous.Size.Lines > 0 && p.Source == previous.Source && p.Path == previous.Path
}

// label says where the passage stands. previous is the hit before it in the same document, if any.
func (p Passage) label(previous Passage) string {
	label := p.Location()
	switch {
	case previous.Path != "":
		label = "same file" + strings.TrimPrefix(label, p.Path)
	case p.Page > 0 && p.Size.Pages > 0:
		label = fmt.Sprintf("%s of %d)", strings.TrimSuffix(label, ")"), p.Size.Pages)
	case p.Size.Lines > 0:
		label += fmt.Sprintf(" of %d", p.Size.Lines)
	}
	switch {
	case p.Heading == "":
	case p.Titles() == previous.Titles():
		label = strings.Replace(label, "same file", "same section", 1)
	default:
		label += " | " + p.titlesAfter(previous)
	}
	if p.OCR {
		label += " | read by OCR, may be misread"
	}
	if p.DiffersFrom != "" {
		label += " | otherwise as " + p.DiffersFrom
	}
	if len(p.Twins) > 0 {
		label += " | also in " + p.Twins[0]
		if more := len(p.Twins) - 1; more > 0 {
			label += fmt.Sprintf(" and %d more", more)
		}
	}
	return label
}

// titlesAfter is [Passage.Titles] without the outer ones that previous has too.
func (p Passage) titlesAfter(previous Passage) string {
	above := append(slices.Clone(previous.Parents), previous.Heading)
	shared := 0
	for shared < min(len(p.Parents), len(above)) && p.Parents[shared] == above[shared] {
		shared++
	}
	// The innermost stays, so that it is plain how far the two agree.
	if shared > 1 {
		p.Parents = append([]string{gap}, p.Parents[shared-1:]...)
	}
	return p.Titles()
}

// writeLines leaves out blank lines, which would only cost tokens.
func (p Passage) writeLines(out *strings.Builder, previous Passage) {
	for _, line := range p.Header {
		if !slices.Contains(previous.Header, line) && (line.Number < previous.StartLine || line.Number > previous.EndLine) {
			fmt.Fprintf(out, "%d\t%s\n", line.Number, p.shown(line.Text))
		}
	}
	if p.Verbatim {
		out.WriteString(p.Text + "\n\n")
		return
	}
	if p.GapBefore && p.DiffersFrom == "" && !previous.GapAfter {
		out.WriteString(gap + "\n")
	}
	for i, text := range strings.Split(p.ShownText(), "\n") {
		if strings.TrimSpace(text) != "" {
			fmt.Fprintf(out, "%d\t%s\n", p.StartLine+i, text)
		}
	}
	if p.GapAfter && p.DiffersFrom == "" {
		out.WriteString(gap + "\n")
	}
	out.WriteByte('\n')
}
