// Package doc holds what every reader of a format writes: lines that know their
// kind, tables, and marks for what was not read.
package doc

// A Line is one line of a document's text, or one piece of a long line.
type Line struct {
	Number int // from 1
	// Offset is where Text begins in the line, in bytes. The pieces of a line,
	// joined with nothing between them, are the line. They share its Kind.
	Offset int
	Page   int // of a PDF, or the slide of a deck; otherwise 0
	Kind   Kind
	// Level is a Heading's depth, from 1.
	Level int
	// Title is what a Heading or a DocumentTitle says, without its markup.
	Title string
	// Anchor is the name by which a link leads to a Heading of a web page.
	Anchor string
	Text   string
	// Masked says that a secret in Text has been replaced.
	Masked bool
	// OCR says that Text was read from a picture, and may have mistakes.
	OCR bool
	// Picture is the number, from 1, of the picture that the line stands for in a writer's [Album], if it had one.
	Picture int
	// IsContext marks a line outside the part of the document that is kept. It gives the
	// kept lines their titles and column names, and is never shown as text.
	IsContext bool
	// Dateline is shared by the lines of a document or a message that states its date or its sender.
	Dateline *Dateline
}

// A Dateline is when a document or a message was written, and by whom.
type Dateline struct {
	// Date is a day or a month as ISO 8601 spells it. A message may have none.
	Date string
	// Moment is in Unix time, and orders the messages of one day.
	Moment int64
	Sender string
}

// A Kind is the part that a line plays in its document.
type Kind uint8

// The kinds of line. A table is its Caption lines, then its TableHeader lines,
// then its TableRow lines; any of the three may be missing. Blank lines and
// Furniture inside a table do not end it.
const (
	// Text is anything that has no other kind.
	Text Kind = iota
	// Heading opens a section.
	Heading
	// Caption is a title, a preamble or the units above a table.
	Caption
	// TableHeader names the columns of the rows below it.
	TableHeader
	// TableRow is one row of a table's data.
	TableRow
	// Code is a line of a listing.
	Code
	// DocumentTitle gives a name of the whole document, such as a title or an
	// alias in front matter.
	DocumentTitle
	// Metadata is the rest of a document's front matter.
	Metadata
	// Furniture is a running header, a footer or a page number. It can be read,
	// but is no part of the text around it.
	Furniture
	// UnreadScan stands for a scanned page that OCR has not read yet.
	UnreadScan
	// UnreadPicture stands for a picture that is read only under [AllOCR].
	UnreadPicture
)
