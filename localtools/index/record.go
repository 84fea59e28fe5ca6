package index

import (
	"slices"
	"strconv"
	"strings"

	"docagent/internal/passage"
)

// A Record is a passage as it is stored.
type Record struct {
	passage.Passage
	// Number counts the passages before it in its document.
	Number int
	// Moment orders dated passages, as [doc.Dateline] has it.
	Moment int64
	// id is set when it is read from the index.
	id ID
	// names lists the document's title and aliases, one a line.
	names string
	// headings lists the headings above the passage, one a line, outermost first. In
	// a document with neither names nor headings, it is the first line.
	headings string
	// tables is Passage.Tables, packed.
	tables string
	// margin is the running headers and footers since the passage before, and for
	// the last passage those after it. They are not shown, but often are all
	// that names a report's company or year.
	margin string
	// FrontBytes is how much of Text, from its start, is front matter.
	FrontBytes int
	// prefixBytes is how much of Path names the source, and so is not indexed.
	prefixBytes int
}

// unpack fills in the fields of the passage that are not stored as they are.
func (p *Record) unpack() {
	if p.Heading != "" {
		p.Parents = parentsOf(titlesAbove(lines(p.names), lines(p.headings)))
	}
	p.Tables = unpackTables(p.tables)
	p.Header = passage.HeaderAbove(p.Tables, p.StartLine)
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// Headings gives those above the passage, outermost first.
func (p *Record) Headings() []string { return lines(p.headings) }

// DocumentTitles gives what people may call the passage's document: its names, and the
// outermost heading above the passage.
func (p *Record) DocumentTitles() []string {
	outermost, _, _ := strings.Cut(p.headings, "\n")
	return append(lines(p.names), outermost)
}

// Setting gives the words that say what the passage is about without being in it.
func (p *Record) Setting() string {
	name := p.Path[p.prefixBytes:]
	if dot := strings.LastIndexByte(name, '.'); dot > strings.LastIndexByte(name, '/') {
		name = name[:dot]
	}
	setting, titles := []string{name, p.headings, p.margin}, p.DocumentTitles()
	for i, title := range titles[:len(titles)-1] {
		if !slices.Contains(titles[i+1:], title) {
			setting = append(setting, title)
		}
	}
	return strings.Join(setting, "\n")
}

// Content gives the words that count as the passage's own: its text, and its
// table's header.
func (p *Record) Content() string {
	texts := []string{p.Text}
	for _, line := range p.Header {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, "\n")
}

// packTables writes each line of a table's head as NUMBER, a tab and the text,
// and then the table's last line as a number alone.
func packTables(tables []passage.Table) string {
	var packed []byte
	for _, table := range tables {
		for _, line := range table.Head {
			packed = append(strconv.AppendInt(packed, int64(line.Number), 10), '\t')
			packed = append(append(packed, line.Text...), '\n')
		}
		packed = append(strconv.AppendInt(packed, int64(table.EndLine), 10), '\n')
	}
	return string(packed)
}

func unpackTables(packed string) (tables []passage.Table) {
	var head []passage.Line
	for line := range strings.Lines(packed) {
		digits, text, inHead := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		number, _ := strconv.Atoi(digits) // packTables wrote it
		if inHead {
			head = append(head, passage.Line{Number: number, Text: text})
		} else {
			tables, head = append(tables, passage.Table{Head: head, EndLine: number}), nil
		}
	}
	return tables
}
