// Package passage is the unit of text that the index finds, the tools return
// and the model cites.
package passage

import (
	"fmt"
	"slices"
	"strings"
)

// A Passage is a run of consecutive lines of one document.
type Passage struct {
	Source    Source
	Path      string
	StartLine int
	EndLine   int
	// Offset is where Text begins in StartLine, in bytes. It is zero unless
	// that line is too long for one passage.
	Offset  int
	Page    int
	Heading string
	// Anchor leads to Heading, or to the nearest section around it that has one. Only web pages have anchors.
	Anchor string
	// Date is the day or the month that the document or the message states, as ISO 8601 spells it. Only mail has a Sender.
	Date, Sender string
	// OCR says that Text was recognised in a scan, and may have mistakes.
	OCR bool
	// Picture says that Text is what a model saw in a picture. Such a passage is Verbatim,
	// and its lines are those that the picture stands among.
	Picture bool
	// Text holds the lines, blank ones too, joined by "\n" and not numbered.
	Text string
	// Verbatim marks text that has no file behind it. The model is shown it as
	// it is, since line numbers would cost tokens and lead nowhere.
	Verbatim bool
	// SQL is the statement of which Text is the result. Such a passage is Verbatim,
	// and its Path is the first file that the statement reads.
	SQL string
	// Joined are the other files that it reads.
	Joined []string
	// Parents are the titles of the sections around Heading's, outermost first.
	Parents []string
	// Header holds the caption and the column names of the table that the
	// passage begins in, as far as they stand above StartLine.
	Header []Line
	// Tables are those that Text has a part of, so that a passage that is
	// narrowed can be given its Header.
	Tables []Table
	// InCode says that Text begins in a listing, whose opening fence it may not hold.
	InCode bool
	// Size is that of the whole document, if it is known.
	Size Size
	// Change is set if the passage is one side of a difference between two documents.
	Change Change `json:"-"`
}

// A Change says which difference a passage shows, and which side of it.
type Change struct {
	Number int    `json:"number"`
	Note   string `json:"note"`
}

func (c Change) String() string { return fmt.Sprintf("change %d: %s", c.Number, c.Note) }

// A Size is how far a document's text reaches. Only some formats have pages.
type Size struct{ Lines, Pages int }

// UnreadScan is the line that stands for a scanned page which OCR has yet to read.
const UnreadScan = "[scanned page, not read yet]"

// UnreadPrefix starts the mark for any other part of a document that cannot be
// read. The mark says what that is, and ends its line with a bracket.
const UnreadPrefix = "[not read: "

// UnreadPart returns what a line says was not read, if it is such a mark.
func UnreadPart(line string) (what string, ok bool) {
	what, ok = strings.CutPrefix(line, UnreadPrefix)
	what, isClosed := strings.CutSuffix(what, "]")
	return what, ok && isClosed
}

// ConstantsPrefix begins a line of a statement's result. A JSON array follows,
// of the texts that the statement itself put there.
const ConstantsPrefix = "Note: from the statement, and so no evidence: "

// A Table is a table as far as it reaches in a passage.
type Table struct {
	// Head is its caption and column names, which may stand above the passage.
	Head    []Line
	EndLine int
}

// A Line is a line of a document that is shown apart from its neighbours.
type Line struct {
	Number int
	Text   string
}

// IsFileText reports whether Text is the passage's lines, and not a result or a picture's reading.
func (p Passage) IsFileText() bool { return p.SQL == "" && !p.Picture }

// Location gives the passage's place in a form that editors open.
func (p Passage) Location() string {
	if p.Source == ToolOutput {
		return "result of " + p.Path
	}
	if p.SQL != "" {
		return strings.Join(append([]string{p.Path}, p.Joined...), " and ") + ", by " + strings.Join(strings.Fields(p.SQL), " ")
	}
	location := fmt.Sprintf("%s:%d-%d", p.Path, p.StartLine, p.EndLine)
	if p.Page > 0 {
		location += fmt.Sprintf(" (page %d)", p.Page)
	}
	return location
}

// Titles gives the passage's heading, after those of the sections around it.
func (p Passage) Titles() string {
	if len(p.Parents) == 0 {
		return p.Heading
	}
	return strings.Join(p.Parents, " > ") + " > " + p.Heading
}

// Dateline says when the passage was written and by whom, as far as that is known.
func (p Passage) Dateline() string {
	if p.Sender == "" {
		return p.Date
	}
	return strings.TrimPrefix(p.Date+" from "+p.Sender, " ")
}

// HeaderAbove returns as much of the head of the table at a line as stands above it.
func HeaderAbove(tables []Table, line int) (header []Line) {
	if i := slices.IndexFunc(tables, func(t Table) bool { return t.EndLine >= line }); i >= 0 {
		for _, above := range tables[i].Head {
			if above.Number < line {
				header = append(header, above)
			}
		}
	}
	return header
}
