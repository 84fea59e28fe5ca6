package cite

import (
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/internal/passage"
)

// A count of the model's own is worth its word only if it was shown all of what it counted.

// isDeclaredCount tells "(my count)" from "(my estimate)", in the words after a figure that is the model's own.
func isDeclaredCount(after string) bool {
	_, rest, _ := strings.Cut(strings.ToLower(after), "my ")
	return strings.HasPrefix(rest, "count")
}

// counted returns the passages that a count rests on: those that its sentence cites, or else any that the answer does, or else all.
func (a *audit) counted(f *claim) (passages []display.Excerpt) {
	var texts []*shownText
	for _, cited := range a.cited[a.sentences.index(f.start)] {
		texts = append(texts, cited.text)
	}
	if len(texts) == 0 {
		texts = a.anyCited.texts
	}
	for _, number := range a.record.numbers() {
		p := a.record.numbered[number]
		if len(texts) == 0 || slices.ContainsFunc(texts, func(t *shownText) bool {
			// A query's result and a picture's reading have line numbers too, but are not the text of those lines.
			isSameKind := t.passage.SQL == p.SQL && t.passage.Picture == p.Picture
			return isSameKind && t.passage.Path == p.Path && t.passage.StartLine <= p.EndLine && p.StartLine <= t.passage.EndLine
		}) {
			passages = append(passages, p)
		}
	}
	return passages
}

// sawAll reports whether passages are all that there is to count: no table, list or
// section of theirs is cut, and they are not a search's pick from several documents.
func (s *Shown) sawAll(passages []display.Excerpt) bool {
	hits := slices.DeleteFunc(slices.Clone(passages), func(p display.Excerpt) bool { return p.Score == 0 })
	isPick := slices.ContainsFunc(hits, func(p display.Excerpt) bool { return p.Path != hits[0].Path })
	return !isPick && !slices.ContainsFunc(passages, s.cutsTable) && !slices.ContainsFunc(hits, s.cutsSection)
}

func (s *Shown) cutsTable(p display.Excerpt) bool {
	if p.TableLines[1] == 0 {
		return false
	}
	_, isAllShown := s.lines(s.documentOf(p.Passage), p.TableLines[0], p.TableLines[1])
	return !isAllShown
}

func (s *Shown) cutsSection(p display.Excerpt) bool {
	const near = 2 // a blank line may part two passages
	showedAny := func(from, to int) bool {
		return slices.ContainsFunc(s.documentOf(p.Passage)[1:], func(other passage.Passage) bool { return other.StartLine <= to && from <= other.EndLine })
	}
	// A long list goes on in the next passage, with no sign of that in this one.
	lines := strings.Split(p.Text, "\n")
	goesOn := p.GapAfter || lang.IsItem(lines[len(lines)-1]) && p.EndLine < p.Size.Lines
	beganAbove := p.GapBefore || lang.IsItem(lines[0]) && p.StartLine > 1
	return goesOn && !showedAny(p.EndLine+1, p.EndLine+near) || beganAbove && !showedAny(p.StartLine-near, p.StartLine-1)
}
