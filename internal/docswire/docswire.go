// Package docswire is the structured result of the document tools as it travels
// over MCP. Other programs read it, so fields are added and never renamed.
package docswire

import (
	"encoding/json"

	"docagent/internal/display"
	"docagent/internal/passage"
)

// AboutLabel comes between what a tool does and what its documents are, in its description.
const AboutLabel = " The documents: "

// A Result is what search_docs, read_doc, query_tables or compare_docs found.
type Result struct {
	Passages []Passage `json:"passages"`
	Text     string    `json:"text,omitempty" jsonschema:"What was left out, and how to get it"`
}

// The keys of _meta under which docagent's own client and server add to a call and to its result.
const (
	HintsKey = "docagent/hints"
	MoreKey  = "docagent/more"
)

// OnDemandKey is [agent.Definition.OnDemand] in a tool's _meta.
const OnDemandKey = "docagent/on-demand"

// ForOthersKey in a tool's _meta says that docagent's own model is not to be offered it.
const ForOthersKey = "docagent/for-others"

// PictureKey in an image's _meta is the [Passage], without text, that the image shows.
const PictureKey = "docagent/picture"

// More is the part of an [agent.Result] that only the loop reads.
type More struct {
	NextLine   int      `json:"next_line,omitempty"`
	NextOffset int      `json:"next_offset,omitempty"`
	Paths      []string `json:"paths,omitzero"`
	Unread     []string `json:"unread,omitempty"`
	Scope      string   `json:"scope,omitempty"`
}

// FromMeta decodes one entry of _meta, and reports whether it was there and well formed.
func FromMeta[T any](meta map[string]any, key string) (value T, ok bool) {
	encoded, err := json.Marshal(meta[key])
	ok = meta[key] != nil && err == nil && json.Unmarshal(encoded, &value) == nil
	return value, ok
}

// A Passage is a [display.Excerpt] without its source, which is the server.
type Passage struct {
	Path        string   `json:"path"`
	StartLine   int      `json:"start_line"`
	EndLine     int      `json:"end_line"`
	Offset      int      `json:"offset,omitempty" jsonschema:"Bytes into start_line, if that line is too long for one passage"`
	Page        int      `json:"page,omitempty"`
	OCR         bool     `json:"ocr,omitempty" jsonschema:"The text was read from a scan, and may have mistakes"`
	URL         string   `json:"url,omitempty" jsonschema:"For a web page, its address with the heading's anchor"`
	Heading     string   `json:"heading"`
	Date        string   `json:"date,omitempty" jsonschema:"The day or month that the document or message states"`
	Sender      string   `json:"sender,omitempty"`
	Score       float64  `json:"score"`
	Text        string   `json:"text"`
	Parents     []string `json:"parents,omitempty" jsonschema:"The headings above heading"`
	Header      []Line   `json:"header,omitempty" jsonschema:"The caption and column names of the table that text begins in"`
	Twins       []string `json:"twins,omitempty" jsonschema:"Other documents that say the same"`
	DiffersFrom string   `json:"differs_from,omitempty" jsonschema:"A better hit with the same text but for these lines"`
	Lines       int      `json:"document_lines,omitempty"`
	Pages       int      `json:"document_pages,omitempty"`
	GapBefore   bool     `json:"gap_before,omitempty"`
	GapAfter    bool     `json:"gap_after,omitempty"`
	Omitted     string   `json:"omitted,omitempty" jsonschema:"How much is shown of a list, table or procedure that is not whole"`
	Unwrapped   bool     `json:"unwrapped,omitempty" jsonschema:"Lines of text that only wrapping broke may be shown as one"`
	TableLines  [2]int   `json:"table_lines,omitzero" jsonschema:"The first and the last row of the table that text has a part of"`
	Plain       bool     `json:"plain,omitempty" jsonschema:"The link targets and escapes in text need not be shown"`
	SQL         string   `json:"sql,omitempty" jsonschema:"The statement of which text is the result"`
	Joined      []string `json:"joined,omitempty" jsonschema:"The other files that it reads"`

	Change passage.Change `json:"change,omitzero" jsonschema:"Which side of which change this is"`
}

// A Line is a [passage.Line].
type Line struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// NewResult puts passages and the text beside them into the form that is sent.
func NewResult(passages []display.Excerpt, text string) Result {
	result := Result{Passages: make([]Passage, len(passages)), Text: text}
	for i, p := range passages {
		result.Passages[i] = Passage{
			Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Offset: p.Offset, Page: p.Page, OCR: p.OCR, URL: p.URL(),
			Heading: p.Heading, Date: p.Date, Sender: p.Sender, Score: p.Score, Text: p.Text, Parents: p.Parents, Twins: p.Twins, DiffersFrom: p.DiffersFrom, SQL: p.SQL, Joined: p.Joined, Change: p.Change,
			Lines: p.Size.Lines, Pages: p.Size.Pages, GapBefore: p.GapBefore, GapAfter: p.GapAfter, Plain: p.Plain, TableLines: p.TableLines,
			Omitted: p.Omitted, Unwrapped: p.Unwrapped,
		}
		for _, line := range p.Header {
			result.Passages[i].Header = append(result.Passages[i].Header, Line(line))
		}
	}
	return result
}

// From returns the passages of a result that source sent. It reports false if
// one of them has no place that could be cited.
func (r Result) From(source passage.Source) (passages []display.Excerpt, ok bool) {
	for _, p := range r.Passages {
		if p.Path == "" || p.StartLine < 1 || p.EndLine < p.StartLine {
			return nil, false
		}
		var header []passage.Line
		for _, line := range p.Header {
			header = append(header, passage.Line(line))
		}
		passages = append(passages, display.Excerpt{
			Passage: passage.Passage{
				Source: source, Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Offset: p.Offset, Page: p.Page, OCR: p.OCR, Anchor: passage.AnchorOf(p.URL),
				Heading: p.Heading, Date: p.Date, Sender: p.Sender, Text: p.Text, Parents: p.Parents, Header: header, Size: passage.Size{Lines: p.Lines, Pages: p.Pages},
				SQL: p.SQL, Joined: p.Joined, Verbatim: p.SQL != "", Change: p.Change,
			},
			Score: p.Score, Twins: p.Twins, DiffersFrom: p.DiffersFrom, GapBefore: p.GapBefore, GapAfter: p.GapAfter, Plain: p.Plain, TableLines: p.TableLines,
			Omitted: p.Omitted, Unwrapped: p.Unwrapped,
		})
	}
	return passages, true
}
