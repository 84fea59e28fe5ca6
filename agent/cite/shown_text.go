package cite

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/internal/passage"
)

// A shownText is something that the model read, ready to be searched for claims.
// Most answers need only their cited passages, so each is parsed on demand.
type shownText struct {
	// number is the passage's, or 0. A note has no passage.
	number   int
	passage  passage.Passage
	document *document
	// lines are the passage's own, as they were shown. text is those, and then all else that was shown with them.
	lines, text string
	// header is where the lines of the passage's Header stand in text.
	header []line
	// alone is the scope of just this text.
	alone scope

	ownLines func() []line
	parsed   func() *parsedText
	dates    func() map[dateKey][]lang.Date
	letters  func() letters
	clocks   func() []clock
}

// A passageKey tells apart the passages that an answer cites.
type passageKey struct {
	source passage.Source
	path   string
	line   int
}

func keyOf(p passage.Passage) passageKey { return passageKey{p.Source, p.Path, p.StartLine} }

// A parsedText is the figures of a shownText, and what gives them their meaning.
type parsedText struct {
	figures    []*shownFigure
	tables     []*table
	scales     []float64
	currencies func() []string
	hasPercent bool
}

// A shownFigure is a figure of a shownText.
type shownFigure struct {
	figure
	text *shownText
	// cell is nil outside a table.
	cell *cell
	// keywords are its surroundings, once they have been needed.
	keywords []string
}

func (f *shownFigure) isNegative() bool { return f.minus || f.bracketed && f.cell != nil }

func newShownText(number int, p display.Excerpt) *shownText {
	t := &shownText{number: number, passage: p.Passage, lines: withoutConstants(p.ShownText())}
	t.text = t.lines
	for _, l := range p.Header {
		t.header = append(t.header, linesOf(l.Text, len(t.text)+1, l.Number)...)
		t.text += "\n" + l.Text
	}
	around := slices.Concat([]string{t.text}, p.Parents, []string{p.Heading, p.Path, p.Dateline()}, p.Twins)
	if p.Page > 0 {
		around = append(around, fmt.Sprint("page ", p.Page))
	}
	t.text = strings.Join(around, "\n")
	t.alone.texts, t.document = []*shownText{t}, &document{texts: []*shownText{t}}
	t.ownLines = sync.OnceValue(func() []line { return linesOf(t.lines, 0, p.StartLine) })
	t.parsed = sync.OnceValue(t.parse)
	t.dates = sync.OnceValue(t.indexDates)
	t.letters = sync.OnceValue(func() letters { return lettersOf(t.text) })
	t.clocks = sync.OnceValue(func() []clock { return findClocks(t.text) })
	return t
}

func (t *shownText) parse() *parsedText {
	separator := t.separator()
	list := findFigures(t.text)
	parsed := &parsedText{
		tables:     findTables(t.text, slices.Concat(t.header, t.ownLines()), separator),
		scales:     list.scales,
		hasPercent: strings.Contains(t.lines, "%"),
		currencies: sync.OnceValue(func() []string { return currenciesIn(t.text) }),
	}
	parsed.add(t, list.figures)
	if separator == ',' { // where 17,337 may be two cells
		parsed.add(t, findFigures(strings.ReplaceAll(t.text, ",", "|")).figures)
	}
	return parsed
}

func (p *parsedText) add(t *shownText, figures []figure) {
	cells := cellFinder{tables: p.tables}
	shown := make([]shownFigure, len(figures))
	for i, f := range figures {
		shown[i] = shownFigure{figure: f, text: t}
		if c := cells.at(f.start); c != nil && f.end <= c.End && f.digits != "" {
			shown[i].cell, c.figures = c, append(c.figures, &shown[i])
			if f.isBare() && !f.counts {
				shown[i].unit = c.unit()
			}
		}
		p.figures = append(p.figures, &shown[i])
	}
}

// separator returns what parts the cells of the text's tables.
func (t *shownText) separator() byte {
	switch extension := strings.ToLower(path.Ext(t.passage.Path)); {
	case t.passage.SQL != "": // a result is CSV, whatever file it came from
		return ','
	case strings.Contains(t.lines, " | "):
		return '|'
	case extension == ".csv":
		return ','
	case extension == ".tsv":
		return '\t'
	default:
		return '|'
	}
}

func notesAsTexts(notes []string) (texts []*shownText) {
	for _, note := range notes {
		texts = append(texts, newShownText(0, display.Excerpt{Passage: passage.Passage{Text: note}}))
	}
	return texts
}

// texts returns the passages, and then the notes.
func (s *Shown) texts() (texts []*shownText) {
	for _, number := range s.numbers() {
		texts = append(texts, newShownText(number, s.numbered[number]))
	}
	for _, p := range s.earlier {
		texts = append(texts, newShownText(0, display.Excerpt{Passage: p}))
	}
	documents := map[passageKey]*document{}
	for _, t := range texts {
		key := passageKey{source: t.passage.Source, path: t.passage.Path}
		if known := documents[key]; known != nil {
			t.document, known.texts = known, append(known.texts, t)
		} else {
			documents[key] = t.document
		}
	}
	return append(texts, notesAsTexts(slices.Concat(s.notes, s.hosted))...)
}

func (t *shownText) isPiped() bool {
	return t.passage.Source == passage.Stdin || t.passage.Path == string(passage.Stdin)
}

// label is how the model would cite the text.
func (t *shownText) label() string {
	if t.passage.Path == "" {
		return "a tool's result"
	}
	return Of(t.number, t.passage).label()
}

func (t *shownText) ground(span lang.Span) Ground {
	g := Ground{Number: t.number, Passage: t.passage}
	g.Passage.Text = t.lines
	if span.End <= len(t.lines) {
		g.Span = span
	}
	return g
}

// lineAt returns the number of the passage's line at a position, or 0 for what was only shown with the passage.
func (t *shownText) lineAt(at int) int {
	lines := t.ownLines()
	i, _ := slices.BinarySearchFunc(lines, at, func(l line, at int) int { return l.End - at })
	if i == len(lines) {
		return 0
	}
	return lines[i].number
}

// headerAbove returns what the text has of the caption and the head of the table at a line.
func (t *shownText) headerAbove(number int) (header []passage.Line) {
	const captionLines = 3
	var above *table
	for _, table := range t.parsed().tables {
		if 0 < table.headLine && table.headLine < number {
			above = table
		}
	}
	if above == nil {
		return t.passage.Header
	}
	for _, l := range slices.Concat(t.header, t.ownLines()) {
		if above.headLine-captionLines <= l.number && l.number < min(above.headLine+len(above.head), number) {
			header = append(header, passage.Line{Number: l.number, Text: t.text[l.Start:l.End]})
		}
	}
	return header
}
