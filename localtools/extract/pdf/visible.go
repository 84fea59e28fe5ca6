package pdf

import (
	"slices"

	"docagent/localtools/extract/layout"
)

// unreadableText stands for a run of words in a font that cannot be decoded.
const unreadableText = "[unreadable text]"

// visibleWords leaves out the words that a reader of the page cannot see, and
// marks those that are struck out. garbled says that many cannot be decoded.
func (d *graphics) visibleWords(all []drawnWord) (words []layout.Word, garbled bool) {
	unpainted, undecoded := 0, 0
	for i := range all {
		if all[i].style.ink == noInk {
			unpainted++
		}
	}
	// Text with no ink is how a scan, or lettering drawn as shapes, is made searchable.
	d.hasTextLayer = unpainted == len(all) || 2*unpainted > len(all) && (len(d.images) > 0 || d.paths > unpainted)

	words = make([]layout.Word, 0, len(all))
	order, dropped := paintOrder{objects: d.objects}, false
	for i := range all {
		word, box := &all[i], all[i].Box()
		under := func(b layout.Box) bool { return b.Holds(box.Centre()) }
		standIn := ""
		switch cover := d.coverOf(word, box, &order); {
		case word.style.font.isGarbled():
			undecoded++
			standIn = unreadableText
		case word.Text == "", !box.Overlaps(d.bounds):
			dropped = dropped || word.Before != layout.Joined || word.Text != ""
			continue
		case word.style.ink == noInk && !d.hasTextLayer && !slices.ContainsFunc(d.images, under),
			word.style.ink == whiteInk && !slices.ContainsFunc(d.colours, box.Overlaps),
			cover != nil && !cover.black:
			word.hidden, dropped = true, true
			continue
		case cover != nil:
			standIn = "[redacted]"
		}
		if dropped && word.Before == layout.Joined {
			word.Before = layout.Space
		}
		dropped = false
		if standIn != "" {
			if len(words) > 0 && words[len(words)-1].Text == standIn {
				continue
			}
			word.Text = standIn
		}
		word.Struck = word.style.ink != noInk && word.strike != nil && word.strike.fitsItsText()
		words = append(words, word.Word)
	}
	if len(words) == 1 && undecoded > 0 {
		words = nil
	}
	return words, 4*undecoded > len(all)
}

// coverOf returns the rectangle that was painted over a word, if any.
func (d *graphics) coverOf(word *drawnWord, box layout.Box, order *paintOrder) *coveringBox {
	if word.style.ink == noInk {
		return nil
	}
	inner := box.Grown(-word.Size / 8)
	for i := len(d.covers) - 1; i >= 0; i-- {
		if cover := &d.covers[i]; cover.Encloses(inner) {
			if order.indexOf(word.style.object) < cover.object {
				return cover
			}
			break
		}
	}
	return nil
}

// A paintOrder finds objects that are asked for in about the order of painting.
type paintOrder struct {
	objects []uint64
	latest  int
}

func (o *paintOrder) indexOf(object uint64) int {
	for distance := range len(o.objects) {
		for _, i := range [...]int{o.latest + distance, o.latest - distance} {
			if i >= 0 && i < len(o.objects) && o.objects[i] == object {
				o.latest = i
				return i
			}
		}
	}
	return len(o.objects)
}

// A strikeLine is a line through the middle of some text.
type strikeLine struct {
	line         layout.Box
	text         layout.Box // empty until a word is found under it
	isAnnotation bool
}

func (s *strikeLine) extend(word layout.Word) {
	box := layout.Box{Left: word.Left, Top: word.Baseline - word.Size, Right: word.Right, Bottom: word.Baseline}
	if s.text != (layout.Box{}) {
		box = box.Union(s.text)
	}
	s.text = box
}

// fitsItsText tells a line that strikes text out from one of a chart or a table,
// which runs on beyond it.
func (s *strikeLine) fitsItsText() bool {
	slack := s.text.Height()
	return s.isAnnotation || s.line.Left > s.text.Left-slack && s.line.Right < s.text.Right+slack && s.line.Width() > 0.8*s.text.Width()
}

// strikeFinder finds the lines that cross words.
type strikeFinder struct {
	drawing *graphics
	byAngle map[layout.Angle][]*strikeLine
	// Words come a line at a time, so what crosses the latest line is kept.
	line     layout.Word
	crossing []*strikeLine
}

// at returns the line that crosses a word's line at x, if any.
func (s *strikeFinder) at(word layout.Word, x float32) *strikeLine {
	for _, strike := range s.across(word) {
		if strike.line.Left <= x && x <= strike.line.Right {
			return strike
		}
	}
	return nil
}

func (s *strikeFinder) touch(word layout.Word) bool {
	return slices.ContainsFunc(s.across(word), func(strike *strikeLine) bool {
		return strike.line.Left < word.Right && word.Left < strike.line.Right
	})
}

func (s *strikeFinder) across(word layout.Word) []*strikeLine {
	if word.Baseline == s.line.Baseline && word.Size == s.line.Size && word.Angle == s.line.Angle {
		return s.crossing
	}
	s.line, s.crossing = word, s.crossing[:0]
	for _, strike := range s.level(word.Angle) {
		height := (word.Baseline - strike.line.Centre().Y) / word.Size
		if height > 0.15 && height < 0.5 || strike.isAnnotation && height > 0 && height < 0.7 {
			s.crossing = append(s.crossing, strike)
		}
	}
	return s.crossing
}

// level returns the lines that run along text at the given angle.
func (s *strikeFinder) level(angle layout.Angle) []*strikeLine {
	strikes, ok := s.byAngle[angle]
	if ok || angle%90 != 0 {
		return strikes
	}
	for i, box := range slices.Concat(s.drawing.struck, s.drawing.rules) {
		box, isAnnotation := box.Turned(angle), i < len(s.drawing.struck)
		if isAnnotation || box.Width() > box.Height() {
			strikes = append(strikes, &strikeLine{line: box, isAnnotation: isAnnotation})
		}
	}
	if s.byAngle == nil {
		s.byAngle = map[layout.Angle][]*strikeLine{}
	}
	s.byAngle[angle] = strikes
	return strikes
}
