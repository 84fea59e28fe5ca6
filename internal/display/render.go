package display

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"docagent/internal/lang"
)

// gap stands where text was left out.
const gap = "…"

// Render shows the passage to a model as the source of the given number.
func (e Excerpt) Render(number int) string { return RenderAll([]Excerpt{e}, number) }

// RenderAll shows passages to a model, numbered from first. A hit does not repeat
// the path, titles or column names of the one before it.
func RenderAll(excerpts []Excerpt, first int) string {
	var out strings.Builder
	var previous Excerpt
	for i, e := range excerpts {
		if e.SetAside {
			if previous.SetAside && e.follows(previous) {
				fmt.Fprintf(&out, ", [%d] %d-%d", first+i, e.StartLine, e.EndLine)
			} else {
				fmt.Fprintf(&out, "[%d] %s", first+i, e.Location())
			}
			if i+1 == len(excerpts) || !excerpts[i+1].SetAside || !excerpts[i+1].follows(e) {
				out.WriteString(" (no longer shown; read it if needed)\n\n")
			}
		} else {
			if !e.follows(previous) || previous.SetAside {
				previous = Excerpt{}
			}
			fmt.Fprintf(&out, "[%d] %s\n", first+i, e.label(previous))
			e.writeLines(&out, previous)
		}
		previous = e
	}
	return out.String()
}

// follows reports whether e and previous are hits in one document.
func (e Excerpt) follows(previous Excerpt) bool {
	return e.Size.Lines > 0 && previous.Size.Lines > 0 && e.Source == previous.Source && e.Path == previous.Path
}

// label says where the passage stands. previous is the hit before it in the same document, if any.
func (e Excerpt) label(previous Excerpt) string {
	label := e.Location()
	switch {
	case previous.Path != "":
		label = "same file" + strings.TrimPrefix(label, e.Path)
	case e.Page > 0 && e.Size.Pages > 0:
		label = fmt.Sprintf("%s of %d)", strings.TrimSuffix(label, ")"), e.Size.Pages)
	case e.Page == 0 && e.Size.Lines > 0:
		label += fmt.Sprintf(" of %d", e.Size.Lines)
	}
	switch {
	case e.Heading == "":
	case e.Titles() == previous.Titles():
		label = strings.Replace(label, "same file", "same section", 1)
	default:
		label += " | " + e.titlesAfter(previous)
	}
	if e.Dateline() != previous.Dateline() {
		label += " | " + cmp.Or(e.Dateline(), "undated")
	}
	if e.Change.Number > 0 {
		label += " | " + e.Change.String()
	}
	if e.OCR {
		label += " | read by OCR, may be misread"
	}
	if e.Picture {
		label += " | read from a picture by a model; say so"
	}
	if e.DiffersFrom != "" {
		label += " | only the lines that differ from " + e.DiffersFrom
	}
	if len(e.Twins) > 0 {
		label += " | also in " + e.Twins[0]
		if more := len(e.Twins) - 1; more > 0 {
			label += fmt.Sprintf(" and %d more", more)
		}
	}
	return label
}

// titlesAfter is [passage.Passage.Titles] without the outer ones that previous has too.
func (e Excerpt) titlesAfter(previous Excerpt) string {
	above := append(slices.Clone(previous.Parents), previous.Heading)
	shared := 0
	for shared < min(len(e.Parents), len(above)) && e.Parents[shared] == above[shared] {
		shared++
	}
	// The innermost stays, so that it is plain how far the two agree.
	if shared > 1 {
		e.Parents = append([]string{gap}, e.Parents[shared-1:]...)
	}
	return e.Titles()
}

// writeLines leaves out blank lines, which would only cost tokens.
func (e Excerpt) writeLines(out *strings.Builder, previous Excerpt) {
	for _, line := range e.Header {
		if !previous.showsLine(line) {
			fmt.Fprintf(out, "%d\t%s\n", line.Number, e.shown(line.Text))
		}
	}
	if e.Verbatim {
		out.WriteString(e.Text + "\n\n")
		return
	}
	if e.GapBefore && e.DiffersFrom == "" && !previous.GapAfter {
		out.WriteString(gap + "\n")
	}
	e.writeText(out)
	switch hasGap := e.GapAfter && e.DiffersFrom == ""; {
	case e.Omitted != "" && hasGap:
		fmt.Fprintf(out, "%s (%s)\n", gap, e.Omitted)
	case e.Omitted != "":
		fmt.Fprintf(out, "(%s)\n", e.Omitted)
	case hasGap:
		out.WriteString(gap + "\n")
	}
	out.WriteByte('\n')
}

func (e Excerpt) writeText(out *strings.Builder) {
	var listing lang.Listing
	lines := strings.Split(e.ShownText(), "\n")
	for i, count := 0, 0; i < len(lines); i += count {
		count = 1
		if e.Unwrapped && !listing.Next(lines[i]) {
			count = wrappedLines(lines[i:], i == 0 && e.Offset > 0, e.Page > 0)
		}
		switch {
		case count > 1:
			fmt.Fprintf(out, "%d-%d\t%s", e.StartLine+i, e.StartLine+i+count-1, lines[i])
			for _, line := range lines[i+1 : i+count] {
				out.WriteString(" " + strings.TrimSpace(line))
			}
			out.WriteByte('\n')
		case strings.TrimSpace(lines[i]) != "":
			fmt.Fprintf(out, "%d\t%s\n", e.StartLine+i, lines[i])
		}
	}
}
