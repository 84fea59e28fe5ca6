package docs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/docswire"
	"docagent/localtools"
)

// An outline has at most maxHeadings of maxTitle letters, which is about 4,000 tokens.
const maxHeadings, maxTitle = 200, 120

type outlineArguments struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty" jsonschema:"Only the headings from this line on"`
	EndLine   int    `json:"end_line,omitempty"`
}

type outlineResult struct {
	Sections []outlineSection `json:"sections"`
	Text     string           `json:"text,omitempty" jsonschema:"What was left out, and how to get it"`
}

type outlineSection struct {
	Level     int    `json:"level"`
	Title     string `json:"title"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Page      int    `json:"page,omitempty"`
}

// addOutline offers docagent outline.
func addOutline(server *mcp.Server, folder *localtools.Docs, subject string) {
	spec := &mcp.Tool{
		Name:        "outline_doc",
		Description: "List a document's headings, with the lines of each section for read_doc." + subject,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		Meta:        mcp.Meta{docswire.ForOthersKey: true},
	}
	mcp.AddTool(server, spec, func(ctx context.Context, _ *mcp.CallToolRequest, arguments outlineArguments) (*mcp.CallToolResult, outlineResult, error) {
		sections, err := folder.Outline(ctx, arguments.Path)
		if err != nil {
			return nil, outlineResult{}, err
		}
		sections = slices.DeleteFunc(sections, func(s localtools.Section) bool {
			return s.StartLine < arguments.StartLine || arguments.EndLine > 0 && s.StartLine > arguments.EndLine
		})
		result := outlineOf(sections)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.String()}}}, result, nil
	})
}

// outlineOf leaves out the deepest headings of a long outline, and then the last.
func outlineOf(sections []localtools.Section) outlineResult {
	result := outlineResult{Sections: []outlineSection{}}
	if len(sections) == 0 {
		result.Text = "There are no headings: use read_doc or search_docs."
		return result
	}
	if len(sections) > maxHeadings {
		levels := make([]int, len(sections))
		for i, s := range sections {
			levels[i] = s.Level
		}
		slices.Sort(levels)
		deepest := levels[maxHeadings] - 1
		// A title alone above hundreds of headings would say nothing.
		if above, _ := slices.BinarySearch(levels, deepest+1); above <= 1 {
			deepest++
		}
		sections = slices.DeleteFunc(sections, func(s localtools.Section) bool { return s.Level > deepest })
		if len(sections) < len(levels) {
			result.Text = fmt.Sprintf("Headings below level %d are left out: pass a section's start_line and end_line for its own. ", deepest)
		}
	}
	if len(sections) > maxHeadings {
		result.Text += fmt.Sprintf("There are more: pass start_line=%d.", sections[maxHeadings].StartLine)
		sections = sections[:maxHeadings]
	}
	result.Text = strings.TrimSpace(result.Text)
	for _, s := range sections {
		result.Sections = append(result.Sections, outlineSection{s.Level, fmt.Sprintf("%.*s", maxTitle, s.Title), s.StartLine, s.EndLine, s.Page})
	}
	return result
}

func (r outlineResult) String() string {
	var text strings.Builder
	for _, s := range r.Sections {
		fmt.Fprintf(&text, "%d-%d %s %s", s.StartLine, s.EndLine, strings.Repeat("#", s.Level), s.Title)
		if s.Page > 0 {
			fmt.Fprintf(&text, " (page %d)", s.Page)
		}
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String() + r.Text)
}
