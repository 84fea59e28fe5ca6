// Package cite records what a model was shown, and checks its answer against that.
// The answer's figures, dates and quotations are its claims, and each gets a verdict: see [Claim].
package cite

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/passage"
)

// Shown is everything that the model has read in one run, which is all that its
// answer may rest on. The zero value is ready to use.
type Shown struct {
	// IsBlank, if set, reports whether some lines of a document hold no text. It
	// is asked when a citation spans lines that lie between two passages.
	IsBlank func(lines passage.Passage) bool

	numbered map[int]display.Excerpt
	earlier  []passage.Passage
	asked    []string
	notes    []string
	hosted   []string
}

// Add records the passage that the model saw under a number. A passage only
// shrinks as the history is cut, so the first record of a number stands.
func (s *Shown) Add(number int, p display.Excerpt) {
	if s.numbered == nil {
		s.numbered = map[int]display.Excerpt{}
	}
	if _, known := s.numbered[number]; !known {
		s.numbered[number] = p
	}
}

// AddEarlier records a passage from an earlier turn of the conversation, which
// can still be cited by its path.
func (s *Shown) AddEarlier(p passage.Passage) { s.earlier = append(s.earlier, p) }

// AddAsked records the user's own words, which an answer may repeat. The first that are added are the question.
func (s *Shown) AddAsked(text string) { s.asked = append(s.asked, text) }

