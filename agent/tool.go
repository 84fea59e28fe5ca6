package agent

import (
	"context"
	"encoding/json"

	"docagent/internal/passage"
)

// The document tools. They keep these names locally and over MCP.
const (
	ListTool    = "list_docs"
	ReadTool    = "read_doc"
	SearchTool  = "search_docs"
	QueryTool   = "query_tables"
	CompareTool = "compare_docs"
	ViewTool    = "view_page"
)

// A Tool is something the model may call, in this process or on a server.
type Tool interface {
	Definition() Definition
	// Call runs the tool. Its error goes back to the model, so it should say
	// what to try next. Only an error made by [Fail] ends the run.
	Call(ctx context.Context, arguments json.RawMessage) (Result, error)
}

// A Definition describes a tool to the model and to the loop.
type Definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"parameters"`

	// ReadOnly tools may run at the same time as one another.
	ReadOnly bool `json:"-"`
	// NeedsApproval keeps the tool from running until a person allows it.
	NeedsApproval bool `json:"-"`
	// OnDemand keeps the tool out of requests, where it would cost tokens, until a result has named [QueryTool].
	// [CompareTool] has it where there is only one document, and [ViewTool] where none can hold a picture; those stay out.
	OnDemand bool `json:"-"`
	// ForChanges keeps the tool out of requests unless the question asks what changed or differs.
	ForChanges bool `json:"-"`
	// Job says which of the document tools this is, whatever it is called.
	Job Job `json:"-"`
	// Source is whose documents a document tool reaches.
	Source passage.Source `json:"-"`
}

// A Job is what a document tool does. Any other tool has none.
type Job int

// The jobs. A tool that has one takes the arguments of our own tool for it.
const (
	Lists Job = iota + 1
	Reads
	// Searches also understands [OpeningSearch].
	Searches
	// ReadsWhole is the loop's own tool, which works through the others.
	ReadsWhole
	Queries
	Compares
	// Views returns [Result.Pictures], which the loop shows to a model that can see.
	Views
)

// OpeningSearch holds the arguments of the search that precedes the first
// model call. The result has a short map of the folder as its text, and the
// whole folder or else the best passages; rendered, it fits in OpeningBytes.
type OpeningSearch struct {
	Query        string `json:"query"`
	OpeningBytes int    `json:"opening_bytes,omitempty"`
	// OpeningRows asks for rows of tables rather than descriptions, as the model cannot query them.
	OpeningRows bool `json:"opening_rows,omitempty"`
}

// ReadRange holds the arguments with which the loop itself reads lines again.
type ReadRange struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line,omitempty"`
	Offset    int    `json:"offset,omitempty"`
	Portion
}

// tableQuery holds the arguments with which the loop itself runs a statement again.
type tableQuery struct {
	SQL string `json:"sql"`
}
