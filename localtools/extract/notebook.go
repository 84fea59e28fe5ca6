package extract

import (
	"context"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"sync"
)

type notebookCell struct {
	Type    string    `json:"cell_type"`
	Source  multiline `json:"source"`
	Outputs []struct {
		Text multiline `json:"text"`
		Data struct {
			Text multiline `json:"text/plain"`
		} `json:"data"`
		ErrorName  string `json:"ename"`
		ErrorValue string `json:"evalue"`
	} `json:"outputs"`
}

// multiline is text that a notebook stores as a string or as a list of them.
type multiline string

func (m *multiline) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		return json.Unmarshal(raw, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(raw, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

func convertNotebook(ctx context.Context, source *io.SectionReader, out *writer) error {
	text, err := decode(source)
	if err != nil {
		return err
	}
	var notebook struct {
		Cells []notebookCell `json:"cells"`
	}
	if err := json.NewDecoder(cancellable{ctx, text}).Decode(&notebook); err != nil {
		return err
	}
	if notebook.Cells == nil {
		return Unreadable{"not a notebook of format 4: save it again with Jupyter"}
	}
	for _, cell := range notebook.Cells {
		if cell.Type == "markdown" {
			writeMarkdown(string(cell.Source), out)
			continue
		}
		out.verbatim("```\n" + strings.TrimRight(string(cell.Source), "\n") + "\n```")
		for _, output := range cell.Outputs {
			shown := string(output.Text + output.Data.Text)
			if output.ErrorName != "" {
				shown = output.ErrorName + ": " + output.ErrorValue
			}
			out.verbatim(colourCode().ReplaceAllString(shown, ""))
		}
	}
	return nil
}

func writeMarkdown(text string, out *writer) {
	outline := markdownOutline{yield: func(line Line) bool {
		if line.Level > 0 {
			out.heading(line.Level, strings.TrimLeft(line.Text, "# "))
		} else {
			out.verbatimLine(line.Text)
		}
		return true
	}}
	for i, line := range strings.Split(text, "\n") {
		outline.add(Line{Number: i + 1, Text: strings.TrimSuffix(line, "\r")})
	}
	outline.flush()
}
