package index

import (
	"iter"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/extract"
)

const (
	passageBytes    = 1600
	maxHeadingBytes = 200
)

// A record is a passage as it is stored and ranked.
type record struct {
	passage.Passage
	// trail lists the headings above the passage, one a line, outermost first.
	trail string
	// prefixBytes is how much of Path names the source, and so is not indexed.
	prefixBytes int
}

// title gives the outermost heading above the passage.
func (p *record) title() string {
	title, _, _ := strings.Cut(p.trail, "\n")
	return title
}

// setting gives the words that say what the passage is about without being in it.
func (p *record) setting() string {
	name := p.Path[p.prefixBytes:]
	if dot := strings.LastIndexByte(name, '.'); dot > strings.LastIndexByte(name, '/') {
		name = name[:dot]
	}
	return name + "\n" + p.trail
}

// split cuts a document into passages: at headings, at pages, and where one is full.
func split(path string, lines iter.Seq2[extract.Line, error]) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		s := splitter{path: path}
		for line, err := range lines {
			if err != nil {
				yield(record{}, err)
				return
			}
			if s.endsBefore(line) && !yield(s.take(), nil) {
				return
			}
			s.add(line)
		}
		if len(s.text) > 0 {
			yield(s.take(), nil)
		}
	}
}

type splitter struct {
	path      string
	begun     bool
	firstLine string    // stands in for a title until there is a heading
	headings  []heading // the open sections, outermost first

	// The passage so far. It neither begins nor ends with a blank line.
	first, last extract.Line
	text        []byte
	hasBody     bool
	blanks      []byte // the blank lines since last
}

type heading struct {
	level int
	text  string
}

func (s *splitter) endsBefore(line extract.Line) bool {
	if len(s.text) == 0 {
		return false
	}
	size, limit := len(s.text)+len(s.blanks)+len(line.Text), passageBytes
	if !s.hasBody {
		limit += 2 * maxHeadingBytes // a heading stays with its text
	}
	return size > limit || line.Page != s.first.Page || line.Level > 0 && s.hasBody
}

func (s *splitter) add(line extract.Line) {
	blank := strings.TrimSpace(line.Text) == ""
	if len(s.text) == 0 {
		if blank {
			return
		}
		s.first = line
	} else if line.Offset == 0 {
		s.blanks = append(s.blanks, '\n')
	}
	if blank {
		s.blanks = append(s.blanks, line.Text...)
		return
	}
	s.text = append(append(s.text, s.blanks...), line.Text...)
	s.last, s.blanks = line, s.blanks[:0]
	if line.Level > 0 && line.Offset == 0 {
		s.open(heading{line.Level, headingText(line.Title)})
		return
	}
	if !s.begun && len(s.headings) == 0 && len(line.Text) <= maxHeadingBytes {
		s.firstLine = headingText(line.Text)
	}
	s.begun, s.hasBody = true, true
}

func (s *splitter) open(h heading) {
	for len(s.headings) > 0 && s.headings[len(s.headings)-1].level >= h.level {
		s.headings = s.headings[:len(s.headings)-1]
	}
	s.headings = append(s.headings, h)
}

func (s *splitter) take() record {
	p := record{trail: s.firstLine, Passage: passage.Passage{
		Path: s.path, StartLine: s.first.Number, EndLine: s.last.Number,
		Offset: s.first.Offset, Page: s.first.Page, Text: string(s.text),
	}}
	for i, h := range s.headings {
		p.Heading = h.text
		if i == 0 {
			p.trail = h.text
		} else {
			p.trail += "\n" + h.text
		}
	}
	s.text, s.blanks, s.hasBody = s.text[:0], s.blanks[:0], false
	return p
}

// headingText gives a heading as a reader sees it.
func headingText(line string) string {
	var text []byte
	for i := 0; i < len(line) && len(text) < maxHeadingBytes; i++ {
		if size := markupSize(line[i:]); size > 0 {
			if line[i] == ']' {
				text = append(text, ']')
			}
			i += size - 1
		} else if line[i] != '\\' || i+1 == len(line) || strings.IndexByte(`.-_*#()[]`, line[i+1]) < 0 {
			text = append(text, line[i])
		}
	}
	return strings.TrimSpace(strings.TrimLeft(strings.ToValidUTF8(string(text), ""), "# "))
}
