package cite

import (
	"fmt"
	"reflect"

	"docagent/internal/passage"
)

// A Citation is a place that an answer points to. Scripts and run logs rely on its fields.
type Citation struct {
	// Number is how the answer refers to it, or 0 if it gives the path.
	Number    int            `json:"number,omitempty"`
	Source    passage.Source `json:"source,omitempty"`
	Path      string         `json:"path"`
	StartLine int            `json:"start_line"`
	EndLine   int            `json:"end_line"`
	Page      int            `json:"page,omitempty"`
	// OCR says that the lines were recognised in a scan.
	OCR bool `json:"ocr,omitempty"`
	// Picture says that Text is what a model saw in a picture, and not the document's own words.
	Picture bool `json:"picture,omitempty"`
	// URL is where a browser shows a passage of a web page.
	URL string `json:"url,omitempty"`
	// SQL is the statement of which Text is the result. The lines are then those of the result.
	SQL string `json:"sql,omitempty"`
	// Joined are the files that the statement reads beside Path.
	Joined []string `json:"joined,omitempty"`
	Text   string   `json:"text"`
	// Verified says that the model was shown those lines.
	Verified bool `json:"verified"`
	// Field names the value of a JSON answer that stands in those lines.
	Field string `json:"field,omitempty"`
	// Quote is the words in those lines that a verdict or a field rests on.
	Quote string `json:"quote,omitempty"`
	// KeyLine is the one of those lines that carries the claim, or 0.
	KeyLine int `json:"-"`
}

// Of returns a verified citation of a passage.
func Of(number int, p passage.Passage) Citation {
	return Citation{Number: number, Source: p.Source, Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Page: p.Page, OCR: p.OCR, Picture: p.Picture, URL: p.URL(), SQL: p.SQL, Joined: p.Joined, Text: p.Text, Verified: true}
}

// Location gives the citation's place in a form that editors or browsers open.
func (c Citation) Location() string {
	p := passage.Passage{Source: c.Source, Path: c.Path, StartLine: c.StartLine, EndLine: c.EndLine, Page: c.Page, SQL: c.SQL, Joined: c.Joined, Anchor: passage.AnchorOf(c.URL)}
	return p.Reference()
}

func (c Citation) equals(other Citation) bool {
	return c.Number == other.Number && c.StartLine == other.StartLine && c.Field == other.Field && reflect.DeepEqual(c, other)
}

// label is how the citation is written in the answer.
func (c Citation) label() string {
	if c.Number > 0 {
		return numberLabel(c.Number)
	}
	return c.byPath()
}

// byPath writes the citation so that it holds in a later turn, which numbers its passages afresh.
func (c Citation) byPath() string {
	if c.SQL != "" {
		return "[" + c.Path + "]"
	}
	if c.Picture {
		return fmt.Sprintf("[%s:%d-%d %s]", c.Path, c.StartLine, c.EndLine, passage.PictureLabel)
	}
	if c.StartLine == c.EndLine {
		return fmt.Sprintf("[%s:%d]", c.Path, c.StartLine)
	}
	return fmt.Sprintf("[%s:%d-%d]", c.Path, c.StartLine, c.EndLine)
}
