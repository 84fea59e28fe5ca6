package index

import (
	"iter"
	"slices"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/extract"
)

const (
	passageBytes = 1600
	// shortTableBytes is how far a passage grows to hold a table whole.
	shortTableBytes = 2800
)

// split cuts a document into passages: at headings, at pages, and where one is
// full. Running headers and footers are left out.
func split(path string, lines iter.Seq2[extract.Line, error]) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		s := splitter{path: path}
		for line, err := range lines {
			if err != nil {
				yield(record{}, err)
				return
			}
			// Line numbers say where the empty lines were.
			if line.Text == "" && line.Kind != extract.Heading {
				continue
			}
			for count := s.finished(&line); count > 0; count = s.finished(&line) {
				if !yield(s.take(count), nil) {
					return
				}
			}
			s.add(&line)
		}
		if len(s.pieces) > 0 {
			yield(s.take(len(s.pieces)), nil)
		}
	}
}

type splitter struct {
	path      string
	trail     Trail
	begun     bool
	firstLine string // stands in for a title until there is one

	// The passage so far, which does not begin with a blank line.
	pieces  []piece
	page    int
	size    int
	hasBody bool // more than headings
	tables  []passage.Table
	// tableAt is where the open table begins among pieces, and afterBody says that
	// more than headings come before it. Both hold only if tableBegins.
	tableBegins, afterBody bool
	tableAt                int
}

// A piece is as much of an [extract.Line] as a passage needs.
type piece struct {
	number, offset int
	text           string
	front          bool
}

// finished returns how many pieces make a passage that ends before line, or 0.
func (s *splitter) finished(line *extract.Line) int {
	all := len(s.pieces)
	if all == 0 || line.Page != s.page || line.Kind == extract.Furniture || line.Kind == extract.Heading && line.Offset == 0 && s.hasBody {
		return all
	}
	size, limit := s.size+line.Number-s.pieces[all-1].number+len(line.Text), passageBytes
	if !s.hasBody {
		limit += 2 * maxHeadingBytes // a heading stays with its text
	}
	switch {
	case size <= limit:
		return 0
	case !s.tableBegins || !s.trail.continuesTable(line):
		return all
	case s.afterBody:
		return s.tableAt // the table moves to a passage of its own
	case size <= shortTableBytes:
		return 0
	}
	return all
}

func (s *splitter) add(line *extract.Line) {
	blank, inTable := isBlank(line.Text), s.trail.continuesTable(line)
	s.trail.Add(line)
	if line.Kind == extract.Furniture || blank && len(s.pieces) == 0 {
		return
	}
	if isTable(line.Kind) && !blank {
		if !inTable {
			s.tableBegins, s.tableAt, s.afterBody = true, len(s.pieces), s.hasBody
		}
		if !inTable || len(s.tables) == 0 {
			s.tables = append(s.tables, passage.Table{})
		}
		s.tables[len(s.tables)-1] = passage.Table{Head: s.trail.head, EndLine: line.Number}
	}
	s.page = line.Page
	s.keep(piece{line.Number, line.Offset, line.Text, line.Kind == extract.DocumentTitle || line.Kind == extract.Metadata})
	if blank || line.Kind == extract.Heading && line.Offset == 0 {
		return
	}
	if !s.begun && len(s.trail.headings) == 0 && len(line.Text) <= maxHeadingBytes && line.Kind != extract.TableHeader {
		s.firstLine = headingText(line.Text)
	}
	s.begun, s.hasBody = true, true
}

func (s *splitter) keep(p piece) {
	if last := len(s.pieces) - 1; last >= 0 {
		s.size += p.number - s.pieces[last].number
	}
	s.pieces, s.size = append(s.pieces, p), s.size+len(p.text)
}

// take makes a passage of the first count pieces. Any others are the open table.
func (s *splitter) take(count int) record {
	taken, rest := s.pieces[:count], s.pieces[count:]
	for isBlank(taken[len(taken)-1].text) {
		taken = taken[:len(taken)-1]
	}
	p := record{names: strings.Join(s.trail.names, "\n"), trail: strings.Join(s.trail.headings, "\n"), Passage: passage.Passage{
		Path: s.path, StartLine: taken[0].number, EndLine: taken[len(taken)-1].number, Offset: taken[0].offset, Page: s.page,
		Anchor: s.trail.Anchor(),
	}}
	if titles := titlesAbove(s.trail.names, s.trail.headings); len(titles) > 0 {
		p.Heading = titles[len(titles)-1]
	} else {
		p.trail = s.firstLine
	}
	var text strings.Builder
	text.Grow(s.size)
	number, front := p.StartLine, true
	for _, piece := range taken {
		for ; number < piece.number; number++ {
			text.WriteByte('\n')
		}
		text.WriteString(piece.text)
		if front = front && piece.front; front {
			p.frontBytes = text.Len()
		}
	}
	p.Text = text.String()

	ended := len(s.tables) - min(len(rest), 1)
	p.tables = packTables(slices.DeleteFunc(slices.Clone(s.tables[:ended]), func(t passage.Table) bool { return len(t.Head) == 0 }))
	s.tables = slices.Delete(s.tables, 0, ended)
	s.pieces, s.size, s.hasBody = s.pieces[:0], 0, len(rest) > 0
	s.tableBegins, s.tableAt, s.afterBody = len(rest) > 0, 0, false
	for _, piece := range rest {
		s.keep(piece)
	}
	return p
}
