package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// sources is what the model has been shown, which is all that it may cite.
type sources struct {
	numbered map[int]Passage
	// recalled are the passages that earlier answers in the conversation cited.
	recalled []Passage
	// unlined says that the model has also seen text without lines, such as
	// another server's results. What cannot be traced may then point there.
	unlined bool
}

// markShown notes the passages of a request that the model has read. A passage
// only ever shrinks, so its first showing is its fullest.
func (s *sources) markShown(h *history) {
	if s.numbered == nil {
		s.numbered = map[int]Passage{}
	}
	for _, e := range h.entries {
		for i, passage := range e.shown.Passages {
			if _, seen := s.numbered[e.firstSource+i]; !seen {
				s.numbered[e.firstSource+i] = passage
			}
			s.unlined = s.unlined || passage.Path == PipedName
		}
	}
}

func (s *sources) all() []Passage {
	var all []Passage
	for _, number := range slices.Sorted(maps.Keys(s.numbered)) {
		all = append(all, s.numbered[number])
	}
	return append(all, s.recalled...)
}

func (s *sources) passagesOf(path string) []Passage {
	return slices.DeleteFunc(s.all(), func(p Passage) bool { return p.Path != path })
}

// quotes reports whether a document itself holds the text, as it may a footnote mark.
func (s *sources) quotes(text string) bool {
	return slices.ContainsFunc(s.all(), func(p Passage) bool { return strings.Contains(p.Text, text) })
}

// fullPath returns the one shown path that name stands for: models shorten paths.
func (s *sources) fullPath(name string) string {
	name = strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./"), "/")
	matches := map[string]bool{}
	for _, passage := range s.all() {
		if passage.Path == name {
			return name
		}
		if strings.HasSuffix(passage.Path, "/"+name) {
			matches[passage.Path] = true
		}
	}
	if len(matches) == 1 {
		return slices.Collect(maps.Keys(matches))[0]
	}
	return name
}

func (s *sources) lookUp(r reference) Citation {
	citation := Citation{Number: r.source, StartLine: r.from, EndLine: r.to}
	var passages []Passage
	if r.path != "" {
		citation.Path = s.fullPath(r.path)
		passages = s.passagesOf(citation.Path)
	} else if passage, ok := s.numbered[r.source]; ok {
		citation.Path = passage.Path
		passages = append([]Passage{passage}, s.passagesOf(passage.Path)...)
	}
	if len(passages) == 0 {
		return citation
	}
	if r.from == 0 {
		citation.StartLine, citation.EndLine = passages[0].StartLine, passages[0].EndLine
	}
	citation.Text, citation.Page, citation.Verified = linesOf(passages, citation.StartLine, citation.EndLine)
	return citation
}

// linesOf joins lines from..to out of passages, if they hold them all.
func linesOf(passages []Passage, from, to int) (text string, page int, ok bool) {
	holding := func(line int) int {
		return slices.IndexFunc(passages, func(p Passage) bool { return p.StartLine <= line && line <= p.EndLine })
	}
	var lines []string
	for line := from; line <= to; {
		i := holding(line)
		if i < 0 {
			// A passage stops short of the blank line that parts it from the next.
			if line == from || line == to || holding(line+1) < 0 {
				return "", 0, false
			}
			lines, line = append(lines, ""), line+1
			continue
		}
		p := passages[i]
		held := strings.Split(p.Text, "\n")
		last := min(to, p.EndLine)
		lines = append(lines, held[min(line-p.StartLine, len(held)):min(last-p.StartLine+1, len(held))]...)
		page, line = cmp.Or(page, p.Page), last+1
	}
	return strings.Join(lines, "\n"), page, from <= to
}