// AddNote records other text that cannot be cited, such as a listing.
func (s *Shown) AddNote(text string) {
	if text != "" && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// AddHosted records the result of a call that the model's own server made. We
// gave it no number, so a citation of it can be excused but not verified.
func (s *Shown) AddHosted(output string) { s.hosted = append(s.hosted, output) }

func (s *Shown) numbers() []int { return slices.Sorted(maps.Keys(s.numbered)) }

// passages returns every passage, the oldest first. A table's header lines count as passages too.
func (s *Shown) passages() []passage.Passage {
	all := slices.Clone(s.earlier)
	for _, number := range s.numbers() {
		p := s.numbered[number].Passage
		all = append(all, p)
		for _, line := range p.Header {
			all = append(all, passage.Passage{Source: p.Source, Path: p.Path, StartLine: line.Number, EndLine: line.Number, Page: p.Page, OCR: p.OCR, Anchor: p.Anchor, Text: line.Text})
		}
	}
	return all
}

// holds reports whether the text occurs in anything that was shown.
func (s *Shown) holds(text string) bool {
	contains := func(shown string) bool { return strings.Contains(shown, text) }
	return slices.ContainsFunc(slices.Concat(s.asked, s.notes, s.hosted), contains) ||
		slices.ContainsFunc(s.passages(), func(p passage.Passage) bool { return contains(p.Text) })
}

// documentOf returns p, and then the other passages of the same document.
func (s *Shown) documentOf(p passage.Passage) []passage.Passage {
	document := []passage.Passage{p}
	for _, other := range s.passages() {
		// Two results of one tool, or two piped texts, share a name and nothing else.
		if !p.Verbatim && !other.Verbatim && other.Source == p.Source && other.Path == p.Path {
			document = append(document, other)
		}
	}
	return document
}

// documentAt returns the passages of the one document that a path can mean.
// Models shorten paths, so the end of one will do. A table's path also means
// the latest result from it, unless lines are wanted.
func (s *Shown) documentAt(path string, wantsLines bool) []passage.Passage {
	path = cleanPath(path)
	all := slices.DeleteFunc(s.passages(), func(p passage.Passage) bool { return p.Picture || wantsLines && p.SQL != "" })
	matches := slices.DeleteFunc(slices.Clone(all), func(p passage.Passage) bool { return p.Path != path })
	if len(matches) == 0 {
		matches = slices.DeleteFunc(all, func(p passage.Passage) bool { return !strings.HasSuffix(p.Path, "/"+path) })
	}
	if len(matches) == 0 {
		return nil
	}
	latest := matches[len(matches)-1]
	if slices.ContainsFunc(matches, func(p passage.Passage) bool { return p.Source != latest.Source || p.Path != latest.Path }) {
		return nil
	}
	if latest.Verbatim {
		return s.documentOf(latest)
	}
	return slices.DeleteFunc(matches, func(p passage.Passage) bool { return p.Verbatim })
}

func cleanPath(path string) string {
	return strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./"), "/")
}

// pictureAt returns all that was seen in the picture that a path leads to, as it may have been looked at twice.
func (s *Shown) pictureAt(r reference) (seen passage.Passage, ok bool) {
	for _, p := range s.passages() {
		isMeant := p.Picture && strings.HasSuffix("/"+p.Path, "/"+cleanPath(r.path)) &&
			(r.page == 0 || r.page == p.Page) && (r.from == 0 || p.StartLine <= r.from && r.to <= p.EndLine)
		if !isMeant {
			continue
		}
		if ok && seen.Path == p.Path && seen.StartLine == p.StartLine && seen.Text != p.Text {
			p.Text = seen.Text + "\n" + p.Text
		}
		seen, ok = p, true
	}
	return seen, ok
}

// mentioning returns the latest piped text or tool output in which a path occurs.
func (s *Shown) mentioning(path string) (number int, p passage.Passage, ok bool) {
	for _, number := range slices.Backward(s.numbers()) {
		if p := s.numbered[number]; p.Verbatim && p.IsFileText() && namesPath(p.Text, path) {
			return number, p.Passage, true
		}
	}
	return 0, p, false
}

// namesPath reports whether text has the path, and not only inside a longer name, as data.md has a.md.
func namesPath(text, path string) bool {
	isInName := func(b byte) bool { return isWordByte(rune(b)) || b == '-' }
	for start := 0; ; start++ {
		i := strings.Index(text[start:], path)
		if i < 0 {
			return false
		}
		start += i
		if end := start + len(path); (start == 0 || !isInName(text[start-1])) && (end == len(text) || !isInName(text[end])) {
			return true
		}
	}
}

// lookUp returns the lines that a reference points to, and whether all of them were shown.
// A place whose text was not shown may still have been looked at.
func (s *Shown) lookUp(r reference) (cited passage.Passage, ok bool) {
	cited, ok = s.lookUpText(r)
	if r.path != "" && (r.picture || !ok) {
		if seen, wasSeen := s.pictureAt(r); wasSeen {
			return seen, true
		}
	}
	return cited, ok
}

func (s *Shown) lookUpText(r reference) (cited passage.Passage, ok bool) {
	var document []passage.Passage
	if r.path != "" {
		document = s.documentAt(r.path, r.from > 0)
	} else if p, ok := s.numbered[r.number]; ok {
		if r.from == 0 && r.page == 0 {
			return p.Passage, true
		}
		document = s.documentOf(p.Passage)
	}
	if r.page > 0 && r.from == 0 {
		document = slices.DeleteFunc(document, func(p passage.Passage) bool { return p.Page != r.page })
	}
	switch {
	case len(document) == 0:
		return passage.Passage{Path: r.path, StartLine: r.from, EndLine: r.to}, false
	case r.from == 0, !document[0].IsFileText():
		return document[0], true
	default:
		return s.lines(document, r.from, r.to)
	}
}

// lines joins the lines from..to out of the passages of one document.
func (s *Shown) lines(document []passage.Passage, from, to int) (joined passage.Passage, ok bool) {
	joined = passage.Passage{Source: document[0].Source, Path: document[0].Path, Verbatim: document[0].Verbatim, StartLine: from, EndLine: to}
	holding := func(line int) int {
		return slices.IndexFunc(document, func(p passage.Passage) bool { return p.StartLine <= line && line <= p.EndLine })
	}
	if from > to || holding(from) < 0 || holding(to) < 0 {
		return joined, false
	}
	joined.Anchor = document[holding(from)].Anchor
	var lines []string
	page := 0
	for line := from; line <= to; {
		i := holding(line)
		if i < 0 {
			// Passages stop short of the blank lines that part them.
			const longestGap = 3
			gap := joined
			gap.StartLine = line
			for ; holding(line) < 0; line++ {
				if line-gap.StartLine == longestGap {
					return joined, false
				}
				lines, gap.EndLine = append(lines, ""), line
			}
			if s.IsBlank == nil || !s.IsBlank(gap) {
				return joined, false
			}
			continue
		}
		p := document[i]
		if lines == nil && from == p.StartLine {
			joined.Offset = p.Offset
		}
		held, last := strings.Split(p.Text, "\n"), min(to, p.EndLine)
		lines = append(lines, held[min(line-p.StartLine, len(held)):min(last-p.StartLine+1, len(held))]...)
		page, line, joined.OCR = cmp.Or(page, p.Page), last+1, joined.OCR || p.OCR
	}
	joined.Text, joined.Page = strings.Join(lines, "\n"), page
	return joined, true
}
