package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/localtools/index"
)

const (
	// maxDifferences is the most passages that a near twin is broken into.
	maxDifferences = 3
	// reminderBytes is how much is shown of a near twin whose lines are all the
	// same, and which differs only in what stands above them.
	reminderBytes = 200
	// crowdingShare is the share of their score with which near twins compete
	// for a place, once they have taken half of the places.
	crowdingShare = 0.5
)

// A hit is a candidate and the copies that are folded into it.
type hit struct {
	*candidate
	twins []string
	// original is the best hit of the group, if this is a near twin of it.
	original *hit
	// claim is the score with which the hit competes for a place.
	claim float64
	shown []display.Excerpt
	// These are as in [Hit].
	isBest, isOffSubject bool
	before, after        []passage.Passage
}

// choose returns the best hits, in as many excerpts as the query's limit allows.
func (s *search) choose() []*hit {
	hits := s.foldCopies()
	byClaim := slices.Clone(hits)
	slices.SortStableFunc(byClaim, func(a, b *hit) int { return cmp.Compare(b.claim, a.claim) })
	room := s.Limit
	for _, h := range byClaim {
		if room <= 0 {
			break
		}
		h.shown = []display.Excerpt{{Passage: h.Passage, Score: math.Ceil(h.score*1000) / 1000, Twins: h.twins}}
		if h.original != nil {
			h.shown = differences(h.shown[0], h.original.Passage, s.Query, min(room, maxDifferences))
		}
		room -= len(h.shown)
	}
	return slices.DeleteFunc(hits, func(h *hit) bool { return h.shown == nil })
}

// foldCopies makes one hit of the candidates that say the same, or that are of
// the same document if documents are wanted.
func (s *search) foldCopies() (hits []*hit) {
	groups := make(map[*group][]*hit)
	nearTwins := 0
	for _, c := range s.candidates {
		group := groups[c.group]
		if len(group) > 0 && s.PerDocument {
			continue
		}
		if i := slices.IndexFunc(group, func(h *hit) bool { return saysTheSame(h.candidate, c) }); i >= 0 {
			group[i].twins = append(group[i].twins, c.Path)
			continue
		}
		h := &hit{candidate: c, claim: c.score}
		if len(group) > 0 {
			h.original, nearTwins = group[0], nearTwins+1
			if nearTwins > s.Limit/2 {
				h.claim *= crowdingShare
			}
		}
		hits, groups[c.group] = append(hits, h), append(group, h)
	}
	return hits
}

// saysTheSame wants the same lines under the same date, headings and column names.
func saysTheSame(a, b *candidate) bool {
	if !slices.Equal(a.words, b.words) || a.Heading != b.Heading || a.Date != b.Date || !slices.Equal(a.Parents, b.Parents) {
		return false
	}
	sameText := func(a, b passage.Line) bool { return a.Text == b.Text }
	return slices.EqualFunc(a.Header, b.Header, sameText) && (a.Text == b.Text ||
		slices.EqualFunc(filledLines(a.Text), filledLines(b.Text), func(a, b placedLine) bool { return a.text == b.text }))
}

// A placedLine is a line that is not blank, and its place in a passage's text.
type placedLine struct {
	lang.Span
	text string // without the space at its end; indentation can hold meaning
}

func filledLines(text string) (lines []placedLine) {
	start := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimRight(line, " \t\r\n"); trimmed != "" {
			lines = append(lines, placedLine{lang.Span{Start: start, End: start + len(trimmed)}, trimmed})
		}
		start += len(line)
	}
	return lines
}

// differences narrows twin to the lines in which it differs from original, as
// at most so many passages.
func differences(twin display.Excerpt, original passage.Passage, q Query, most int) []display.Excerpt {
	lines := filledLines(twin.Text)
	runs, ok := changedRuns(lines, filledLines(original.Text))
	if !ok || len(runs) == 1 && runs[0] == (lang.Span{End: lines[len(lines)-1].End}) {
		return []display.Excerpt{twin}
	}
	twin.DiffersFrom = original.Location()
	if len(runs) == 0 {
		return []display.Excerpt{q.Excerpt(twin, reminderBytes)}
	}
	if len(runs) > 1 && index.HeadingText(twin.Text[runs[0].Start:runs[0].End]) == twin.Heading {
		runs = runs[1:] // every passage shows its heading anyway
	}
	if len(runs) > most {
		runs = []lang.Span{{Start: runs[0].Start, End: runs[len(runs)-1].End}}
	}
	parts := make([]display.Excerpt, len(runs))
	for i, run := range runs {
		parts[i] = twin.Slice(run.Start, run.End)
	}
	return parts
}

// changedRuns finds the runs of lines that replace lines of original or are
// added to it. It reports false if a line of original is simply gone, as no
// line can show that.
func changedRuns(lines, original []placedLine) (runs []lang.Span, ok bool) {
	changed := 0 // lines in the current run, which may replace as many
	for _, line := range lines {
		within := original[:min(changed+1, len(original))]
		if i := slices.IndexFunc(within, func(o placedLine) bool { return o.text == line.text }); i >= 0 {
			original, changed = original[i+1:], 0
			continue
		}
		changed++
		if changed == 1 {
			runs = append(runs, line.Span)
		}
		runs[len(runs)-1].End = line.End
	}
	return runs, len(original) <= changed
}
